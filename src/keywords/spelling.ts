import { isUnspaced } from '../text/words.js';
import { Column } from '../frontier/column.js';
import type { TermIndex } from './term-index.js';

/** Counts are hashed into this many cells, which bounds their memory. */
const CELLS = 1 << 19;
/** A context's own counts outweigh those of the next shorter one once it has been seen this often. */
const BACK_OFF = 5;
const EDGE = 1;

/** A character trigram model of a site's words. In any language, a word that is spelled as others are tends to recur. */
export class Spelling {
  private readonly counts = new Int32Array(CELLS);
  private counted = 0;
  /** Results in hundredths by term, kept until the vocabulary has doubled. */
  private cache = { chances: new Column(), terms: 0 };

  constructor(readonly index: TermIndex) {}

  /** The log probability of one of the index's words, by the other words alone. */
  logChance(word: string): number {
    const term = this.index.termFor(word);
    const { words } = this.index;
    for (; this.counted < words.length; this.counted++) this.add(words[this.counted] ?? '');
    if (words.length > 2 * this.cache.terms) this.cache = { chances: new Column(), terms: words.length };
    const { chances } = this.cache;
    if (chances.get(term) === 0) chances.set(term, Math.floor(100 * this.measure(word)));
    return chances.get(term) / 100;
  }

  private add(word: string): void {
    forEachGram(word, (context, gram) => {
      this.counts[context] = this.count(context) + 1;
      this.counts[gram] = this.count(gram) + 1;
    });
  }

  private measure(word: string): number {
    // A script without spaces has too many characters for their sequences to be counted.
    const longest = isUnspaced(word) ? 0 : 2;
    let [sum, chance] = [0, 0];
    forEachGram(word, (context, gram, order) => {
      const others = (cell: number) => Math.max(0, this.count(cell) - 1);
      chance = (others(gram) + BACK_OFF * (order === 0 ? 0.05 : chance)) / (others(context) + BACK_OFF);
      if (order === longest) sum += Math.log(chance);
    });
    return sum;
  }

  private count(cell: number): number {
    return this.counts[cell] ?? 0;
  }
}

/** Visits each character, and the word's end, with no, one and two characters before it. */
function forEachGram(word: string, visit: (context: number, gram: number, order: number) => void): void {
  const code = (at: number) => word.charCodeAt(at) || EDGE;
  for (let at = 0; at <= word.length; at++) {
    let context = 7;
    for (let order = 0; order < 3; order++) {
      visit(context & (CELLS - 1), mix(~context, code(at)) & (CELLS - 1), order);
      context = mix(context, code(at - order - 1));
    }
  }
}

function mix(hash: number, code: number): number {
  const mixed = Math.imul(Math.imul(hash, 31) + code, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}
