import { pattern, words } from './lexicon.js';

/** Where the digits begin in Arabic, Persian, Devanagari, Bengali, Thai and full-width type. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

export const westernDigits = (text: string): string =>
  text.replace(/[٠-٩۰-۹०-९০-৯๐-๙０-９]/g, (digit) => {
    const code = digit.charCodeAt(0);
    return `${code - (ZEROS.findLast((zero) => zero <= code) ?? 0)}`;
  });

const GROUPED = /(?<![\d.,])[1-9]\d{0,2}(?:([,.'’٬ ])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})(?!\d|[.,]\d)/g;
const SCALED = pattern`(?<![\d.,])(\d{1,4}(?:[.,]\d{1,2})?) ?(?:(${words.thousand})|(${words.tenThousand})|${words.million})`;
let scaled: RegExp | undefined;

/** `text` with whole numbers as bare digits: "1.234", "1 234" and "1,234" give "1234", and "1.2k" gives "~1200". */
export function plainNumbers(text: string): string {
  if (!/\p{Nd}/u.test(text)) return text;
  return westernDigits(text)
    .replace(/[\u00a0\u2009\u202f]/g, ' ')
    .replace(GROUPED, (number) => number.replace(/\D/g, ''))
    .replace((scaled ??= new RegExp(SCALED.source, 'gi')), (_, number: string, thousand, tenThousand) => {
      const scale = thousand ? 1e3 : tenThousand ? 1e4 : 1e6;
      return `~${Math.round(Number(number.replace(',', '.')) * scale)}`;
    });
}

export type DecimalMark = '.' | ',';

const NOTATIONS: Readonly<Record<DecimalMark, RegExp>> = {
  '.': /^(\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,(\d+))?$/,
};

/** A number as it is written, with what stands on either side of it. */
export interface Amount {
  readonly digits: string;
  readonly negative: boolean;
  readonly before: string;
  readonly after: string;
}

/** "12,–" is a round price. */
const AMOUNT = /^([-−–+]?)(\D{0,6}?)([-−]?)((?:(?<!\p{L})[.,])?\d(?:[\d.,'’\s]*\d)?)(?:[.,][-–—]+)?(\D{0,12})$/u;

export function amountIn(text: string): Amount | undefined {
  // Accountants put a loss in brackets.
  const loss = /^\((.*\p{Sc}.*)\)$/u.exec(text)?.[1];
  const [, sign = '', before = '', minus = '', digits, after = ''] = AMOUNT.exec(loss ?? text) ?? [];
  const negative = loss !== undefined || /[-−–]/.test(sign + minus);
  return digits === undefined ? undefined : { digits, negative, before: before.trim(), after: after.trim() };
}

/** The value of `amount` if `mark` begins its fraction, and how many decimals it has. */
export function numberOf(amount: Amount, mark: DecimalMark): { value: number; decimals: number } | undefined {
  const [, whole, fraction = ''] = NOTATIONS[mark].exec(amount.digits) ?? [];
  if (whole === undefined) return undefined;
  const size = Number(`${whole.replace(/\D/g, '')}.${fraction}`);
  return { value: amount.negative ? 0 - size : size, decimals: fraction.length };
}
