import type { Input } from '../forms/model.js';
import { isUnspaced, wordsOf } from '../text/words.js';
import { isCommonWord } from './terms.js';
import { MINING } from './tuning.js';

/** What to ask while no record has been seen: the seeds, then the form page's own words and general ones in turn. */
export function openingWords(box: Input, seeds: readonly string[], text: string, general: readonly string[]): string[] {
  const { pageWords, headStart } = MINING.opening;
  const fits = ({ length }: string) => length >= (box.minLength ?? 1) && length <= (box.maxLength ?? Infinity);
  const label = new Set(wordsOf(box.label));
  const own = [...new Set(wordsOf(text))].filter((word) => isTelling(word) && fits(word) && !label.has(word));
  const turns = [
    ...own.slice(0, pageWords).map((word, i) => ({ word, turn: i })),
    ...general.filter(fits).map((word, i) => ({ word, turn: i + headStart - 0.5 })),
  ];
  return [...new Set([...seeds, ...turns.sort((a, b) => a.turn - b.turn).map(({ word }) => word)])];
}

/** Short words, numbers and stop words are the ones that a site is likeliest to refuse. */
const isTelling = (word: string): boolean =>
  word.length >= (isUnspaced(word) ? 2 : 4) && !/\d/.test(word) && !isCommonWord(word);
