// Numbers, money and dates. One value seldom shows how it is written, so that is decided for a whole column.
import { dateIn, dayOf, firstDatePart, movesWithClock, perLanguage } from './dates.js';
import { amountIn, type DecimalMark, numberOf, westernDigits } from './numbers.js';

const CURRENCY =
  /\p{Sc}|\b(?:USD|EUR|GBP|CHF|CAD|AUD|INR|RUB|PLN|SEK|NOK|DKK|CZK|CNY|JPY|BRL|Rs|kr|Ft|lei)\b|zł|Kč|руб|грн|元|円/u;
const PRICE = /^\D{0,6}\d[\d\s.,'’-]*\D{0,6}$/;
const DATE =
  /^(?:\d{4}[-/.年]\s?\d\d?[-/.月]\s?\d\d?日?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d\d?\.?[ -](?:de )?\p{L}{3,10}\.?,?[ -](?:de )?\d{4}|\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?:[T ,].{0,22})?$/u;
const LONGEST = 50;

/** What one value looks like, in any language. Stored templates tell fields apart by this, so it must not change. */
export function kindOf(text: string): 'price' | 'date' | 'number' | 'email' | undefined {
  if (text.length > LONGEST) return undefined;
  if (DATE.test(text)) return 'date';
  if (CURRENCY.test(text) && PRICE.test(text)) return 'price';
  if (/^[-+]?\d[\d\s.,]*$/.test(text)) return 'number';
  return /^[^\s@]+@[^\s@]+\.\w+$/.test(text) ? 'email' : undefined;
}

/** How a column is written. Plain data. */
export interface ColumnFormat {
  readonly type: 'number' | 'money' | 'date' | 'text';
  /** The currency or unit as the site writes it: `€`, `USD`, `km`, `%`. */
  readonly unit?: string;
  /** The values can be read in two ways, and neither they nor the language tell which. The type is then `text`. */
  readonly ambiguous?: boolean;
  readonly notation?: Notation;
  readonly language: string;
}

type Notation = DecimalMark | 'dayFirst' | 'monthFirst';

/** What the values of a column have shown so far. Plain data, of a fixed size. */
export type ColumnTally = ReturnType<typeof newTally>;

export const newTally = (language: string) => ({
  language,
  /** Values with a letter or digit, and those with a digit. */
  filled: 0,
  numeric: 0,
  /** How many values each notation reads. */
  reads: { '.': 0, ',': 0, dayFirst: 0, monthFirst: 0 },
  /** Some value means one thing in one notation and another in its rival. */
  twofold: false,
  /** Some date is written with dots, which no language does with the month first. */
  dotted: false,
  /** Some value would lose something as a number or a date: a leading zero, a second unit, words around it. */
  lossy: false,
  unit: undefined as string | undefined,
});

/** Leading zeros, more digits than a number holds, or a telephone number. */
const CODE = /^0\d|^(?:\D*\d){16}|^\+\d[\d ]{7,}$/;
const UNIT = /^(?:[%‰]|°?[\p{L}\p{Sc}][\p{L}\p{Sc}²³./ ]*|)$/u;
const isCurrency = (unit: string): boolean =>
  CURRENCY.test(unit) ||
  /^(?:원|TL|Rp|RM)$/.test(unit) ||
  (currencies ??= Intl.supportedValuesOf('currency')).includes(unit);
let currencies: string[] | undefined;

export function addToTally(tally: ColumnTally, value: string): void {
  const text = westernDigits(value.trim());
  if (/[\p{L}\d]/u.test(text)) tally.filled++;
  if (!/\d/.test(text)) return;
  tally.numeric++;
  if (text.length > LONGEST) return;
  const count = (notation: Notation, value: unknown, rival: Notation, rivalValue: unknown): void => {
    if (value !== undefined) tally.reads[notation]++;
    if (rivalValue !== undefined) tally.reads[rival]++;
    tally.twofold ||= value !== undefined && rivalValue !== undefined && value !== rivalValue;
  };
  const amount = amountIn(text);
  const [withPoint, withComma] = amount ? [numberOf(amount, '.'), numberOf(amount, ',')] : [];
  if (amount && (withPoint ?? withComma)) {
    count('.', withPoint?.value, ',', withComma?.value);
    const unit = `${amount.before} ${amount.after}`.trim();
    // A letter that is joined to a number makes a name of it: "A12", "12B", "2nd".
    const isName = amount.before ? !isCurrency(amount.before) : /\d(?:[A-Z]|st|nd|rd|th)$/.test(text);
    // "13 minutes ago" is a time, not an amount. "13m" may be either, and is taken for a length.
    if (tally.unit === undefined) tally.lossy ||= /\W/.test(text) && movesWithClock(text, tally.language);
    tally.unit ??= unit;
    tally.lossy ||= unit !== tally.unit || isName || !UNIT.test(unit) || CODE.test(text);
    return;
  }
  const dates = [false, true].map((monthFirst) => dateIn(text, monthFirst, tally.language));
  count('dayFirst', dates[0]?.iso, 'monthFirst', dates[1]?.iso);
  tally.dotted ||= /\d\. ?\d\d?\. ?\d/.test(text);
  tally.lossy ||= dates.some((date) => date?.alone === false);
}

/** The share of a column that must be readable. The rest may say "n/a" or "on request". */
const LEAST_SHARE = 0.8;

const decimalMark = perLanguage(
  (locale) => locale && (new Intl.NumberFormat(locale).format(0.5).includes(',') ? ',' : '.'),
);

/** The notation that reads the most values. `sure` is false if its rival is as good and gives other values. */
function notationOf(tally: ColumnTally): { notation: Notation; sure: boolean } | undefined {
  const { reads, filled, twofold, dotted, language } = tally;
  const isDate = Math.max(reads.dayFirst, reads.monthFirst) > Math.max(reads['.'], reads[',']);
  const first = dotted ? 'day' : firstDatePart(language);
  const usual = isDate ? first && (first === 'day' ? 'dayFirst' : 'monthFirst') : decimalMark(language);
  const rivals: [Notation, Notation] = isDate ? ['monthFirst', 'dayFirst'] : ['.', ','];
  const [likely, other] = usual === rivals[1] ? [rivals[1], rivals[0]] : rivals;
  const notation = reads[other] > reads[likely] ? other : likely;
  if (reads[notation] === 0 || reads[notation] < filled * LEAST_SHARE) return undefined;
  return { notation, sure: reads[likely] !== reads[other] || !twofold || Boolean(usual) };
}

const isMark = (notation: Notation): notation is DecimalMark => notation === '.' || notation === ',';

/** A column has a type only if every value with a digit can be read in one way, and loses nothing by it. */
export function formatOf(tally: ColumnTally): ColumnFormat {
  const { language, unit, reads, numeric } = tally;
  const { notation, sure } = notationOf(tally) ?? {};
  if (!notation || tally.lossy) return { type: 'text', language };
  if (!sure) return { type: 'text', ambiguous: true, language };
  if (reads[notation] < numeric) return { type: 'text', language };
  if (!isMark(notation)) return { type: 'date', notation, language };
  return { type: unit && isCurrency(unit) ? 'money' : 'number', ...(unit && { unit }), notation, language };
}

/** A number, or a date as ISO 8601. Undefined in a text column, and for a value such as "n/a". */
export function readValue(
  { notation, language }: Pick<ColumnFormat, 'notation' | 'language'>,
  value: string,
): number | string | undefined {
  const text = westernDigits(value.trim());
  if (!notation || text.length > LONGEST) return undefined;
  if (!isMark(notation)) return dateIn(text, notation === 'monthFirst', language)?.iso;
  const amount = amountIn(text);
  return amount && numberOf(amount, notation)?.value;
}

/** Puts the values of a column in order: as numbers, or as days since 1970. */
export interface Measure {
  readonly kind: 'date' | 'number';
  readonly read: (text: string) => number | undefined;
  /** How a number's fraction is written. */
  readonly decimals: number;
  readonly mark: string;
}

const MOST_DECIMALS = 4;
const LARGEST = 1e11;

/** The likeliest way to read a column, for a planner that checks it against the site. Words around values are ignored. */
export function measureOf(texts: readonly string[], language: string): Measure | undefined {
  const tally = newTally(language);
  for (const text of texts) addToTally(tally, text);
  const { notation, sure } = notationOf(tally) ?? {};
  if (!notation) return undefined;
  // In doubt, three digits after a mark are a thousand.
  const mark = isMark(notation) && !sure && texts.some((text) => /\d\.\d/.test(text)) ? ',' : notation;
  const read = (text: string): number | undefined => {
    const value = readValue({ notation: mark, language }, text);
    if (typeof value === 'string') return dayOf(value);
    return value !== undefined && Math.abs(value) < LARGEST ? value : undefined;
  };
  if (!isMark(mark)) return { kind: 'date', read, decimals: 0, mark: '' };
  const decimals = texts
    .flatMap((text) => amountIn(text.trim()) ?? [])
    .map((amount) => numberOf(amount, mark)?.decimals ?? 0);
  return { kind: 'number', read, decimals: Math.min(Math.max(0, ...decimals), MOST_DECIMALS), mark };
}
