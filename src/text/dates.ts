import { words } from './lexicon.js';
import { westernDigits } from './numbers.js';

const DAY_MS = 86_400_000;

/** Days since 1970. */
export const dayOf = (iso: string): number => Math.floor(Date.parse(iso.slice(0, 10)) / DAY_MS);
export const isoOf = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

/** Caches what Intl says about each language. `locale` is undefined where a page declares none that Intl knows. */
export function perLanguage<T>(learn: (locale: string | undefined) => T): (language: string) => T {
  const known = new Map<string, T>();
  return (language) => {
    const tag = /^[a-z]{2,3}(?:[-_][a-z]{2})?(?![a-z])/i.exec(language)?.[0].replace('_', '-') ?? 'und';
    if (!known.has(tag)) known.set(tag, learn(Intl.DateTimeFormat.supportedLocalesOf(tag)[0]));
    return known.get(tag) as T;
  };
}

const andEnglish = (locale = 'en'): string[] => [...new Set(['en', locale])];

/** The names of months with their numbers, and of weekdays with 0, in a language and in English. */
export const calendarNames = perLanguage((locale) => {
  const names = new Map([['sept', 9]]);
  // Many languages inflect a month's name when a day stands beside it.
  for (const each of andEnglish(locale))
    for (const width of ['long', 'short'] as const)
      for (const style of [{}, { weekday: width, day: 'numeric' } as const]) {
        const format = new Intl.DateTimeFormat(each, { ...style, month: width, timeZone: 'UTC', calendar: 'gregory' });
        for (let month = 1; month <= 12; month++)
          for (const { type, value } of format.formatToParts(Date.UTC(2001, month - 1, 1)))
            for (const name of value.toLowerCase().match(/\p{L}[\p{L}\p{M}]+/gu) ?? [])
              if (type === 'month' && !/\d/.test(value)) names.set(name, month);
              else if (/month|weekday/.test(type) && !names.has(name)) names.set(name, 0);
      }
  return names;
});

/** The part that a language writes first in a date of digits. English alone does not tell. */
export const firstDatePart = perLanguage((locale) =>
  locale === undefined || locale === 'en' ? undefined : new Intl.DateTimeFormat(locale).formatToParts(0)[0]?.type,
);

const TIME = /t?(?<!\d)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?([ap])\.?m\b\.?)?(?: ?(z\b|utc|gmt)?([-+]\d\d:?\d\d)?)/;
const YEAR_FIRST = /(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)[日일]?/;
const YEAR_LAST = /(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d|\.\d)/;
const NAMED = /^(\D*)(\d{4}|\d\d?)(\D+)(\d{4}|\d\d?)(\D*)$/;
const WORD = /[\p{L}\p{M}]+/gu;
/** Words such as "at", "de" and "Uhr" may stand in a date. */
const LONGEST_JOINER = 3;

const two = (number: number | string): string => String(number).padStart(2, '0');

/** The date in `text` as ISO 8601, with its time if it has one. `alone`: the text says nothing else. */
export function dateIn(
  text: string,
  monthFirst: boolean,
  language: string,
): { iso: string; alone: boolean } | undefined {
  const time = TIME.exec(text.toLowerCase());
  const rest = text.toLowerCase().replace(TIME, ' ');
  const [written, year = '', month = '', day = ''] = partsOf(rest, monthFirst, language) ?? [];
  if (written === undefined) return undefined;
  const iso = `${year.length > 2 ? year : `${year < '70' ? 20 : 19}${year}`}-${two(month)}-${two(day)}`;
  if (Number.isNaN(dayOf(iso)) || isoOf(dayOf(iso)) !== iso) return undefined;
  const others = rest.replace(written, ' ');
  const isJoiner = (word: string): boolean =>
    (word.length <= LONGEST_JOINER && !/^[上下午오]./.test(word)) || calendarNames(language).has(word);
  const clock = time ? clockOf(time) : '';
  // "1.2.10" is a version.
  const isVersion = /^(?:\d\.\d+|\d+\.\d)\.\d\d$/.test(written);
  const alone = clock !== undefined && !isVersion && !/\d/.test(others) && (others.match(WORD) ?? []).every(isJoiner);
  return { iso: iso + (clock ?? ''), alone };
}

