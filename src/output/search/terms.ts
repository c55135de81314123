import { stemOf } from '../../keywords/terms.js';
import { isUnspaced, runsOf, wordsOf } from '../../text/words.js';

/** Longer words are told apart by their beginnings. */
const LONGEST_WORD = 64;
const MOST_QUERY_TERMS = 64;
const CACHED_TERMS = 100_000;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const LATIN_ACCENTS = /(?<=\p{sc=Latin})\p{M}+/gu;
/** Korean has spaces, but joins its particles to the word. */
const HANGUL = /\p{sc=Hangul}/u;

/** A term with the place in the text that it stands for. */
export interface PlacedTerm {
  readonly term: string;
  readonly start: number;
  readonly end: number;
}

const isPaired = (text: string): boolean => isUnspaced(text) || HANGUL.test(text);

const cache = new Map<string, string>();

/** The same for a word in any case, width or inflection, with or without accents. */
function termOf(word: string): string {
  let term = cache.get(word);
  if (term === undefined) {
    const letters = runsOf(word.slice(0, LONGEST_WORD).normalize('NFKD').replace(LATIN_ACCENTS, '')).join('');
    const plain = letters.replaceAll('ё', 'е').replaceAll('ß', 'ss').slice(0, LONGEST_WORD);
    term = stemOf(plain) || plain;
    if (cache.size >= CACHED_TERMS) cache.clear();
    cache.set(word, term);
  }
  return term;
}

/**
 * The terms of a text in order. Scripts without spaces give each character and each pair of neighbours: a dictionary
 * would split the same word differently from sentence to sentence, and a search would miss it.
 */
export function tokensOf(text: string): PlacedTerm[] {
  const tokens: PlacedTerm[] = [];
  const add = (start: number, end: number): void => {
    const term = termOf(text.slice(start, end));
    if (term) tokens.push({ term, start, end });
  };
  const anyPaired = isPaired(text);
  for (const { 0: run, index } of text.matchAll(WORD)) {
    let wordStart = index;
    let at = index;
    let previous: number | undefined;
    for (const character of anyPaired && isPaired(run) ? run : '') {
      const end = at + character.length;
      const paired = isPaired(character);
      if (paired) {
        if (wordStart < at) add(wordStart, at);
        if (previous !== undefined) add(previous, end);
        add(at, end);
        wordStart = end;
      }
      previous = paired ? at : undefined;
      at = end;
    }
    if (wordStart < index + run.length) add(wordStart, index + run.length);
  }
  return tokens;
}

export const termsOf = (text: string): string[] => tokensOf(text).map(({ term }) => term);

/** The terms that a document must have. Words typed without a space between them need not stand together. */
export function queryTerms(query: string): string[] {
  const words = runsOf(query).flatMap((run) => (run.length > 2 ? wordsOf(run) : run));
  return [...new Set(words.flatMap(termsOf))].slice(0, MOST_QUERY_TERMS);
}
