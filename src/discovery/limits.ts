import { sum } from '../collections.js';
import type { ResultPage } from '../extract/answer.js';
import type { Results } from './results.js';
import { TUNING } from './tuning.js';

const { estimateSlack, roundingSlack, smallestCap, sameEnds, unevenShare, secondCap } = TUNING.limits;

/**
 * `short`: it ended before its total, though not at the cap.
 * `doubtful`: nothing says that it was cut, but no answer has been longer, so a silent cap would look the same.
 */
export type Ending = 'whole' | 'cut' | 'short' | 'doubtful';

/** What answers show of the site's page size, its cap, and how far its totals and notices can be believed. */
export class Limits {
  /** The fullest page so far. */
  pageSize = 1;
  /** The most rows that one query has returned in this harvest. Unlike `cap`, it cannot be out of date. */
  longest = 0;
  largestTotal = 0;
  private largestUnroundTotal = 0;
  /** What single pages, asked for by their numbers, have shown of the cap: that it is at least this, and at most that. */
  private readonly depth: { reached: number; unreached: number };
  /** By their length, hashes of the answers that have ended. The same records twice, in any order, show no cap. */
  private readonly ends = new Map<number, Set<number>>();
  /** The lengths of the pages that were followed by another with records. */
  private readonly turnedPages = new Set<number>();
  private turnsPages = false;
  private roundingSigns = 0;
  private notices: 'unseen' | 'when-cut' | 'always' = 'unseen';

  constructor(
    public cap: number | undefined,
    [reached, unreached]: readonly [number, number] = [0, Infinity],
  ) {
    this.depth = { reached, unreached };
  }

  note(results: Results, page: ResultPage): void {
    const { rows, total = 0, approximate } = results;
    this.largestTotal = Math.max(this.largestTotal, total);
    if (!approximate && total % 10 !== 0) this.largestUnroundTotal = Math.max(this.largestUnroundTotal, total);
    if (results.preview) return;
    this.pageSize = Math.max(this.pageSize, page.records.length);
    this.turnsPages ||= page.more;
    if (page.cutNotice && this.notices === 'unseen') this.notices = 'when-cut';
    this.cap = page.cap ?? this.cap;
    if (results.pageBefore > 0) this.turnedPages.add(results.pageBefore);
    this.longest = Math.max(this.longest, rows);
    if (this.longest > (this.cap ?? Infinity)) this.cap = undefined;
    if (results.ended && rows > 0) this.noteEnd(results, page.cap);
  }

  /** A single page has shown that an answer can go as far as this many records. */
  noteReached(records: number): void {
    this.depth.reached = Math.max(this.depth.reached, records);
  }

  /** A single page has shown that no answer goes beyond this many records. */
  noteUnreached(records: number): void {
    this.depth.unreached = records;
  }

  get reached(): number {
    return Math.max(this.longest, this.depth.reached);
  }

  /** An answer that goes further shows that a page was missing by mistake. */
  get unreached(): number {
    return this.depth.unreached < this.reached ? Infinity : this.depth.unreached;
  }

  /** Between which counts a cap lies that no answer has been read up to. */
  get capBetween(): [number, number] | undefined {
    return this.cap === undefined && this.unreached < Infinity ? [this.reached, this.unreached] : undefined;
  }

  /** For estimating costs. Undefined while there is no sign of a cap. */
  get likelyCap(): number | undefined {
    return this.capBetween ? Math.sqrt(this.reached * this.unreached) : this.cap;
  }

  /** Whether an answer's first page tells that it is cut. */
  get announced(): boolean {
    return this.largestTotal > 0 || this.notices === 'when-cut';
  }

  /** Whether a second answer has ended at the same likely limit, so that waiting for a longer one is in vain. */
  get suspected(): boolean {
    return this.endsAt(this.longest) > 1 && this.looksLikeCap(this.longest);
  }

  /**
   * Whether cut answers may differ in length, because the site adds promoted records or drops hidden ones after it has
   * counted. Its pages then differ, or its cap is a number that nobody would choose.
   */
  get isUneven(): boolean {
    return this.turnedPages.size > 1 || (this.cap !== undefined && !this.isUsualCap(this.cap));
  }

  /** Whether the pages read so far show that the answer will be cut. */
  showsCut(results: Results): boolean {
    const { total, cutNotice, preview } = results;
    if (preview || this.cap === undefined) return preview;
    if (total === undefined) return cutNotice && this.notices === 'when-cut';
    if (total > this.cap * (this.isEstimate(results) ? estimateSlack : 1)) return true;
    return total === this.cap && total >= this.largestTotal && (cutNotice || this.notices !== 'when-cut');
  }

  /** Judges an answer that was read to its end, or left because it showed a cut. */
  endingOf(results: Results): Ending {
    const { rows, total = 0, cutNotice } = results;
    const counted = this.exactTotal(results) === rows && (rows < this.largestTotal || rows < this.longest);
    const noticed = cutNotice && (rows === 0 || this.notices === 'when-cut');
    if (!results.ended || results.preview || (noticed && !counted)) return 'cut';
    // A site may name its count and show nothing until the query is narrower.
    if (total > rows * (this.isEstimate(results) ? estimateSlack : 1))
      return rows > 0 && rows < this.longest ? 'short' : 'cut';
    if (counted || this.isBelowCap(results) || this.notices === 'when-cut') return 'whole';
    return rows === this.cap ? 'cut' : 'doubtful';
  }

