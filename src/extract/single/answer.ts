// Reads an answer that is no list: one value, one sentence or one set of labelled values.
import { hash } from 'node:crypto';
import { share } from '../../collections.js';
import { type Query, queryKey } from '../../forms/model.js';
import type { Page } from '../../page/page.js';
import { wordsOf } from '../../text/words.js';
import type { Json } from '../answer.js';
import type { AnswerRule } from '../layout.js';
import type { PageResult } from '../status/message.js';
import { freeName } from '../values.js';
import type { View } from '../view.js';
import { type AnswerLine, answerLines, printed } from './lines.js';

const LONGEST_NOTICE = 300;

/** An answer belongs to its question, so equal answers to two questions are two records. */
export const answerId = (query: Query): string =>
  hash('sha1', queryKey(Object.fromEntries(Object.entries(query).filter(([, value]) => value)))).slice(0, 16);

/** Gives the lines of an answer that the untouched form's page lacks. */
export function newsReader(blank: Page): (view: View, query: Query) => AnswerLine[] {
  const keyOf = ({ place, label = '', value }: AnswerLine) => `${place} ${label} ${printed(value)}`;
  const standing = new Set(answerLines({ kind: 'html', page: blank }, {}).map(keyOf));
  return (view, query) => answerLines(view, query).filter((line) => !standing.has(keyOf(line)));
}

export const telling = ({ idle }: AnswerRule, lines: readonly AnswerLine[]): AnswerLine[] =>
  lines.filter(({ wording }) => !idle.includes(wording));

export function isMissing(rule: AnswerRule, lines: readonly AnswerLine[]): boolean {
  const said = telling(rule, lines).map(({ wording }) => wording);
  // Until something has been found, any further line may be an answer.
  const allowsMore = (known: readonly string[]): boolean => known.length > 0 && rule.found.length > 0;
  return rule.missing.some(
    (known) =>
      known.every((line) => said.includes(line)) && (allowsMore(known) || said.every((line) => known.includes(line))),
  );
}

/** What tells these lines from the site's ways of saying "not found": their labels, each with a colon, and words. */
export function marksOf(rule: AnswerRule, lines: readonly AnswerLine[]): { labels: string[]; words: string[] } {
  const misses = [...rule.missing.flat(), ...rule.idle];
  const filled = telling(rule, lines).filter(({ value }) => !/^(?:null|\[\]|)$/.test(printed(value)));
  const wordsIn = (wording: string): string[] => [...wordsOf(wording), ...(wording.includes('#') ? ['#'] : [])];
  const common = new Set(misses.flatMap(wordsIn));
  const isOwn = (label: string) => !misses.some((miss) => miss.startsWith(label) && !/: (?:null|\[\]|)$/.test(miss));
  return {
    labels: [...new Set(filled.flatMap(({ label }) => (label ? `${label.toLowerCase()}:` : [])))].filter(isOwn),
    words: [...new Set(filled.flatMap(({ wording }) => wordsIn(wording)))].filter((word) => !common.has(word)),
  };
}

/** Whether the lines stand where answers do. */
export function isInPlace(rule: AnswerRule, lines: readonly AnswerLine[]): boolean {
  const places = telling(rule, lines).map(({ place }) => place);
  return share(places, (place) => rule.places.includes(place)) >= 0.5;
}

export function isFound(rule: AnswerRule, lines: readonly AnswerLine[]): boolean {
  if (isMissing(rule, lines) || rule.errors.includes(messageOf(rule, lines))) return false;
  const { labels, words } = marksOf(rule, lines);
  const marks = new Set([...labels, ...(isInPlace(rule, lines) ? words : [])]);
  return rule.found.some((kind) =>
    kind.length > 0 ? share(kind, (mark) => marks.has(mark)) > 0.5 : isInPlace(rule, lines),
  );
}

export const messageOf = (rule: AnswerRule, lines: readonly AnswerLine[]): string =>
  telling(rule, lines)
    .map(({ wording }) => wording)
    .join(' ')
    .slice(0, LONGEST_NOTICE);

/** The lines by the names of their fields. */
export function named({ idle }: AnswerRule, lines: readonly AnswerLine[]): Map<string, AnswerLine> {
  const fields = new Map<string, AnswerLine>();
  for (const line of lines.filter(({ label, wording }) => label ?? !idle.includes(wording))) {
    const wanted = line.label ?? (/> h\d/.test(line.place) ? 'title' : 'text');
    const name = freeName(wanted, (taken) => fields.has(taken));
    fields.set(name, line);
  }
  return fields;
}

/** What is known to be neither "found" nor "not found" has no records and says nothing. */
export function readAnswer(rule: AnswerRule, lines: readonly AnswerLine[], query: Query): PageResult {
  if (isFound(rule, lines)) {
    const fields = Object.fromEntries<Json>([...named(rule, lines)].map(([name, { value }]) => [name, value]));
    return { records: [{ id: answerId(query), url: null, fields }], count: { total: 1 } };
  }
  const said = telling(rule, lines).map(({ value }) => printed(value));
  const notice = said.join(' ').slice(0, LONGEST_NOTICE) || undefined;
  return { records: [], count: {}, notice, ...(isMissing(rule, lines) && { says: 'nothing-found' }) };
}
