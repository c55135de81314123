import type { Query } from '../forms/model.js';
import type { Outcome, ResultPage } from '../extract/answer.js';

/** Forecasts are calibrated apart for words that should fit under the cap, words that should not, and splits. */
export type Kind = 'word' | 'wide' | 'split';

/** What to ask: words in a scope. */
export interface Choice {
  readonly words: readonly string[];
  /** What stands between the words if a record needs only one of them. Without it, a record needs all. */
  readonly or?: string;
  readonly scope: number;
  /** List values that narrow a cut answer. */
  readonly narrowing?: Query;
  /** Why it is asked, unless it was mined. Seeds and words that paid before are read to their end. */
  readonly reason?: 'seed' | 'paid' | 'opening' | 'probe';
  /** The unseen records that it was forecast to match, before calibration. */
  readonly forecast?: { readonly unseen: number; readonly kind: Kind };
}

export const textOf = ({ words, or = ' ' }: Choice): string => words.join(or);

/** Whether it narrows a cut answer, by a further word or a list value. */
export const isSplit = ({ words, or, narrowing }: Choice): boolean =>
  narrowing !== undefined || (words.length > 1 && or === undefined);

/** One query, and what its pages have shown so far. */
export class Reading {
  state: 'open' | Outcome = 'open';
  pages = 0;
  rows = 0;
  newRecords = 0;
  total: number | undefined;
  approximate = false;
  cutNotice = false;
  /** Whether it can be taken up again without requesting its earlier pages anew. */
  bookmarked = false;
  /** The records that it returned, or is known to match. */
  readonly records = new Set<number>();
  /** How many known records it should match and has not returned yet. */
  ahead = 0;

  constructor(
    readonly number: number,
    readonly choice: Choice,
    readonly query: Query,
  ) {}

  note(page: ResultPage, newRecords: number): void {
    this.pages = page.number;
    this.rows += page.records.length;
    this.newRecords += newRecords;
    this.total = page.total ?? this.total;
    this.approximate = page.total === undefined ? this.approximate : page.approximate === true;
    this.cutNotice ||= page.cutNotice === true;
    this.bookmarked = page.cursor !== undefined;
  }
}
