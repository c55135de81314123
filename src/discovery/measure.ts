import { dayOf, writesMonthFirst } from './scale.js';

/** Reads one field of the records as numbers, or as days since 1970. */
export interface Measure {
  readonly kind: 'date' | 'number';
  readonly read: (text: string) => number | undefined;
  /** How a number's fraction is written. */
  readonly decimals: number;
  readonly mark: string;
}

const READABLE_SHARE = 0.8;
const MOST_DECIMALS = 4;
const AMOUNT = /^[^\d-]{0,6}(-?\d(?:[\d.,'’\s]*\d)?)\D{0,8}$/;
const YEAR_FIRST = /(?<!\d)(\d{4})[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)(?!\d)/;
const YEAR_LAST = /(?<![\d.])(\d\d?)[-/.]\s?(\d\d?)[-/.]\s?(\d{4}|\d\d)(?![\d.])/;

/** How to read a field whose values are `texts`, if they are dates or numbers. The whole column settles what one value cannot. */
export function measureOf(texts: readonly string[], language: string): Measure | undefined {
  const reads = ({ read }: Measure): boolean =>
    texts.length > 0 && texts.filter((text) => read(text) !== undefined).length >= texts.length * READABLE_SHARE;
  return [dates(texts, language), numbers(texts)].find(reads);
}

function numbers(texts: readonly string[]): Measure {
  const digits = texts.flatMap((text) => AMOUNT.exec(text)?.[1] ?? []);
  // Three digits after a mark may be a thousand; any other number of them is a fraction.
  const mark = digits.map((text) => /([.,])(?:\d\d?|\d{4,})$/.exec(text)?.[1]).find(Boolean);
  const plain = (text: string): string => text.replace(/[^\d-]/g, (sign) => (sign === mark ? '.' : ''));
  const decimals = Math.max(0, ...digits.map((text) => plain(text).split('.')[1]?.length ?? 0));
  const read = (text: string): number | undefined => {
    const value = Number(plain(AMOUNT.exec(text)?.[1] ?? '') || Number.NaN);
    return Math.abs(value) < 1e11 ? value : undefined;
  };
  return { kind: 'number', read, decimals: Math.min(decimals, MOST_DECIMALS), mark: mark ?? '.' };
}

function dates(texts: readonly string[], language: string): Measure {
  const pairs = texts.map((text) => YEAR_LAST.exec(text) ?? []);
  const exceeds = (place: number): boolean => pairs.some((parts) => Number(parts[place]) > 12);
  const monthFirst = exceeds(2) || (!exceeds(1) && writesMonthFirst(language));
  const months = monthNames(language);
  const partsOf = (text: string): (string | undefined)[] => {
    const yearFirst = YEAR_FIRST.exec(text);
    if (yearFirst) return yearFirst.slice(1);
    const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
    if (year)
      return [
        year.length > 2 ? year : `${year < '70' ? 20 : 19}${year}`,
        ...(monthFirst ? [first, second] : [second, first]),
      ];
    const month = text
      .toLowerCase()
      .match(/\p{L}{3,}/gu)
      ?.map((word) => months.get(word))
      .find(Boolean);
    return [/(?<!\d)\d{4}(?!\d)/.exec(text)?.[0], month, /(?<![\d:])\d\d?(?![\d:])/.exec(text)?.[0]];
  };
  const read = (text: string): number | undefined => {
    const [year, month, day] = text.length > 50 ? [] : partsOf(text);
    const value =
      year && month && day ? dayOf(`${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`) : Number.NaN;
    return Number.isNaN(value) ? undefined : value;
  };
  return { kind: 'date', read, decimals: 0, mark: '' };
}

const namesByLanguage = new Map<string, Map<string, string>>();

/** Month numbers by their names, as they stand in a date in English and in `language`. */
function monthNames(language: string): Map<string, string> {
  const tag = /^[a-z]{2,3}(?![a-z])/i.exec(language)?.[0] ?? 'en';
  const names = namesByLanguage.get(tag) ?? new Map([['sept', '9']]);
  if (namesByLanguage.has(tag)) return names;
  for (const locale of ['en', tag]) {
    for (const month of ['long', 'short'] as const) {
      const format = new Intl.DateTimeFormat([locale, 'en'], {
        day: 'numeric',
        month,
        timeZone: 'UTC',
        calendar: 'gregory',
      });
      for (let number = 1; number <= 12; number++) {
        const name = format.formatToParts(Date.UTC(2001, number - 1, 15)).find(({ type }) => type === 'month');
        names.set(name?.value.toLowerCase().replace('.', '') ?? '', String(number));
      }
    }
  }
  namesByLanguage.set(tag, names);
  return names;
}
