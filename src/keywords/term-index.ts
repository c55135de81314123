import type { Fields } from '../results/answer.js';
import { Column } from './column.js';
import { passagesOf, stemOf } from './terms.js';

/** A set of fields is the bits of one integer. Any further fields share the last bit. */
const MOST_FIELDS = 30;

/** Which records hold each term, and in which fields. Records and terms are numbered from 0. */
export class TermIndex {
  readonly words: string[] = [];
  /** Field names, by bit. */
  readonly fields: string[] = [];
  private readonly terms = new Map<string, number>();
  private readonly frequencies = new Column();
  /** Each term's postings are a list linked through these columns, newest first. Posting 0 ends a list. */
  private readonly newest = new Column();
  private readonly postings = { record: new Column(), fields: new Column(), next: new Column() };
  private postingCount = 0;
  private stems: Map<string, number> | undefined;

  /** Indexes a record, and returns its distinct terms. */
  add(record: number, fields: Fields): number[] {
    const held: number[] = [];
    for (const passage of passagesOf(fields)) {
      const bit = this.bitOf(passage.field);
      for (const word of passage.terms) {
        const term = this.termFor(word);
        if (this.post(term, record, bit)) held.push(term);
      }
    }
    return held;
  }

  /** The number of a word's term, which is made if it is new. */
  termFor(word: string): number {
    let term = this.terms.get(word);
    if (term !== undefined) return term;
    const stem = this.stems && stemOf(word);
    term = stem === undefined ? undefined : this.stems?.get(stem);
    term ??= this.words.push(word) - 1;
    if (stem !== undefined) this.stems?.set(stem, term);
    this.terms.set(word, term);
    return term;
  }

  /** How many records hold a word, in any field. */
  frequencyOf(word: string): number {
    const term = this.terms.get(word);
    return term === undefined ? 0 : this.frequency(term);
  }

  frequency(term: number): number {
    return this.frequencies.get(term);
  }

  forEachHolder(term: number, visit: (record: number, fields: number) => void): void {
    const { record, fields, next } = this.postings;
    for (let at = this.newest.get(term); at > 0; at = next.get(at)) visit(record.get(at), fields.get(at));
  }

  /** From now on, all forms of a word are one term, spelled as the form that was seen first. */
  conflateStems(): void {
    const stems = (this.stems = new Map<string, number>());
    this.words.forEach((word, term) => {
      const stem = stemOf(word);
      const first = stems.get(stem);
      if (first === undefined) stems.set(stem, term);
      else this.merge(term, first);
      this.terms.set(word, first ?? term);
    });
  }

  private merge(from: number, into: number): void {
    const holders = new Map<number, number>();
    for (const term of [from, into]) {
      this.forEachHolder(term, (record, fields) => holders.set(record, fields | (holders.get(record) ?? 0)));
      this.newest.set(term, 0);
      this.frequencies.set(term, 0);
    }
    for (const [record, fields] of holders) this.post(into, record, fields);
  }

  /** Returns whether the record is new to the term. */
  private post(term: number, record: number, bits: number): boolean {
    const { postings } = this;
    const newest = this.newest.get(term);
    if (newest > 0 && postings.record.get(newest) === record) {
      postings.fields.set(newest, postings.fields.get(newest) | bits);
      return false;
    }
    const at = ++this.postingCount;
    postings.record.set(at, record);
    postings.fields.set(at, bits);
    postings.next.set(at, newest);
    this.newest.set(term, at);
    this.frequencies.add(term, 1);
    return true;
  }

  private bitOf(field: string): number {
    const known = this.fields.indexOf(field);
    if (known >= 0) return 1 << known;
    return 1 << (this.fields.length < MOST_FIELDS ? this.fields.push(field) - 1 : MOST_FIELDS - 1);
  }
}
