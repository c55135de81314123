import type { FoundRecord, NoAnswer } from '../extract/answer.js';
import type { Query } from '../forms/model.js';
import { KeySet } from './keys.js';
import type { SplitKnowledge } from './knowledge.js';
import type { Gap } from './plan.js';
import type { Results } from './results.js';

/** The records of a slice that have not been found. `high` is infinite where nothing bounds them. */
export interface Unseen {
  readonly low: number;
  readonly estimate: number;
  readonly high: number;
}

export interface Assessment {
  /** Whether it is shown that no record is missing, provided that the `empties` are truly empty. */
  readonly proven: boolean;
  readonly empties: readonly Slice[];
  readonly gaps: readonly Gap[];
  readonly unseen: Unseen;
  /** Some of it is left to keywords, whose overlap gives the estimate. */
  readonly mined?: boolean;
}

export const NONE: Unseen = { low: 0, estimate: 0, high: 0 };
export const UNBOUNDED: Unseen = { ...NONE, high: Infinity };
export const PROVEN: Assessment = { proven: true, empties: [], gaps: [], unseen: NONE };
export const unproven = (unseen: Unseen, gaps: readonly Gap[]): Assessment => ({
  ...PROVEN,
  proven: false,
  gaps,
  unseen,
});

export const unchecked = (reason: string, query: Query = {}): Gap => ({
  query,
  outcome: 'unchecked',
  reason,
  hidden: null,
});
export const unanswered = (query: Query, { kind, reason }: NoAnswer): Gap => ({
  query,
  outcome: kind,
  reason,
  hidden: null,
});

/** One division of a slice by one input. */
export interface Split extends Pick<SplitKnowledge, 'by' | 'at'> {
  readonly parts: Slice[];
  /** Whether every record of the slice must be in some part. An optional input cannot promise that. */
  exhaustive: boolean;
  /** The slice's own answer is in this input's order. Records without a value come last, so it shows none of them. */
  sorts?: boolean;
  /** For a split that is not judged by its parts. */
  assess?: () => Assessment;
  /** The parts as the next harvest will ask them, where it joins some. */
  joined?: readonly { readonly query: Query; readonly parts: readonly Slice[] }[];
}

/** A query, and how many records it is known to match. */
export interface Counted {
  readonly query: Query;
  readonly size: number;
}

/** The records that one query matches, and what has been done to get them. Slices form a tree. */
export class Slice {
  /** Absent if the form would not answer this query, or if it was sure to be cut. */
  results: Results | undefined;
  readonly splits: Split[] = [];
  /** The least that it holds, by counts other than its own total. */
  atLeast = 0;
  /** An estimate of its size, and of its share of its parent. */
  expected: number | undefined;
  share = 0;
  /** How its count, which may be a cap or a rounding, stood up to narrower queries. */
  recount: 'passed' | 'sampled' | 'impossible' | undefined;
  /** The narrower queries whose counts added up to its own. */
  counted: readonly Counted[] | undefined;
  /** The form would not take its query, whatever else is set. */
  unaskable = false;
  /** How many records its own answers returned, and those of them that no part has returned too. */
  direct = 0;
  readonly unmatched = new Set<number>();
  /** Most slices have only the records of their own answer, and need no set of their own. */
  private members: KeySet | undefined;

  constructor(
    readonly query: Query,
    /** The inputs that splits have set, in order. */
    readonly bound: readonly string[] = [],
    readonly parent?: Slice,
  ) {}

  get sample(): readonly FoundRecord[] {
    return this.results?.sample ?? [];
  }

  /** The distinct records that it and its parts have returned. */
  get records(): KeySet {
    return this.members ?? this.results?.keys ?? (this.members = new KeySet());
  }

  get found(): number {
    return (this.members ?? this.results?.keys)?.size ?? 0;
  }

  /** A slice within this one, which sets `name` and any inputs that go with it. */
  narrow(name: string, values: Query): Slice {
    const bound = this.bound.includes(name) ? this.bound : [...this.bound, name];
    return new Slice({ ...this.query, ...values }, bound, this);
  }

  /** Counts records that no part returned, such as those of its own answer. A sound split returns them again. */
  addDirect(results: Results): void {
    const keys = results.keys.keys();
    const members = this.ownMembers();
    for (const key of keys) if (members.add(key)) this.noteDirect(key);
    this.parent?.addFromPart(keys);
  }

  /** Counts records that a part returned, here and in every wider slice. */
  addFromPart(keys: Iterable<number>): void {
    const members = this.ownMembers();
    for (const key of keys) {
      members.add(key);
      if (this.unmatched.size > 0) this.unmatched.delete(key);
    }
    this.parent?.addFromPart(keys);
  }

  /** Counts its own answer as far as that has been read. */
  addResults(): void {
    if (this.results && this.members) this.addDirect(this.results);
    else if (this.results) this.parent?.addFromPart(this.results.keys.keys());
  }

  /** This slice and all within it, each before its parts. */
  *tree(): Generator<Slice> {
    yield this;
    for (const { parts } of this.splits) for (const part of parts) yield* part.tree();
  }

  private ownMembers(): KeySet {
    if (this.members) return this.members;
    this.members = new KeySet();
    for (const key of this.results?.keys.keys() ?? []) if (this.members.add(key)) this.noteDirect(key);
    return this.members;
  }

  private noteDirect(key: number): void {
    this.unmatched.add(key);
    this.direct++;
  }
}
