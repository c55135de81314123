import { tidy } from '../../page/dom.js';
import { pattern, words } from '../../text/lexicon.js';
import type { Count, FoundRecord } from '../answer.js';
import { EDGE, type Line } from './lines.js';

/** What a page without records has to say. */
export interface Message {
  readonly notice?: string;
  readonly says?: 'nothing-found' | 'refused';
}

export interface PageResult extends Message {
  readonly records: FoundRecord[];
  readonly count: Count;
}

/** A line, and its text in lower case without the query's own words. */
export interface WordedLine extends Line {
  readonly words: string;
}

const NOTHING = pattern`(?<![\d.,])(?:${words.none}|(?<![a-z])0) (?:[^ .\d]+ ){0,2}(?:${words.records}|${words.found}|${words.data})|${words.nothing}`;

export const saysNothing = (line: WordedLine): boolean => NOTHING.test(line.words);
export const saysTrouble = (line: WordedLine): boolean => words.trouble.test(line.words);
const breaksRule = (line: WordedLine): boolean => words.brokenRule.test(line.words);
const saysTooMany = (line: WordedLine): boolean => words.tooMany.test(line.words);

const LONGEST_NOTICE = 300;

const noticeOf = (lines: readonly Line[]): string =>
  tidy(lines.map(({ text }) => text.replaceAll(EDGE, '')).join(' ')).slice(0, LONGEST_NOTICE);

/** `lines` are those that the untouched form page lacks. */
export function messageIn(lines: readonly WordedLine[]): Message {
  const trouble = lines.find(saysTrouble);
  if (trouble) return { notice: noticeOf([trouble]) };
  // Advice such as "use at least two words" follows many an empty answer, so of those two the earlier line decides.
  const line =
    lines.find((one) => saysTooMany(one) || (breaksRule(one) && one.alert)) ??
    lines.find((one) => saysNothing(one) || breaksRule(one)) ??
    lines.find((one) => words.request.test(one.words) || one.alert);
  if (!line) return lines.length > 0 ? { notice: noticeOf(lines) } : {};
  const isEmpty = saysNothing(line) && !breaksRule(line) && !saysTooMany(line);
  return { notice: noticeOf([line]), says: isEmpty ? 'nothing-found' : 'refused' };
}

/** Whether the lines before a list say that nothing was found, and that what follows is on offer instead. */
export function offersSuggestions(lines: readonly WordedLine[]): boolean {
  const at = lines.findIndex(saysNothing);
  return at >= 0 && lines.slice(at).some((line) => words.suggestion.test(line.words));
}