  /** Where answers are uneven, one that was cut need not have a round length. It most often ends with a full page. */
  mayBeCutUnevenly({ lastPage }: Results): boolean {
    return this.isUneven && (this.cap !== undefined || lastPage.length >= Math.min(...this.turnedPages));
  }

  /** The answer's total, unless it is an estimate or is known to stop at the cap. A round one may still be either. */
  statedTotal(results: Results | undefined): number | undefined {
    if (results?.total === undefined || this.isEstimate(results)) return undefined;
    return results.total === this.cap && results.total >= this.largestTotal ? undefined : results.total;
  }

  /** A stated total that is neither rounded nor a cap that has not shown itself yet. */
  trustedTotal(results: Results | undefined): number | undefined {
    const total = this.statedTotal(results);
    return total === undefined || !this.isPrecise(total) || this.mayStopAtCap(total) ? undefined : total;
  }

  /** A total so sure that nothing more is asked once it is reached. Counting may stop at a higher limit than paging. */
  exactTotal(results: Results | undefined): number | undefined {
    const total = this.trustedTotal(results);
    return total === undefined || this.mayBeClamped(total) ? undefined : total;
  }

  /** Whether totals may stop at this one. */
  mayBeClamped(total: number): boolean {
    return total >= this.largestTotal && this.looksLikeCap(total);
  }

  /** Whether this total may be the cap itself. One that is beyond the cap shows that counting does not stop there. */
  mayStopAtCap(total: number): boolean {
    return this.mayBeClamped(total) && total <= (this.cap ?? this.unreached);
  }

  /** A round total is no rounding if the site has given one with as many digits, or with three, in full. */
  isPrecise(total: number): boolean {
    return total % 10 !== 0 || this.largestUnroundTotal > (total < 100 ? 10 : 100);
  }

  /** Whether a person might have chosen this count as a limit, or answers keep ending at it. */
  looksLikeCap(count: number): boolean {
    const round = (count % 10 === 0 && count <= 200) || (this.turnsPages && count % this.pageSize === 0);
    return count >= smallestCap && (round || this.isUsualCap(count));
  }

  /** The same for the limits that sites commonly have: 150 or ten pages, but not 160 or seven pages. */
  isUsualCap(count: number): boolean {
    const round = (count % 10 === 0 && count <= 100) || count % 25 === 0 || count % 60 === 0;
    const nextToRound = count % 100 === 1 || count % 100 === 99;
    const binary = count >= 32 && Number.isInteger(Math.log2(count));
    const pages = count / this.pageSize;
    const fullPages = this.turnsPages && Number.isInteger(pages) && (pages <= 5 || pages % 5 === 0);
    const repeated = count === this.longest && this.endsAt(count) >= sameEnds;
    return round || nextToRound || binary || fullPages || repeated;
  }

  /** The pages that an answer with this many matches takes. */
  pagesFor(matches: number): number {
    return Math.max(1, Math.ceil(Math.min(matches, this.cap ?? Infinity) / this.pageSize));
  }

  /** Notes how many records an answer turned out to match, which shows whether round totals are rounded. */
  noteSize(results: Results, size: number): void {
    const total = this.statedTotal(results);
    if (total === undefined || this.isPrecise(total)) return;
    // Too few records may have other causes, so it takes a second case.
    if (size > total) this.roundingSigns += 2;
    else if (size < total && total < size * roundingSlack) this.roundingSigns++;
  }

  private noteEnd(results: Results, named: number | undefined): void {
    const { rows, total, approximate, cutNotice } = results;
    if (cutNotice && rows < (named ?? this.longest)) this.notices = 'always';
    if (rows < this.longest || rows > (total ?? Infinity)) this.noteSize(results, rows);
    const hash = results.keys.keys().reduce((all, key) => all ^ key, 0);
    if (results.repeats === 0) this.ends.set(rows, (this.ends.get(rows) ?? new Set<number>()).add(hash));
    if (rows < this.longest) return;
    const slack = approximate ? estimateSlack : this.looksLikeCap(rows) ? 1 : roundingSlack;
    if ((total ?? 0) > rows * slack || (cutNotice && this.notices === 'when-cut')) this.cap = rows;
  }

  private isBelowCap(results: Results): boolean {
    const { rows } = results;
    if (rows < smallestCap) return true;
    // A remembered cap may have been lowered since, and there may be a second. Totals beyond this answer would show it.
    const lacksTotal = this.statedTotal(results) !== rows || rows >= this.largestTotal;
    if (lacksTotal && this.isSecondCap(rows)) return false;
    const mayBeCap = lacksTotal && this.looksLikeCap(rows);
    const margin = this.isUneven ? unevenShare : 1;
    return rows < this.longest * margin || (rows < (this.cap ?? this.capBetween?.[0] ?? 0) * margin && !mayBeCap);
  }

  /** Whether answers keep ending at this count and seldom near it, as under a lower cap that only some queries have. */
  private isSecondCap(count: number): boolean {
    const times = this.endsAt(count);
    // Small answers share a length by chance more often.
    const needed = count < secondCap.small ? 2 * sameEnds : sameEnds;
    if (times < needed || count >= this.longest || !this.isUsualCap(count)) return false;
    const near = [...this.ends.keys()].filter(
      (rows) => rows !== count && Math.abs(rows - count) <= count * secondCap.near,
    );
    return times >= 2 * sum(near, (rows) => this.endsAt(rows));
  }

  private endsAt(count: number): number {
    return this.ends.get(count)?.size ?? 0;
  }

  private isEstimate({ total = 0, approximate }: Results): boolean {
    return approximate || (this.roundingSigns >= 2 && !this.isPrecise(total));
  }
}
