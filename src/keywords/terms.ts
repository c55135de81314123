// The index of the stemmers would load those of a dozen languages at each start.
import english from 'natural/lib/natural/stemmers/porter_stemmer.js';
import russian from 'natural/lib/natural/stemmers/porter_stemmer_ru.js';
import { stopwords } from 'natural/lib/natural/util/index.js';
import { isUnspaced, runsOf, wordsOf } from '../text/words.js';
import type { Fields } from '../extract/answer.js';
import { leavesOf } from '../extract/json/paths.js';

/** What a typed word finds: itself, its other forms, the words that start with it, or any text that contains it. */
export const MATCHES = ['words', 'stems', 'prefixes', 'substrings'] as const;
export type Match = (typeof MATCHES)[number];

/** A longer run of letters is a hash or an encoded blob. */
const LONGEST_TERM = 40;
/** The start of a long text has terms enough. */
const MINED_CHARACTERS = 2000;
/** Longer parts of words find little that whole words do not. */
const LONGEST_PART = 3;
const PARTS = ' (parts of words)';
const COMMON_WORDS = new Set(stopwords);

/** The terms that one field of a record offers. */
export interface Passage {
  readonly field: string;
  readonly terms: readonly string[];
}

/**
 * A record's terms, by field. Characters and their pairs from text without spaces count as a field of their own: only
 * a box that matches substrings finds them, and that is learned just as for any field that may not be searched.
 */
export function passagesOf(fields: Fields): Passage[] {
  return Object.entries(fields).flatMap(([field, value]) => {
    const text = leavesOf(value).join(' ').slice(0, MINED_CHARACTERS);
    const words = wordsOf(text).filter((word) => word.length <= LONGEST_TERM);
    if (!isUnspaced(text)) return { field, terms: words };
    const whole = new Set(words);
    const runs = runsOf(text).filter(isUnspaced);
    const parts = runs.flatMap((run) => [...slices(run, 2), ...slices(run, 1)]);
    return [
      { field, terms: words },
      { field: field + PARTS, terms: parts.filter((part) => !whole.has(part)) },
    ];
  });
}

/** The short parts of words that find them in a box that matches this way and takes `least` characters or more. */
export function partsIn({ field, terms }: Passage, match: Match, least: number): Passage[] {
  if (match === 'words' || match === 'stems' || field.endsWith(PARTS)) return [];
  const parts: string[] = [];
  for (const word of terms.filter((term) => !isUnspaced(term))) {
    for (let length = least; length <= Math.max(least, LONGEST_PART) && length < word.length; length++) {
      parts.push(...slices(word, length).slice(0, match === 'prefixes' ? 1 : undefined));
    }
  }
  return [{ field: field + PARTS, terms: parts }];
}

function slices(text: string, length: number): string[] {
  const characters = Array.from(text);
  return characters.slice(length - 1).map((_, i) => characters.slice(i, i + length).join(''));
}

/** Whether search engines often ignore this word. Each site's own list is learned from its answers. */
export const isCommonWord = (word: string): boolean => COMMON_WORDS.has(word);

export function stemOf(word: string): string {
  if (/^[a-z]+$/.test(word)) return english.stem(word);
  return /^[а-яё]+$/.test(word) ? russian.stem(word) : word;
}
