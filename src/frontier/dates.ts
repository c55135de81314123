import { calendarNames } from '../text/dates.js';

/** Stands for the name of a month or a weekday. It is from Unicode's private use area, so no page means it. */
const NAME = '\uE000';
const PART = `(?:${NAME}|\\d+(?:st|nd|rd|th|er|[年月日년월일])?)`;
const DATE_LIKE = new RegExp(`${PART}(?:(?:[-/.,\\s]{0,3}| de | of )${PART}){0,8}`, 'g');
const YEAR = /(?<!\d)[12]\d{3}(?!\d)/;

/** Replaces each date in `text`, which is in lower case. Dates in words are read in `language` and in English. */
export function replaceDates(text: string, language: string, replace: (year?: number) => string | undefined): string {
  const names = calendarNames(language);
  const marked = text.replace(/\p{L}+/gu, (word) => (names.has(word) ? NAME : word));
  return marked.replace(DATE_LIKE, (date) => {
    const year = YEAR.exec(date)?.[0];
    const isDate = date.includes(NAME) || (year !== undefined && /\d\D+\d/.test(date));
    return (isDate ? replace(year === undefined ? undefined : Number(year)) : undefined) ?? date;
  });
}
