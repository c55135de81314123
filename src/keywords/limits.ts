import type { ResultPage } from '../extract/answer.js';
import type { Reading } from './reading.js';

/** The share of an answer's size that known records must be absent by before a cut explains it better than chance. */
const ABSENT_SHARE = 0.1;

/** What answers show of the site's page size, its cap, and how far its totals can be believed. */
export class Limits {
  /** The fullest page so far. */
  pageSize = 1;
  private longest = 0;
  private endsAtLongest = 0;
  private largestTotal = 0;

  constructor(public cap: number | undefined) {}

  notePage(reading: Reading, page: ResultPage): void {
    this.pageSize = Math.max(this.pageSize, page.records.length);
    this.largestTotal = Math.max(this.largestTotal, page.total ?? 0);
    this.cap = page.cap ?? this.cap;
    if (reading.rows > (this.cap ?? Infinity)) this.cap = undefined;
    if (reading.rows > this.longest) [this.longest, this.endsAtLongest] = [reading.rows, 0];
  }

  /** Judges an answer that has no more pages. `absent` known records should have been in it. Returns whether it is cut. */
  noteEnd({ rows, total = 0, approximate, cutNotice }: Reading, absent: number): boolean {
    const shown = cutNotice || (total > rows && !approximate);
    if (rows === this.longest && rows > 0) {
      // A short answer may be the longest so far by chance, but hardly a round one twice, or one that lacks records.
      const round = rows % 5 === 0 || rows % this.pageSize === 0;
      const repeated = ++this.endsAtLongest >= (rows > this.pageSize ? 2 : 4);
      if (shown || (round && (repeated || absent > Math.max(2, rows * ABSENT_SHARE)))) this.cap = rows;
    }
    return shown || (rows === this.cap && !(total === rows && total < this.largestTotal));
  }

  /** Whether an answer that has not been read to its end is bound to be cut. */
  willBeCut({ rows, ahead, total = 0, cutNotice }: Reading): boolean {
    return cutNotice || Math.max(total, rows + ahead) > (this.cap ?? Infinity);
  }

  /** A reading's total, unless it is an estimate or may have been clamped, as the largest total so far may. */
  exactTotal({ total, approximate }: Reading): number | undefined {
    if (total === undefined || approximate) return undefined;
    return total < this.largestTotal || total > (this.cap ?? Infinity) ? total : undefined;
  }

  /** The pages that an answer with this many matches takes. */
  pagesFor(matches: number): number {
    return Math.max(1, Math.ceil(Math.min(matches, this.cap ?? Infinity) / this.pageSize));
  }
}
