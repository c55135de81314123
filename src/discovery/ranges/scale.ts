import type { Input } from '../../forms/model.js';
import { dayOf, firstDatePart, isoOf } from '../../text/dates.js';

/** The values that a range input takes, as whole steps: days since 1970, or the last digit that its format has. */
export class Scale {
  readonly kind: 'date' | 'number';
  readonly decimals: number;

  /** `format` is a date's, such as `dd.mm.yyyy`, or a number's, such as `0` or `0,00`. */
  constructor(readonly format: string) {
    this.kind = format.includes('y') ? 'date' : 'number';
    this.decimals = this.kind === 'date' ? 0 : Math.max(0, format.length - 2);
  }

  /** The step that holds a number, or a day as `dayOf` gives it. */
  stepOf(value: number): number {
    return Math.floor(value * 10 ** this.decimals + 1e-6);
  }

  write(step: number): string {
    if (this.kind === 'number') {
      return (step / 10 ** this.decimals).toFixed(this.decimals).replace('.', this.format.charAt(1));
    }
    const [year = '', month = '', day = ''] = isoOf(step).split('-');
    return this.format.replace('yyyy', year).replace('yy', year.slice(2)).replace('mm', month).replace('dd', day);
  }

  /** The step that `text` stands for, if it is written in this format. */
  read(text: string): number | undefined {
    const numbers = text.match(/\d+/g) ?? [];
    const part = (letter: string): string =>
      numbers[this.format.split(/\W/).findIndex((each) => each.startsWith(letter))] ?? '';
    const day = (): number =>
      dayOf([part('y').padStart(4, '20'), part('m').padStart(2, '0'), part('d').padStart(2, '0')].join('-'));
    const value = this.kind === 'date' ? day() : Number(text.replace(',', '.'));
    const step = this.stepOf(value);
    if (Number.isNaN(step) || text === '') return undefined;
    const marks = (written: string): string => written.replace(/\d/g, '');
    const exact = this.kind === 'date' ? marks(text) === marks(this.write(step)) : this.save(step) === value;
    return exact ? step : undefined;
  }

  /** A step as a template file holds it. */
  save(step: number): number | string {
    return this.kind === 'date' ? isoOf(step) : step / 10 ** this.decimals;
  }

  load(saved: number | string): number {
    return this.stepOf(typeof saved === 'string' ? dayOf(saved) : saved);
  }

  /** A measure in which records lie about evenly. Prices and sizes thin out as they grow. */
  warp(step: number): number {
    return this.kind === 'date' ? step : Math.asinh(step);
  }

  /** The step halfway between two others in that measure. */
  middle(low: number, high: number): number {
    const halfway = (this.warp(low) + this.warp(high)) / 2;
    return Math.max(low, Math.min(high - 1, Math.floor(this.kind === 'date' ? halfway : Math.sinh(halfway))));
  }
}

const writesMonthFirst = (language: string): boolean => (firstDatePart(language) ?? 'month') === 'month';

const DAY_FIRST = ['dd.mm.yyyy', 'dd/mm/yyyy', 'yyyy-mm-dd', 'mm/dd/yyyy', 'dd-mm-yyyy', 'yyyy/mm/dd'];

/** The date formats that an input's own markup points to. */
export function shownDateFormats({ kind, placeholder = '', initial, label }: Input): string[] {
  if (kind === 'date') return ['yyyy-mm-dd'];
  const spelled = /(?<!\p{L})(\p{L})\1{1,3}([-./])(\p{L})\3\2(\p{L})\4{1,3}(?!\p{L})/u.exec(
    `${placeholder} ${label}`.toLowerCase(),
  );
  if (spelled) {
    const [whole, first = '', separator = ''] = spelled;
    const parts = whole.split(separator);
    if (parts[0]?.length === 4) return [['yyyy', 'mm', 'dd'].join(separator)];
    const start = (/[mм]/.test(first) ? ['mm', 'dd'] : ['dd', 'mm']).join(separator) + separator;
    // Date pickers write a full year as "yy" too.
    return parts[2]?.length === 2 ? [`${start}yyyy`, `${start}yy`] : [`${start}yyyy`];
  }
  const [, first = '', separator, second = ''] =
    /(\d{4}|\d\d?)([-./])(\d\d?)\2\d+/.exec(`${initial} ${placeholder}`) ?? [];
  if (!separator) return [];
  if (first.length === 4) return [['yyyy', 'mm', 'dd'].join(separator)];
  const orders = [...(Number(second) > 12 ? [] : [['dd', 'mm']]), ...(Number(first) > 12 ? [] : [['mm', 'dd']])];
  return orders.map((order) => [...order, 'yyyy'].join(separator));
}

/** The formats to try for a date input, the likeliest first. */
export function dateFormats(input: Input, language: string): string[] {
  const shown = shownDateFormats(input);
  if (shown.length > 0 || input.kind === 'number') return shown;
  return [...new Set([...(writesMonthFirst(language) ? ['mm/dd/yyyy', 'yyyy-mm-dd'] : []), ...DAY_FIRST])];
}

/** The formats to try for a number input whose records show so many decimals, the likeliest first. */
export function numberFormats(input: Input, decimals: number, mark = '.'): string[] {
  if (shownDateFormats(input).length > 0) return [];
  const native = input.kind === 'number';
  // A browser will not submit a native input with more decimals than its step.
  const allowed = native && input.step !== 'any' ? (input.step?.split('.')[1]?.length ?? 0) : decimals;
  const digits = '0'.repeat(Math.min(decimals, allowed));
  const marks = native ? ['.'] : [/\d([.,])\d\d?(?!\d)/.exec(input.placeholder ?? '')?.[1] ?? mark, '.', ','];
  return [...new Set([...(digits ? marks.map((each) => `0${each}${digits}`) : []), '0'])];
}
