import type { FoundRecord, NoAnswer, ResultPage } from '../extract/answer.js';
import type { Query } from '../forms/model.js';
import { KeySet } from './keys.js';
import { Lock } from './tasks.js';
import { TUNING } from './tuning.js';

/** One query, and what its pages have shown so far. */
export class Results {
  readonly keys = new KeySet();
  readonly lock = new Lock();
  pages = 0;
  rows = 0;
  /** Rows that an earlier page had shown too. The order shifted, so as many records may have been passed over. */
  repeats = 0;
  /** Records that no other query had returned before. */
  newRecords = 0;
  firstPage: readonly number[] = [];
  lastPage: readonly number[] = [];
  /** The length of the page before that one, or 0. */
  pageBefore = 0;
  /** Its first records, kept while they may be needed. */
  sample: FoundRecord[] = [];
  total: number | undefined;
  approximate = false;
  cutNotice = false;
  preview = false;
  counts: ResultPage['counts'];
  /** Whether no further page can be had. */
  ended = false;
  /** Its end showed only in a further page that came empty, and not in its total. */
  endedOnEmptyPage = false;
  failure: NoAnswer | undefined;
  /** It begins as another query's answer just did. A site that misses a query may show the one before. */
  mayBeStale: boolean | undefined;
  /** How often it came empty again while the site was known to be answering. */
  confirmations = 0;

  constructor(readonly query: Query) {}

  note(page: ResultPage, keys: readonly number[]): void {
    const repeats = keys.filter((key) => this.keys.has(key)).length;
    const isAgain = (earlier: readonly number[]): boolean =>
      earlier.length === keys.length && keys.every((key, i) => key === earlier[i]);
    // Some sites answer a page past the end with the last or the first.
    const pastEnd = page.number > 1 && (keys.length === 0 || isAgain(this.firstPage) || isAgain(this.lastPage));
    const inCircles = repeats === keys.length && this.repeats > this.keys.size;
    this.pages = page.number;
    this.ended = !page.more || keys.length === 0 || pastEnd || inCircles;
    this.endedOnEmptyPage = pastEnd && keys.length === 0 && this.total !== this.rows;
    this.cutNotice ||= page.cutNotice === true;
    this.preview ||= page.preview === true;
    if (pastEnd) return;
    if (page.number === 1) [this.firstPage, this.counts] = [keys, page.counts];
    [this.pageBefore, this.lastPage] = [this.lastPage.length, keys];
    this.rows += keys.length;
    this.repeats += repeats;
    // Some sites count only for the first page, and say 0 on the others.
    if (page.total) [this.total, this.approximate] = [page.total, page.approximate === true];
    for (const [i, record] of page.records.entries()) {
      if (this.keys.add(keys[i] ?? 0) && this.sample.length < TUNING.sample.ofQuery) this.sample.push(record);
    }
  }

  fail(failure: NoAnswer): void {
    this.failure = failure;
    this.ended = true;
  }

  /** Whether the site says that nothing matches. */
  get empty(): boolean {
    return this.ended && this.rows === 0 && !this.failure && !this.total && !this.cutNotice && !this.preview;
  }

  /** Whether the site went wrong, as opposed to answering with a refusal. */
  get lost(): boolean {
    return this.failure !== undefined && this.failure.kind !== 'refused';
  }

  /** Whether it returned a record that is not among `others`. */
  exceeds(others: Pick<KeySet, 'has'>): boolean {
    return this.keys.keys().some((key) => !others.has(key));
  }

  /** Whether both begin with the same records in the same order, and count the same where both count. */
  isLike(other: Results): boolean {
    const shared = Math.min(this.firstPage.length, other.firstPage.length);
    const endsSooner = (a: Results, b: Results): boolean => a.ended && a.pages === 1 && a.rows < b.rows;
    return (
      shared > 0 &&
      (this.total ?? other.total) === (other.total ?? this.total) &&
      !endsSooner(this, other) &&
      !endsSooner(other, this) &&
      this.firstPage.slice(0, shared).every((key, i) => key === other.firstPage[i])
    );
  }
}
