/** Stands for the name of a month or a weekday. It is from Unicode's private use area, so no page means it. */
const NAME = '\uE000';
const PART = `(?:${NAME}|\\d+(?:st|nd|rd|th|er|[年月日년월일])?)`;
const DATE_LIKE = new RegExp(`${PART}(?:(?:[-/.,\\s]{0,3}| de | of )${PART}){0,8}`, 'g');
const YEAR = /(?<!\d)[12]\d{3}(?!\d)/;

const namesByLanguage = new Map<string, ReadonlySet<string>>();

/** Replaces each date in `text`, which is in lower case. Dates in words are read in `language` and in English. */
export function replaceDates(text: string, language: string, replace: (year?: number) => string | undefined): string {
  const names = dateNames(language);
  const marked = text.replace(/\p{L}+/gu, (word) => (names.has(word) ? NAME : word));
  return marked.replace(DATE_LIKE, (date) => {
    const year = YEAR.exec(date)?.[0];
    const isDate = date.includes(NAME) || (year !== undefined && /\d\D+\d/.test(date));
    return (isDate ? replace(year === undefined ? undefined : Number(year)) : undefined) ?? date;
  });
}

function dateNames(tag: string): ReadonlySet<string> {
  const language = /^[a-z]{2,3}\b/.exec(tag.toLowerCase())?.[0] ?? 'en';
  let names = namesByLanguage.get(language);
  if (!names) namesByLanguage.set(language, (names = new Set([...new Set([language, 'en'])].flatMap(namesIn))));
  return names;
}

function namesIn(language: string): string[] {
  // Many languages inflect a month's name when a day stands beside it.
  const styles = (['long', 'short'] as const).flatMap((width): Intl.DateTimeFormatOptions[] => [
    { month: width },
    { month: width, weekday: width, day: 'numeric' },
  ]);
  return styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(language, { ...style, timeZone: 'UTC' });
    const parts = Array.from({ length: 12 }, (_, month) => format.formatToParts(Date.UTC(2001, month, 1))).flat();
    const named = parts.filter(({ type }) => type === 'month' || type === 'weekday');
    return named.flatMap(({ value }) => value.toLowerCase().match(/\p{L}{2,}/gu) ?? []);
  });
}
