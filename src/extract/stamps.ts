// A stamp is a line that tells when a page was made, such as "Current as of 3 March 2025, 09:00".
import { calendarNames, dateIn } from '../text/dates.js';
import type { Fields } from './answer.js';
import { TUNING } from './tuning.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Time zones, and the Western ways of writing the halves of a day. */
const BESIDE_TIME = /^(?:[ap]m|[a-z]{1,3}t|utc)$/;

/** A line of the field `name` without its date and time. */
export function stampWording(name: string, line: string, language = ''): string {
  const isOfDate = (word: string): boolean => calendarNames(language).has(word);
  const wording = line
    .toLowerCase()
    .replace(/(?<=\d ?(?:[ap]m )?)\p{L}+/gu, (word) =>
      BESIDE_TIME.test(word) || /^(?:st|nd|rd|th)$/.test(word) ? '' : word,
    )
    .replace(/\p{L}+/gu, (word) => (isOfDate(word) ? '0' : word))
    .replace(/\d[\d\s.,:/-]*/g, '# ');
  return `${name}: ${wording.trim()}`;
}

/**
 * The wordings of the stamps on several records' pages: each page has the line, with the same moment in the past.
 * Records may share a labelled date by chance, such as the day of issue, so that needs a time or must be today.
 */
export function stampsIn(pages: readonly Fields[], language = '', now = Date.now()): string[] {
  const [first, ...others] = pages.map((fields) => new Map(datedLines(fields, language, now)));
  if (!first || others.length === 0) return [];
  return [...first].flatMap(([wording, moment]) =>
    others.every((other) => Math.abs((other.get(wording) ?? Infinity) - moment) < HOUR_MS) ? wording : [],
  );
}

function datedLines(fields: Fields, language: string, now: number): [wording: string, moment: number][] {
  return Object.entries(fields).flatMap(([name, value]) =>
    (typeof value === 'string' ? value.split('\n') : []).flatMap((line): [string, number][] => {
      const dates =
        line.length > 2 * TUNING.longestTitle ? [] : [true, false].map((order) => dateIn(line, order, language));
      const moments = dates.flatMap((date) => {
        const moment = Date.parse(date?.iso ?? '');
        const isTelling = name === 'description' || date?.iso.includes('T') || now - moment < 2 * DAY_MS;
        return isTelling && moment < now + DAY_MS ? moment : [];
      });
      return moments.length > 0 ? [[stampWording(name, line, language), Math.max(...moments)]] : [];
    }),
  );
}
