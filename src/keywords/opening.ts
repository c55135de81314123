import { isUnspaced, wordsOf } from '../text/words.js';
import type { KeywordJob } from './job.js';
import { isCommonWord } from './terms.js';

/** The page's words come nearest the form first, and far from it they are menus and small print. */
const PAGE_WORDS = 60;
/** How many of them are tried before general words take every other turn. */
const HEAD_START = 4;

type Sources = Pick<KeywordJob, 'box' | 'seeds' | 'text' | 'fallbackWords'>;

/** What to ask while no record has been seen: the seeds, then the form page's own words and general ones. */
export function openingWords({ box, seeds, text, fallbackWords }: Sources): string[] {
  const fits = ({ length }: string) => length >= (box.minLength ?? 1) && length <= (box.maxLength ?? Infinity);
  const label = new Set(wordsOf(box.label));
  const own = [...new Set(wordsOf(text))]
    .filter((word) => isTelling(word) && fits(word) && !label.has(word))
    .slice(0, PAGE_WORDS);
  const turns = [
    ...own.map((word, i) => ({ word, turn: i })),
    ...fallbackWords.filter(fits).map((word, i) => ({ word, turn: i + HEAD_START - 0.5 })),
  ];
  return [...new Set([...seeds, ...turns.sort((a, b) => a.turn - b.turn).map(({ word }) => word)])];
}

/** Short words, numbers and stop words are the ones that a site is likeliest to refuse. */
const isTelling = (word: string): boolean =>
  word.length >= (isUnspaced(word) ? 2 : 4) && !/\d/.test(word) && !isCommonWord(word);
