import type { ResultPage } from '../extract/answer.js';
import type { Reading } from './reading.js';

/**
 * `short`: it ended without every record that it should have, though not at the cap.
 * `doubtful`: nothing says that it was cut, but no answer has been longer, so a silent cap would look the same.
 */
export type Ending = 'whole' | 'cut' | 'short' | 'doubtful';

/** How far an estimated total must exceed a count before it says that records are missing. */
export const ESTIMATE_SLACK = 1.5;
/** A total this close to its rows may be a rounding of them. */
const ROUNDING_SLACK = 1.1;
const SMALLEST_CAP = 5;
/** So many answers of the greatest length are no coincidence. */
const SAME_ENDS = 3;

/** What answers show of the site's page size, its cap, and how far its totals and notices can be believed. */
export class Cap {
  /** The fullest page so far. */
  pageSize = 1;
  /** The most rows that one query has returned in this harvest. Unlike `value`, it cannot be out of date. */
  longest = 0;
  private turnsPages = false;
  private endsAtLongest = 0;
  private largestTotal = 0;
  private largestUnroundTotal = 0;
  private roundingSigns = 0;
  private notices: 'unseen' | 'when-cut' | 'always' = 'unseen';

  constructor(public value: number | undefined) {}

  note(reading: Reading, page: ResultPage): void {
    const { rows, total = 0, approximate } = reading;
    this.pageSize = Math.max(this.pageSize, page.records.length);
    this.turnsPages ||= page.more;
    this.largestTotal = Math.max(this.largestTotal, total);
    if (!approximate && total % 10 !== 0) this.largestUnroundTotal = Math.max(this.largestUnroundTotal, total);
    if (page.cutNotice && this.notices === 'unseen') this.notices = 'when-cut';
    this.value = page.cap ?? this.value;
    if (rows > this.longest) [this.longest, this.endsAtLongest] = [rows, 0];
    if (this.longest > (this.value ?? Infinity)) this.value = undefined;
    if (reading.ended && rows > 0) this.noteEnd(reading, page.cap);
  }

  /** Whether the site shows totals that go beyond the cap. */
  get counts(): boolean {
    return this.largestTotal > (this.value ?? 0);
  }

  get showsTotals(): boolean {
    return this.largestTotal > 0;
  }

  /** Whether an answer's first page tells that it is cut. */
  get announced(): boolean {
    return this.showsTotals || this.notices === 'when-cut';
  }

  /** Whether the pages read so far show that the answer will be cut. */
  showsCut(reading: Reading): boolean {
    const { total, cutNotice } = reading;
    if (this.value === undefined) return false;
    if (total === undefined) return cutNotice && this.notices === 'when-cut';
    if (total > this.value * (this.isEstimate(reading) ? ESTIMATE_SLACK : 1)) return true;
    return total === this.value && this.mayBeClamped(total) && (cutNotice || this.notices !== 'when-cut');
  }

  /** Judges an answer that was read to its end, or left because it showed a cut. */
  endingOf(reading: Reading): Ending {
    const { rows, total = 0, cutNotice, repeats } = reading;
    if (!reading.ended || (cutNotice && this.notices === 'when-cut' && this.exactTotal(reading) !== rows)) return 'cut';
    if (total > rows * (this.isEstimate(reading) ? ESTIMATE_SLACK : 1)) return rows < this.longest ? 'short' : 'cut';
    const counted = this.exactTotal(reading) === rows && (rows < this.largestTotal || rows < this.longest);
    const below = rows < Math.max(this.longest, SMALLEST_CAP) || (rows < (this.value ?? 0) && !this.looksLikeCap(rows));
    const uncut = counted || below || this.notices === 'when-cut';
    if (!uncut) return rows === this.value ? 'cut' : 'doubtful';
    return repeats > 0 ? 'short' : 'whole';
  }

  /** The answer's total, unless it is an estimate or may have stopped at the cap. A round one may still be rounded. */
  statedTotal(reading: Reading | undefined): number | undefined {
    if (reading?.total === undefined || this.isEstimate(reading)) return undefined;
    return reading.total === this.value && this.mayBeClamped(reading.total) ? undefined : reading.total;
  }

  /** A total that bounds what is missing: it is stated, and cannot be a cap that has not shown itself yet. */
  boundingTotal(reading: Reading | undefined): number | undefined {
    const total = this.statedTotal(reading);
    const suspect =
      total !== undefined && this.value === undefined && this.mayBeClamped(total) && this.looksLikeCap(total);
    return suspect ? undefined : total;
  }

  /** A total so sure that reaching it is proof: a round one counts only if the site has given a larger one in full. */
  exactTotal(reading: Reading | undefined): number | undefined {
    const total = this.statedTotal(reading);
    if (
      total === undefined ||
      (this.mayBeClamped(total) && (this.looksLikeCap(total) || total <= (this.value ?? Infinity)))
    )
      return undefined;
    return total <= this.largestUnroundTotal || total % 10 !== 0 || total === 0 ? total : undefined;
  }

  /** Whether a person might have chosen this count as a limit, or answers keep ending at it. */
  looksLikeCap(count: number): boolean {
    const round =
      (count % 10 === 0 && count <= 200) ||
      count % 25 === 0 ||
      count % 60 === 0 ||
      (count + 1) % 100 === 0 ||
      count % 100 === 1;
    const binary = count >= 64 && Number.isInteger(Math.log2(count));
    const fullPages = this.turnsPages && count % this.pageSize === 0;
    const repeated = count === this.longest && this.endsAtLongest >= SAME_ENDS;
    return count >= SMALLEST_CAP && (round || binary || fullPages || repeated);
  }

  /** Whether a second answer has ended at the same likely limit, so that waiting for a longer one is in vain. */
  get suspected(): boolean {
    return this.endsAtLongest > 1 && this.looksLikeCap(this.longest);
  }

  /** The pages that an answer with this many matches takes. */
  pagesFor(matches: number): number {
    return Math.max(1, Math.ceil(Math.min(matches, this.value ?? Infinity) / this.pageSize));
  }

  /** Notes how many records an answer turned out to match, which shows whether round totals are rounded. */
  noteSize(reading: Reading, size: number): void {
    const total = this.statedTotal(reading);
    if (total === undefined || total % 10 !== 0 || total <= this.largestUnroundTotal) return;
    // Too few records may have other causes, so it takes a second case.
    if (size > total) this.roundingSigns += 2;
    else if (size < total && total < size * ROUNDING_SLACK) this.roundingSigns++;
  }

  private noteEnd(reading: Reading, named: number | undefined): void {
    const { rows, total, approximate, cutNotice } = reading;
    if (cutNotice && rows < (named ?? this.longest)) this.notices = 'always';
    if (rows < this.longest || rows > (total ?? Infinity)) this.noteSize(reading, rows);
    if (rows < this.longest) return;
    this.endsAtLongest++;
    const slack = approximate ? ESTIMATE_SLACK : this.looksLikeCap(rows) ? 1 : ROUNDING_SLACK;
    if ((total ?? 0) > rows * slack || (cutNotice && this.notices === 'when-cut')) this.value = rows;
  }

  private isEstimate({ total = 0, approximate }: Reading): boolean {
    return approximate || (this.roundingSigns >= 2 && total % 10 === 0 && total > this.largestUnroundTotal);
  }

  /** Whether totals may stop at this one, since none has been larger. */
  mayBeClamped(total: number): boolean {
    return total >= this.largestTotal;
  }
}
