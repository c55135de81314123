import type { Query } from '../forms/model.js';
import type { FoundRecord, NoAnswer, ResultPage } from '../extract/answer.js';
import { KeySet } from './keys.js';
import { Turns } from './tasks.js';

const SAMPLE_SIZE = 1000;

/** One query, and what its pages have shown so far. */
export class Reading {
  readonly keys = new KeySet();
  readonly turns = new Turns();
  pages = 0;
  rows = 0;
  /** Rows that an earlier page had shown too. The order shifted, so other records may have been passed over. */
  repeats = 0;
  firstPage: readonly number[] = [];
  lastPage: readonly number[] = [];
  /** Its first records, kept until its slice is settled. */
  sample: FoundRecord[] = [];
  total: number | undefined;
  approximate = false;
  cutNotice = false;
  /** Whether no further page can be had. */
  ended = false;
  failure: NoAnswer | undefined;

  constructor(readonly query: Query) {}

  note(page: ResultPage, keys: readonly number[]): void {
    const repeats = keys.filter((key) => this.keys.has(key)).length;
    this.pages = page.number;
    this.ended = !page.more || repeats === keys.length;
    this.cutNotice ||= page.cutNotice === true;
    if (page.number > 1 && repeats === keys.length) {
      // Some sites answer a page past the end with the last or the first. Any other means that the pager led astray.
      if (keys.some((key) => !this.firstPage.includes(key) && !this.lastPage.includes(key))) this.repeats += repeats;
      return;
    }
    if (page.number === 1) this.firstPage = keys;
    this.lastPage = keys;
    if (page.total !== undefined) [this.total, this.approximate] = [page.total, page.approximate === true];
    this.rows += keys.length;
    this.repeats += repeats;
    for (const [i, record] of page.records.entries()) {
      if (this.keys.add(keys[i] ?? 0) && this.sample.length < SAMPLE_SIZE) this.sample.push(record);
    }
  }

  fail(failure: NoAnswer): void {
    this.failure = failure;
    this.ended = true;
  }

  /** Whether the site went wrong, as opposed to answering with a refusal. */
  get lost(): boolean {
    return this.failure !== undefined && this.failure.kind !== 'refused';
  }

  /** Whether both were read to their ends, and returned the same records. */
  hasRecordsOf(other: Reading): boolean {
    const alike = this.ended && other.ended && this.rows > 0 && this.keys.size === other.keys.size;
    return alike && !this.exceeds(other.keys);
  }

  /** Whether it returned a record that is not among `keys`. */
  exceeds(keys: Pick<KeySet, 'has'>): boolean {
    return this.keys.keys().some((key) => !keys.has(key));
  }

  /** Whether both begin with the same records in the same order, and count the same where both count. */
  isLike(other: Reading): boolean {
    const shared = Math.min(this.firstPage.length, other.firstPage.length);
    const endsSooner = (a: Reading, b: Reading): boolean => a.ended && a.pages === 1 && a.rows < b.rows;
    return (
      shared > 0 &&
      (this.total ?? other.total) === (other.total ?? this.total) &&
      !endsSooner(this, other) &&
      !endsSooner(other, this) &&
      this.firstPage.slice(0, shared).every((key, i) => key === other.firstPage[i])
    );
  }
}
