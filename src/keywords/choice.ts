import type { Fields } from '../extract/answer.js';
import type { Input, Query } from '../forms/model.js';

/** What is to be mined. */
export interface MiningJob {
  readonly box: Input;
  /** The slices that words must open, as what their queries bind. They do not overlap. */
  readonly scopes: readonly Query[];
  /** As far as they are known yet. */
  readonly limits: { readonly cap: number | undefined; readonly pageSize: number };
  readonly seeds: readonly string[];
  /** What to ask while the records offer no word. */
  readonly openingWords: readonly string[];
  readonly coverage: number;
  readonly queryOverhead: number;
  /** Whether a scope has all of its records. */
  readonly isFull: (scope: number) => boolean;
  /** The values that a record shows of the lists that can narrow a cut answer. */
  readonly listValuesOf: (fields: Fields) => Query;
}

/** Forecasts are calibrated apart for words that should fit under the cap, words that should not, and splits. */
export type ForecastKind = 'word' | 'wide' | 'split';

/** What to ask: words in a scope. */
export interface WordChoice {
  readonly words: readonly string[];
  /** What stands between the words if a record needs only one of them. Without it, a record needs all. */
  readonly or?: string;
  readonly scope: number;
  /** List values that narrow a cut answer. */
  readonly narrowing?: Query;
  /** Why it is asked, unless it was mined. */
  readonly reason?: 'seed' | 'paid' | 'opening' | 'probe';
  /** The unseen records that it was forecast to match, before calibration. */
  readonly forecast?: { readonly unseen: number; readonly kind: ForecastKind };
}

/** A choice that has been asked, and what it has returned. */
export interface WordTrial {
  readonly number: number;
  readonly choice: WordChoice;
  readonly query: Query;
  readonly records: Set<number>;
  pages: number;
  newRecords: number;
  /** Whether its answer has ended uncut. */
  whole?: boolean;
}

/** Whether it narrows a cut answer, by a further word or a list value. */
export const isSplit = ({ words, or, narrowing }: WordChoice): boolean =>
  narrowing !== undefined || (words.length > 1 && or === undefined);

export const queryOf = ({ words, or = ' ', scope, narrowing }: WordChoice, { scopes, box }: MiningJob): Query => ({
  ...scopes[scope],
  ...narrowing,
  [box.name]: words.join(or),
});
