import { PorterStemmer, PorterStemmerRu } from 'natural/lib/natural/stemmers/index.js';
import { stopwords } from 'natural/lib/natural/util/index.js';
import { isUnspaced, runsOf, wordsOf } from '../page/words.js';
import type { Fields, Json } from '../results/answer.js';

/** A longer run of letters is a hash or an encoded blob. */
const LONGEST_TERM = 40;
/** The start of a long text has terms enough, and memory stays in proportion to the number of records. */
const MINED_CHARACTERS = 2000;
const COMMON_WORDS = new Set(stopwords);

/** The terms that one field of a record offers. */
export interface Passage {
  readonly field: string;
  readonly terms: readonly string[];
}

/**
 * A record's terms, by field. Pairs of characters from text without spaces count as a field of their own: only a box
 * that matches substrings finds them, and that is learned just as for any field that may not be searched.
 */
export function passagesOf(fields: Fields): Passage[] {
  return Object.entries(fields).flatMap(([field, value]) => {
    const text = textIn(value).slice(0, MINED_CHARACTERS);
    const words = wordsOf(text).filter((word) => word.length <= LONGEST_TERM);
    if (!isUnspaced(text)) return { field, terms: words };
    const whole = new Set(words);
    const pairs = runsOf(text).filter(isUnspaced).flatMap(pairsOf);
    return [
      { field, terms: words },
      { field: `${field} (character pairs)`, terms: pairs.filter((pair) => !whole.has(pair)) },
    ];
  });
}

function textIn(value: Json): string {
  if (value === null || typeof value === 'boolean') return '';
  return typeof value === 'object' ? Object.values(value).map(textIn).join(' ') : String(value);
}

function pairsOf(run: string): string[] {
  const characters = Array.from(run);
  return characters.slice(1).map((second, i) => `${characters[i] ?? ''}${second}`);
}

/** Whether search engines often ignore this word. Each site's own list is learned from its answers. */
export const isCommonWord = (word: string): boolean => COMMON_WORDS.has(word);

export function stemOf(word: string): string {
  if (/^[a-z]+$/.test(word)) return PorterStemmer.stem(word);
  return /^[а-яё]+$/.test(word) ? PorterStemmerRu.stem(word) : word;
}
