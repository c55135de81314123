import type { Query } from '../forms/model.js';
import type { Outcome, ResultPage } from '../results/answer.js';

/** The latest page's part in a reading's recent yield. */
const RECENCY = 0.5;

/** A word to ask in a scope. */
export interface Choice {
  readonly word: string;
  readonly scope: number;
  /** List values that narrow a cut answer. */
  readonly narrowing?: Query;
  /** A seed, or a word that paid before: it is read to its end whatever its pages bring. */
  readonly owed?: boolean;
  /** The new records that mining predicted for each request, before calibration. */
  readonly score?: number;
}

/** One query, and what its pages have shown so far. */
export class Reading {
  state: 'open' | Outcome = 'open';
  pages = 0;
  rows = 0;
  newRecords = 0;
  /** New records a page, weighted towards the latest. */
  recentYield = 0;
  total: number | undefined;
  approximate = false;
  cutNotice = false;
  /** Whether it can be taken up again without requesting its earlier pages anew. */
  bookmarked = false;
  /** The records that it returned, or is known to match. */
  readonly records: number[] = [];

  constructor(
    readonly number: number,
    readonly choice: Choice,
    readonly query: Query,
  ) {}

  note(page: ResultPage, newRecords: number): void {
    this.recentYield = this.pages === 0 ? newRecords : RECENCY * newRecords + (1 - RECENCY) * this.recentYield;
    this.pages = page.number;
    this.rows += page.records.length;
    this.newRecords += newRecords;
    this.total = page.total ?? this.total;
    this.approximate = page.total === undefined ? this.approximate : page.approximate === true;
    this.cutNotice ||= page.cutNotice === true;
    this.bookmarked = page.cursor !== undefined;
  }
}
