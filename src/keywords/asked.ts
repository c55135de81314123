import { queryKey } from '../forms/model.js';
import { type Choice, isSplit } from './reading.js';
import type { Sample } from './sample.js';

/** A record's chance to escape a word that it holds. It is not 0, since unseen records are only like it. */
const ESCAPE = 0.3;
/** How many of a word's records are enough to tell where it is still worth asking. */
const WITNESSES = 24;

/** What has been asked, and in which scopes. */
export class Asked {
  private readonly choices = new Set<Choice>();
  private readonly scopesByTerm = new Map<number, Set<number>>();
  private readonly splits = new Set<string>();
  private readonly whole = new Set<string>();

  constructor(private readonly sample: Sample) {}

  get size(): number {
    return this.choices.size;
  }

  add(choice: Choice): void {
    this.choices.add(choice);
    if (isSplit(choice)) this.splits.add(keyOf(choice));
    else {
      for (const term of choice.words.map((word) => this.sample.index.termFor(word))) {
        this.scopesByTerm.set(term, (this.scopesByTerm.get(term) ?? new Set<number>()).add(choice.scope));
      }
    }
  }

  delete(choice: Choice): void {
    this.choices.delete(choice);
    this.renumber();
  }

  /** Follows the index after it has been rebuilt. */
  renumber(): void {
    this.scopesByTerm.clear();
    for (const choice of this.choices) this.add(choice);
  }

  /** A choice's answer has been seen whole. */
  noteWhole(choice: Choice): void {
    const parts = choice.or === undefined ? [choice.words] : choice.words.map((word) => [word]);
    for (const words of parts) this.whole.add(keyOf({ ...choice, words }));
  }

  /** Whether a split has been asked, or lies within an answer that was seen whole. */
  covers(split: Choice): boolean {
    const { words, scope } = split;
    const wider = words.flatMap((word) => [
      { words: [word], scope },
      { ...split, words: words.filter((other) => other !== word) },
    ]);
    return this.splits.has(keyOf(split)) || wider.some((choice) => this.whole.has(keyOf(choice)));
  }

  scopesOf(term: number): ReadonlySet<number> | undefined {
    return this.scopesByTerm.get(term);
  }

  /**
   * For each of `count` scopes, how well records like those that hold a term would have escaped the words asked there:
   * 1 if they hold none of them.
   */
  escapes(term: number, count: number): number[] {
    const { index } = this.sample;
    const sums = new Array<number>(count).fill(0);
    let witnesses = 0;
    index.forEachHolder(term, (record) => {
      if (witnesses === WITNESSES) return;
      witnesses++;
      const chances = new Array<number>(count).fill(1);
      index.forEachTerm(record, (other) => {
        for (const scope of this.scopesOf(other) ?? []) chances[scope] = (chances[scope] ?? 1) * ESCAPE;
      });
      chances.forEach((chance, scope) => (sums[scope] = (sums[scope] ?? 0) + chance));
    });
    return sums.map((sum) => sum / witnesses);
  }
}

export const keyOf = ({ words, scope, narrowing }: Choice): string =>
  `${scope} ${words.join(' ')} ${narrowing ? queryKey(narrowing) : ''}`;
