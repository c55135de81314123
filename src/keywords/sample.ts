import type { FoundRecord } from '../results/answer.js';
import { Column } from './column.js';
import { TermIndex } from './term-index.js';

/** The scope of a record that another query brought, until an answer shows where it lies. */
export const NO_SCOPE = -1;

/** The records seen so far: their terms, their scopes, and how many queries have caught each. */
export class Sample {
  readonly index = new TermIndex();
  /** Terms that have gained a record since this set was last emptied. */
  readonly touched = new Set<number>();
  /** Records whose scope is known. */
  placed = 0;
  private readonly numbers = new Map<string, number>();
  private readonly scopes = new Column();
  private readonly scopeSizes = new Column();
  private readonly catches = new Column();
  private readonly finders = new Column();
  private readonly lengths = new Column();
  private readonly singlesByScope = new Column();
  private readonly recordsByCatches = new Column();

  get size(): number {
    return this.numbers.size;
  }

  /** Returns the record's number. `finder` numbers the query that brought it. */
  add({ id, fields }: FoundRecord, scope: number, finder: number): number {
    let record = this.numbers.get(id);
    if (record === undefined) {
      record = this.numbers.size;
      this.numbers.set(id, record);
      this.scopes.set(record, NO_SCOPE);
      this.finders.set(record, finder);
      const terms = this.index.add(record, fields);
      this.lengths.set(record, terms.length);
      for (const term of terms) this.touched.add(term);
    }
    if (scope !== NO_SCOPE && this.scopeOf(record) === NO_SCOPE) {
      this.scopes.set(record, scope);
      this.scopeSizes.add(scope, 1);
      this.placed++;
    }
    return record;
  }

  /** Notes that one more query has caught a record of a known scope. */
  catch(record: number): void {
    const times = this.catches.add(record, 1);
    this.recordsByCatches.add(times, 1);
    this.recordsByCatches.add(times - 1, -1);
    if (times <= 2) this.singlesByScope.add(this.scopeOf(record), times === 1 ? 1 : -1);
  }

  scopeOf(record: number): number {
    return this.scopes.get(record);
  }

  timesCaught(record: number): number {
    return this.catches.get(record);
  }

  finderOf(record: number): number {
    return this.finders.get(record);
  }

  lengthOf(record: number): number {
    return this.lengths.get(record);
  }

  sizeOf(scope: number): number {
    return this.scopeSizes.get(scope);
  }

  /** How many records of a scope have been caught just once. */
  singlesIn(scope: number): number {
    return this.singlesByScope.get(scope);
  }

  /** How many records have been caught exactly `times` times, for `times` from 1. */
  caught(times: number): number {
    return this.recordsByCatches.get(times);
  }
}
