import type { Box } from './box.js';
import { forEachHolder } from './holders.js';
import type { Choice, Reading } from './reading.js';

/** Of the words that could narrow a cut answer, this many are kept. */
const MOST_PARTNERS = 20;
const MOST_WORDS = 3;
/** A word that fewer records hold than this share of the cap is better asked alone. */
const WIDE_WORD = 0.7;

/** A narrower query. Where records do not show its list's values, it takes a `share` of the `whole` on trust. */
export interface Split {
  readonly choice: Choice;
  readonly blind?: { readonly whole: Choice; readonly share: number };
}

/** A cut answer again, with each word that its seldom-seen records share and that is too common to ask alone. */
export function wordSplits({ choice, rows }: Reading, { sample, matching, limits, syntax }: Box): Split[] {
  const { words, scope, narrowing } = choice;
  if (!syntax.and || words.length >= MOST_WORDS) return [];
  const { index } = sample;
  const least = (limits.cap ?? rows) * WIDE_WORD;
  const partners = new Map<number, number>();
  forEachHolder(sample, choice, (record) => {
    if (sample.scopeOf(record) !== scope) return;
    const weight = 1 / (1 + sample.timesCaught(record)) ** 2;
    index.forEachTerm(record, (term, fields) => {
      const isWide = fields & matching.searched && index.frequency(term) >= least;
      if (isWide) partners.set(term, weight + (partners.get(term) ?? 0));
    });
  });
  for (const word of words) partners.delete(index.termFor(word));
  return [...partners]
    .sort((a, b) => b[1] - a[1])
    .map(([term]) => index.words[term] ?? '')
    .filter((word) => matching.isSafe(word))
    .slice(0, MOST_PARTNERS)
    .map((word) => ({ choice: { words: [...words, word].sort(), scope, narrowing } }));
}
