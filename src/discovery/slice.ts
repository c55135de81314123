import type { Query } from '../forms/model.js';
import type { FoundRecord, NoAnswer } from '../extract/answer.js';
import { KeySet } from './keys.js';
import type { SplitKnowledge } from './knowledge.js';
import type { Reading } from './reading.js';

/** One division of a slice by one input. */
export interface Split extends Pick<SplitKnowledge, 'by' | 'at'> {
  readonly parts: Slice[];
  /** Whether every record of the slice must be in some part. An optional input cannot promise that. */
  airtight: boolean;
  /** Why its parts could not be listed. */
  failure?: NoAnswer;
}

/** The records that one query matches, and what has been done to get them. Slices form a tree. */
export class Slice {
  /** Absent if the form would not answer this query, or if it was sure to be cut. */
  reading: Reading | undefined;
  readonly splits: Split[] = [];
  /** The distinct records that it and its parts have returned. */
  found = 0;
  /** The least that it holds by the totals of narrower queries, where it has no total of its own. */
  atLeast: number | undefined;
  /** How many records its own answers returned, and how many of them no part has returned again. */
  witnesses = 0;
  unaccounted = 0;
  /** What became of the doubt that a silent cap cut its answer. */
  doubt: 'cleared' | 'unlikely' | 'remains' | undefined;
  /** The form would not take its query, whatever else is set. */
  unaskable = false;
  /** Nothing but keywords can open it further. */
  stuck = false;
  private members: KeySet | undefined = new KeySet();
  private awaited = new Set<number>();

  constructor(
    readonly query: Query,
    /** The inputs that splits have set, in order. */
    readonly bound: readonly string[] = [],
    readonly parent?: Slice,
    /** An estimate of its size. */
    public expected?: number,
  ) {}

  get sample(): readonly FoundRecord[] {
    return this.reading?.sample ?? [];
  }

  /** A slice within this one, which sets `name` and any inputs that go with it. */
  narrow(name: string, values: Query, expected?: number): Slice {
    const bound = this.bound.includes(name) ? this.bound : [...this.bound, name];
    return new Slice({ ...this.query, ...values }, bound, this, expected);
  }

  /** Counts records of this slice that a query other than a part's returned. A sound split returns them again. */
  witness(reading: Reading): void {
    for (const key of reading.keys.keys()) {
      if (!this.members?.add(key)) continue;
      this.awaited.add(key);
      this.witnesses++;
    }
    this.count();
  }

  /** Counts records that no part has to return. */
  credit(keys: Iterable<number>): void {
    for (const key of keys) {
      this.members?.add(key);
      this.awaited.delete(key);
    }
    this.count();
  }

  /** Whether it has returned this record. Known only until it is settled. */
  has(key: number): boolean {
    return this.members?.has(key) ?? false;
  }

  /** Hands its records to its parent, and keeps only their number. */
  settle(): void {
    if (this.members) this.parent?.credit(this.members.keys());
    this.members = undefined;
    this.awaited.clear();
    if (this.reading && this.parent && !this.stuck) this.reading.sample = [];
  }

  /** This slice and all within it, each before its parts. */
  *tree(): Generator<Slice> {
    yield this;
    for (const { parts } of this.splits) for (const part of parts) yield* part.tree();
  }

  private count(): void {
    this.found = this.members?.size ?? this.found;
    this.unaccounted = this.awaited.size;
  }
}
