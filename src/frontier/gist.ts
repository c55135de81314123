import { parametersOf } from '../page/canonical.js';
import { LONGEST_FORMULA, type Section } from '../page/content.js';
import { isUnspaced, runsOf } from '../text/words.js';
import { replaceDates } from './dates.js';
import { Recent } from './recent.js';
import { shapeOf } from './shape.js';

/** A pager offers pages this close to the current one. */
const PAGER_REACH = 10;
/** A date outside these years is a calendar's, whatever stands beside it. */
const YEARS = { earliest: 1990, ahead: 2 };

/** A checksum or a UUID says nothing, and a number in brackets after a link counts what is behind it. */
const CHECKSUM = /\b(?=[\d-]{0,40}[a-f])[\da-f][\da-f-]{11,}\b/g;
const LINK_COUNT = /[([]\s?\d[\d,.]*\s?[)\]]/g;

export interface GistContext {
  readonly url: URL;
  readonly language: string;
  readonly year: number;
  /** Words that name the filters of this page's path. */
  readonly filterWords: ReadonlySet<string>;
  /** Whether it is one of many combinations of filters, whose figures are counts of the same items. */
  readonly isFiltered: boolean;
}

/** The number in a page's address, and those in one of its lines. */
type Sample = readonly [position: number, values: readonly number[]];

/**
 * Reduces sections to what could not be foretold from the address: without its echo, the dates of a calendar, the
 * names of filters, and numbers that count along with it. Every page of a trap has the same gist.
 */
export class Gists {
  private readonly samples = new Recent<string, readonly Sample[]>(5000);

  of(sections: readonly Section[], context: GistContext): string[] {
    const words = addressWords(context.url);
    const numbers = [...words].filter((word) => /^\d+$/.test(word)).map(Number);
    const lines = sections.map(({ text }) =>
      text.length > LONGEST_FORMULA ? undefined : text.toLowerCase().replace(CHECKSUM, ' '),
    );
    const datesAreData = numbers.length === 1 && lines.some((line) => namesItself(line, numbers, context.language));
    const isPlausible = (year = context.year): boolean => year >= YEARS.earliest && year <= context.year + YEARS.ahead;
    const hasIdleFigures = context.isFiltered || !isPlausible(yearIn(context.url));
    const slug = slugOf(context.url);
    const counters = this.counters(lines, numbers, context.url);

    return sections.map(({ text, linked }, i) => {
      const line = lines[i];
      if (line === undefined) return text;
      const dated = /\d/.test(line);
      const undated = dated
        ? replaceDates(line, context.language, (year) => (datesAreData && isPlausible(year) ? undefined : ' '))
        : line;
      const tokens = tokensOf(linked ? undated.replace(LINK_COUNT, ' ') : undated);
      if (!linked && tokens.join(' ') === slug) return slug;
      if (tokens.every((token) => /^\d\d?$/.test(token))) return '';
      const isForetold = (token: string): boolean =>
        words.has(token) ||
        context.filterWords.has(token) ||
        (/^\d+$/.test(token) &&
          (linked
            ? numbers.some((number) => Math.abs(number - Number(token)) <= PAGER_REACH)
            : hasIdleFigures || counters.has(i) || numbers.includes(Number(token))));
      return tokens.filter((token) => !isForetold(token)).join(' ');
    });
  }

  /** The lines whose numbers are all a linear function of the one in the address: "Rows 221 to 240". */
  private counters(lines: readonly (string | undefined)[], numbers: readonly number[], url: URL): Set<number> {
    const counters = new Set<number>();
    const position = numbers.at(-1);
    if (position === undefined) return counters;
    const shape = shapeOf(url);
    const lineOfPattern = new Map<string, number>();
    lines.forEach((line, i) => {
      const pattern = line?.replace(/\d+/g, '#');
      if (pattern && pattern !== line) lineOfPattern.set(pattern, lineOfPattern.has(pattern) ? -1 : i);
    });
    for (const [pattern, i] of lineOfPattern) {
      const values = lines[i]?.match(/\d+/g)?.map(Number);
      if (!values) continue;
      const earlier = this.samples.get(shape + pattern) ?? [];
      if (isInLine(earlier, [position, values])) counters.add(i);
      this.samples.set(shape + pattern, [...earlier.slice(-1), [position, values]]);
    }
    return counters;
  }
}

function isInLine([first, second]: readonly Sample[], [x, values]: Sample): boolean {
  if (!first || !second || new Set([first[0], second[0], x]).size < 3) return false;
  return values.every((y, i) => {
    const [y1 = NaN, y2 = NaN] = [first[1][i], second[1][i]];
    return (y - y1) * (second[0] - first[0]) === (y2 - y1) * (x - first[0]);
  });
}

/** "Ticket 512" at `/tickets/512`: the address names a thing, so the page's dates are facts about that thing. */
function namesItself(line: string | undefined, numbers: readonly number[], language: string): boolean {
  const [number = NaN] = numbers;
  if (!line?.includes(String(number)) || !/\p{L}/u.test(line) || (number >= 1900 && number <= 2100)) return false;
  return tokensOf(replaceDates(line, language, () => ' ')).includes(String(number));
}

/** The year of a date such as `2031-04-17` or `2031/4` in an address. */
function yearIn({ pathname, search }: URL): number | undefined {
  const year = /(?<!\d)([12]\d{3})[-/](?:0?[1-9]|1[0-2])(?!\d)/.exec(pathname + search)?.[1];
  return year === undefined ? undefined : Number(year);
}

/** Scripts without spaces run their words into a number. */
const tokensOf = (text: string): string[] => runsOf(isUnspaced(text) ? text.replace(/\d+/g, ' $& ') : text);

function decodedTokens(text: string): string[] {
  try {
    return tokensOf(decodeURIComponent(text));
  } catch {
    return tokensOf(text);
  }
}

const addressWords = (url: URL): Set<string> =>
  new Set(decodedTokens([url.pathname, ...parametersOf(url).flat()].join(' ')));

/** The words of an address such as `/tools/pipe-wrench`. It was made from the page's heading, not the other way round. */
function slugOf({ pathname }: URL): string | undefined {
  const last = pathname.split('/').findLast(Boolean) ?? '';
  const words = decodedTokens(last.replace(/\.\w+$/, ''));
  return words.length > 1 && !words.some((word) => /\d/.test(word)) ? words.join(' ') : undefined;
}
