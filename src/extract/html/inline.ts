import { type Element, isTag, isText } from 'domhandler';
import type { Query } from '../../forms/model.js';
import { INLINE, tidy } from '../../page/dom.js';
import { isUnspaced, runsOf } from '../../text/words.js';
import { TUNING } from '../tuning.js';
import { EMPHASIS, hasWords, mainClass, nextElement, previousElement, seenText } from './markup.js';

/** Such a class may also mark a record's own keywords, so it counts only on a stressed word of the query. */
const SEARCH_WORD = /keyword|term|query/i;
const STRESS = new Set(['b', 'strong', 'em']);
const SEPARATORS = ' |·•,;/–—-›»';
/** A bracket at the wrong end belongs to the neighbouring value. */
const [LEADING, TRAILING] = [new Set(`${SEPARATORS})]`), new Set(`${SEPARATORS}([`)];
/** Enough of a word to know it in another form. */
const STEM = 4;

/** How the query's words begin. */
export const stemsOf = (query: Query): string[] =>
  Object.values(query)
    .flatMap(runsOf)
    .filter((word) => word.length > 1 || isUnspaced(word))
    .map((word) => word.slice(0, STEM));

export const holdsStem = (text: string, stems: readonly string[]): boolean =>
  stems.some((stem) => text.toLowerCase().includes(stem));

/** An inline element with nothing but its tag to say what it is. */
export const isPlain = (element: Element): boolean =>
  (EMPHASIS.has(element.name) || element.name === 'a') && !element.attribs.itemprop && !mainClass(element);

/** Emphasis on one of the query's words. */
export function emphasisesQuery(element: Element, stems: readonly string[]): boolean {
  const [only] = element.children;
  if (stems.length === 0 || element.name === 'a' || !only || only.next || !isText(only)) return false;
  if (!isPlain(element) && !(STRESS.has(element.name) && SEARCH_WORD.test(mainClass(element)))) return false;
  const words = only.data.toLowerCase().trim().split(' ');
  return words.every((word) =>
    stems.some((stem) => (stem.length < STEM && !isUnspaced(stem) ? word === stem : word.startsWith(stem))),
  );
}

/** The text between `element` and whatever follows it. */
export const textAfter = ({ next }: Element): string => (next && isText(next) ? next.data : '');

/** Whether a plain element shares a word or a number with the text beside it, as the 5 in $5.99 does. */
export const isGlued = (element: Element, before: string, version?: number): boolean =>
  isPlain(element) &&
  (/[\p{L}\p{N}\p{Sc}]$/u.test(before) ||
    (version ? /^(?:[\p{L}\p{N}]|[-.,/]\d)/u : /^(?:[\p{L}\p{N}]|[.,]\d)/u).test(textAfter(element)));

/** Whether emphasis is the first words of a text. Bold type is rather a title, unless it is `within` a cell or link. */
export const opensText = (element: Element, within: boolean): boolean =>
  isPlain(element) &&
  (within ? element.name !== 'a' : element.name === 'i' || element.name === 'em') &&
  /^\s*[\p{L}\p{N}]/u.test(textAfter(element));

/** Whether `element` is a place where a word may break, or a part of that word. */
export const sharesWord = (element: Element): boolean =>
  isPlain(element) && [element, element.prev, element.next].some((node) => node && isTag(node) && node.name === 'wbr');

/** Whether `element` is one of several stressed words in a row. A row of spans is rather one of values. */
export const hasStressedNeighbour = (element: Element, stems: readonly string[]): boolean =>
  element.name !== 'span' &&
  [previousElement(element), nextElement(element)].some(
    (other) => other?.name === element.name && emphasisesQuery(other, stems),
  );

/** Whether `element` carries on the text `before` it, and is no value of its own. */
export function continuesText(element: Element, before: string): boolean {
  if (!INLINE.has(element.name)) return false;
  const after = textAfter(element);
  const isEmphasis =
    element.name !== 'a' && isPlain(element) && !element.children.some((child) => isTag(child) && child.name === 'a');
  const isMidWord = /^[\p{L}\p{N}]/u.test(after) && /\S$/.test(seenText(element));
  if (isEmphasis && (isMidWord || withoutSeparators(tidy(before)) !== '')) return true;
  return (
    hasWords(before) &&
    ((hasWords(after) && tidy(before + after).length > TUNING.sentence) || tidy(before).length > TUNING.sentence * 2)
  );
}

export function withoutSeparators(text: string): string {
  let [start, end] = [0, text.length];
  // A dash that touches a digit is a sign.
  while (start < end && LEADING.has(text.charAt(start)) && !/^-\d/.test(text.slice(start, start + 2))) start++;
  while (end > start && TRAILING.has(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
