import { NumberArray } from '../frontier/number-array.js';
import { type Match, type Passage, partsIn, stemOf } from './terms.js';

/** A set of fields is the bits of one integer. Any further fields share the last bit. */
const MOST_FIELDS = 30;
/** A posting takes 16 bytes. Past this many, a record keeps only its first few terms. */
const ROOMY_POSTINGS = 4_000_000;
const TERMS_OF_A_RECORD = { roomy: 600, tight: 16 };

/** Which records hold each term, and in which fields. Records and terms are numbered from 0. */
export class TermIndex {
  /** Each term as it is typed. */
  readonly words: string[] = [];
  private readonly terms = new Map<string, number>();
  private readonly stems = new Map<string, number>();
  private readonly frequencies = new NumberArray();
  /** A term's postings are a list linked from here, newest first. Posting 0 ends a list. */
  private readonly newest = new NumberArray();
  /** A record's postings lie together, and this is its last. */
  private readonly ends = new NumberArray();
  private readonly postings = {
    term: new NumberArray(),
    record: new NumberArray(),
    fields: new NumberArray(),
    next: new NumberArray(),
  };
  private postingCount = 0;
  private records = 0;

  /** `shortest` is the least length of the parts of words that are terms too. `fields` names the fields by bit. */
  constructor(
    readonly match: Match = 'words',
    private readonly shortest = 1,
    readonly fields: string[] = [],
  ) {}

  /** Indexes the next record. */
  add(passages: readonly Passage[]): void {
    const room = this.postingCount < ROOMY_POSTINGS ? TERMS_OF_A_RECORD.roomy : TERMS_OF_A_RECORD.tight;
    const last = this.postingCount + room;
    const parts = passages.flatMap((passage) => partsIn(passage, this.match, this.shortest));
    for (const { field, terms } of [...passages, ...parts]) {
      const bit = terms.length > 0 ? this.bitOf(field) : 0;
      for (const word of terms) if (this.postingCount < last) this.post(this.termFor(word), bit);
    }
    this.ends.set(this.records++, this.postingCount);
  }

  /** The same records, for a box that has turned out to match more than whole words. */
  rebuilt(match: Match, shortest: number): TermIndex {
    const index = new TermIndex(match, shortest, this.fields);
    for (let record = 0; record < this.records; record++) {
      const passages = this.fields.map((field) => ({ field, terms: [] as string[] }));
      this.forEachTerm(record, (term, fields) => {
        passages.forEach(({ terms }, place) => fields & (1 << place) && terms.push(this.words[term] ?? ''));
      });
      index.add(passages);
    }
    return index;
  }

  /** The number of a word's term, which is made if it is new. */
  termFor(word: string): number {
    let term = this.terms.get(word);
    if (term !== undefined) return term;
    if (word !== word.toLowerCase()) return this.termFor(word.toLowerCase());
    const stem = this.match === 'stems' ? stemOf(word) : undefined;
    term = (stem === undefined ? undefined : this.stems.get(stem)) ?? this.words.push(word) - 1;
    if (stem !== undefined) this.stems.set(stem, term);
    this.terms.set(word, term);
    return term;
  }

  /** How many records hold a word, in any field. */
  frequencyOf(word: string): number {
    return this.frequency(this.terms.get(word) ?? -1);
  }

  frequency(term: number): number {
    return this.frequencies.get(term);
  }

  /** How many times fewer terms a record has than the average one. */
  brevity(record: number): number {
    return this.postingCount / this.records / (this.ends.get(record) - this.ends.get(record - 1));
  }

  /** The fields in which the latest record to hold a term holds it. */
  latestFields(term: number): number {
    return this.postings.fields.get(this.newest.get(term));
  }

  /** The fields in which a record holds a term: 0 if it does not. */
  fieldsWith(record: number, term: number): number {
    for (let at = this.ends.get(record); at > this.ends.get(record - 1); at--) {
      if (this.postings.term.get(at) === term) return this.postings.fields.get(at);
    }
    return 0;
  }

  forEachHolder(term: number, visit: (record: number, fields: number) => void): void {
    const { record, fields, next } = this.postings;
    for (let at = this.newest.get(term); at > 0; at = next.get(at)) visit(record.get(at), fields.get(at));
  }

  forEachTerm(record: number, visit: (term: number, fields: number) => void): void {
    const { term, fields } = this.postings;
    for (let at = this.ends.get(record - 1) + 1; at <= this.ends.get(record); at++) visit(term.get(at), fields.get(at));
  }

  private post(term: number, bit: number): void {
    const { postings } = this;
    const newest = this.newest.get(term);
    if (newest > 0 && postings.record.get(newest) === this.records) {
      postings.fields.set(newest, postings.fields.get(newest) | bit);
      return;
    }
    const at = ++this.postingCount;
    postings.term.set(at, term);
    postings.record.set(at, this.records);
    postings.fields.set(at, bit);
    postings.next.set(at, newest);
    this.newest.set(term, at);
    this.frequencies.add(term, 1);
  }

  private bitOf(field: string): number {
    const known = this.fields.indexOf(field);
    if (known >= 0) return 1 << known;
    return 1 << (this.fields.length < MOST_FIELDS ? this.fields.push(field) - 1 : MOST_FIELDS - 1);
  }
}
