import type { FoundRecord } from '../extract/answer.js';
import type { Query } from '../forms/model.js';
import { NumberArray } from '../frontier/number-array.js';
import type { WordChoice, MiningJob } from './choice.js';
import { TermIndex } from './term-index.js';
import { passagesOf } from './terms.js';
import { MINING } from './tuning.js';

/** The scope of a record that another query brought, until an answer shows where it lies. */
export const NO_SCOPE = -1;

/** The records seen so far, by number: their terms, their scopes, and how many answers have shown each. */
export class Sample {
  index = new TermIndex();
  /** Records whose scope is known. */
  placed = 0;
  readonly scopes = new NumberArray();
  /** The query that first brought each record. */
  readonly finders = new NumberArray();
  readonly timesShown = new NumberArray();
  /** How many records have been shown at least once, twice and so on. */
  readonly shownAtLeast = new NumberArray();
  /** Records that an uncut answer has shown, which would have shown any record like them. */
  readonly inWholeAnswers = new Set<number>();
  readonly listValues: Query[] = [];
  private readonly shownOnceByScope = new NumberArray();
  private readonly numbers = new Map<string, number>();

  constructor(private readonly job: MiningJob) {}

  get size(): number {
    return this.numbers.size;
  }

  /** Returns the record's number. */
  add({ id, fields }: FoundRecord, scope: number, finder: number): number {
    const record = this.numbers.get(id) ?? this.size;
    if (record === this.size) {
      this.numbers.set(id, record);
      this.scopes.set(record, NO_SCOPE);
      this.finders.set(record, finder);
      this.index.add(passagesOf(fields));
      this.listValues.push(this.job.listValuesOf(fields));
    }
    if (scope !== NO_SCOPE && this.scopes.get(record) === NO_SCOPE) {
      this.scopes.set(record, scope);
      this.placed++;
    }
    return record;
  }

  noteShown(record: number): void {
    const times = this.timesShown.add(record, 1);
    this.shownAtLeast.add(times, 1);
    if (times <= 2) this.shownOnceByScope.add(this.scopes.get(record), times === 1 ? 1 : -1);
  }

  /** The share of the unseen records that a scope should hold: that of the records which have been shown just once. */
  unseenShareOf(scope: number): number {
    const { priorOfScope: prior } = MINING.ranking;
    const shownOnce = this.shownAtLeast.get(1) - this.shownAtLeast.get(2);
    return (this.shownOnceByScope.get(scope) + prior) / (shownOnce + prior * this.job.scopes.length);
  }

  /** Visits the records, of any scope, that hold what a choice asks for, with the fields that hold a word of it. */
  forEachHolder({ words, or, narrowing }: WordChoice, visit: (record: number, fields: number) => void): void {
    const { index } = this;
    const terms = words.map((word) => index.termFor(word)).sort((a, b) => index.frequency(a) - index.frequency(b));
    const [rarest = -1, ...others] = terms;
    if (others.length === 0 && !narrowing) {
      index.forEachHolder(rarest, visit);
      return;
    }
    const values = Object.entries(narrowing ?? {});
    for (const [place, term] of or === undefined ? [[0, rarest] as const] : terms.entries()) {
      index.forEachHolder(term, (record, fields) => {
        const holds = (other: number): boolean => index.fieldsWith(record, other) !== 0;
        if (values.some(([name, value]) => this.listValues[record]?.[name] !== value)) return;
        if (or === undefined ? others.every(holds) : !terms.slice(0, place).some(holds)) visit(record, fields);
      });
    }
  }
}