/** The digits that make up the date, then its year, month and day. */
function partsOf(text: string, monthFirst: boolean, language: string): (string | undefined)[] | undefined {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return yearFirst;
  const [written, first, , second, last] = YEAR_LAST.exec(text) ?? [];
  if (last?.length === 2 && firstDatePart(language) === 'year') return [written, first, second, last];
  if (last) return [written, last, ...(monthFirst ? [first, second] : [second, first])];
  const [, before = '', one = '', between = '', other = '', after = ''] = NAMED.exec(text) ?? [];
  // "04-Mar-21" has a year, and "Mar 4, 21" may be two days.
  if (one.length < 4 && other.length < 4 && !/^-\p{L}+-$/u.test(between)) return undefined;
  // A weekday may be spelt like a month, and comes first.
  const months = `${before} ${between}`.match(WORD)?.map((word) => calendarNames(language).get(word));
  const month = months?.findLast(Boolean)?.toString();
  const digits = text.slice(before.length, text.length - after.length);
  return month ? [digits, ...(one.length === 4 ? [one, month, other] : [other, month, one])] : undefined;
}

function clockOf([, hours, minutes = '', seconds = '00', half, utc, offset]: RegExpExecArray): string | undefined {
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const zone = offset?.replace(/:?(\d\d)$/, ':$1') ?? (utc ? 'Z' : '');
  return hour < 24 && minutes < '60' && seconds < '60' ? `T${two(hour)}:${minutes}:${seconds}${zone}` : undefined;
}

const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** Between them these take every plural form. */
const COUNTS = [1, 2, 3, 5, 11, 21];

const agePattern = perLanguage((locale) => {
  const relative: string[] = [];
  const spans: string[] = [];
  for (const each of andEnglish(locale))
    for (const style of ['long', 'short', 'narrow'] as const) {
      const formats = (['always', 'auto'] as const).map(
        (numeric) => new Intl.RelativeTimeFormat(each, { style, numeric }),
      );
      for (const unit of UNITS) {
        const span = new Intl.NumberFormat(each, { style: 'unit', unit, unitDisplay: style });
        for (const count of COUNTS) spans.push(span.format(count));
        for (const count of [...COUNTS, 0])
          for (const format of formats) relative.push(format.format(count, unit), format.format(-count, unit));
      }
    }
  const span = `(?:${anyOf(spans)}(?:,? (?=\\d))?){1,4}`;
  const left = words.timeLeft.source;
  // A word such as "now" is an age only as the whole text: it may also begin a price.
  const named = `${anyOf(relative.filter((phrase) => !hasNumber(phrase)))}(?:\\D{1,5}\\d\\d?:\\d\\d(?: ?[ap]m)?)?`;
  const whole = `^(?:just )?${named}$`;
  const age = `${span} ?${left}|${left}:? ?${span}|${anyOf(relative.filter(hasNumber))}|${words.age.source}`;
  return new RegExp(`${whole}|(?<![a-zà-я\\d])(?:${age})(?![a-zà-я])`, 'g');
});

const hasNumber = (phrase: string): boolean => /\p{Nd}/u.test(phrase);

/** A pattern for any of `phrases` with any count, the longest first. */
function anyOf(phrases: readonly string[]): string {
  const sources = [...new Set(phrases)]
    .filter((phrase) => !/^\P{L}*[-+−]/u.test(phrase))
    .map((phrase) =>
      westernDigits(phrase.toLowerCase())
        .replace(/[\\^$*+?()[\]{}|]/g, '\\$&')
        .replaceAll('.', '\\.?')
        .replace(/\d+\s?|\s/g, (part) => (/\d/.test(part) ? '\\d+\\s?' : '\\s?')),
    );
  return `(?:${[...new Set(sources)].sort((one, other) => other.length - one.length).join('|')})`;
}

/** A span with no "ago" or "left" is an age only in this form: "12 months" may be a warranty. */
const SHORT_AGE = /^(?:\d+(?:[smhdwy]|mo|min|hr|yr) ?){1,3}$/;

const plain = (text: string): string =>
  westernDigits(text)
    .toLowerCase()
    .replace(/\ban? (?=\w+ ago)/, '1 ');

/** A form of `text` that stays the same while its ages ("3d", "in 12 days", "vor 3 Stunden", "yesterday") move on. */
export const withoutAges = (text: string, language = ''): string =>
  SHORT_AGE.test(text) ? '…' : plain(text).replace(agePattern(language), '…');

export const movesWithClock = (text: string, language = ''): boolean => withoutAges(text, language) !== plain(text);
