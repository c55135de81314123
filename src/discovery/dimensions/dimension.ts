import type { Fields, NoAnswer } from '../../extract/answer.js';
import type { Input, Query } from '../../forms/model.js';
import type { Context } from '../context.js';
import { Results } from '../results.js';
import type { Slice, Split } from '../slice.js';
import { inParallel, Lock, type Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { isDone, lacking } from '../verdict.js';

/** A narrower query that a dimension offers within a slice. */
export interface Part {
  readonly values: Query;
  /** Its estimated share of the slice. */
  readonly share: number;
  /** How many records of the slice's sample it should match, where their fields tell. */
  readonly sampled?: number;
  /** How many records the site says that it holds. */
  readonly count?: number;
  /** It can be asked only through its own parts. */
  readonly unaskable?: boolean;
}

/** How a dimension would divide a slice: into parts of given shares, or into as many as needed at a price. */
export type Shape = { readonly shares: readonly number[] } | { readonly costOf: (size: number) => number };

/** Harvests the parts that a dimension makes. */
export interface Harvester {
  readonly dimensions: readonly Dimension[];
  /** Reads a slice's own answer as far as is of use, and returns whether it was cut, or left for a cheap split. */
  isCut(slice: Slice, mayLeave?: boolean): Task<boolean>;
  /** Gets every record of a slice that can be had, splitting it further where it is cut. */
  cover(slice: Slice): Task;
}

/** Each option of an input but the one that `query` gives it. */
export const otherValues = ({ name, initial, options }: Input, query: Query): Query[] =>
  options.filter(({ value }) => value !== (query[name] ?? initial)).map(({ value }) => ({ [name]: value }));

/** An input, or a pair of them, by which a slice can be narrowed. Each kind of input extends this. */
export abstract class Dimension {
  /** Its input's name; for a pair, the first one's. */
  readonly name: string;
  /** Whether no query can do without it. */
  readonly indispensable: boolean = false;
  private readonly lock = new Lock();
  private failures: NoAnswer[] = [];
  private answered = false;

  constructor(
    readonly input: Input,
    protected readonly context: Context,
  ) {
    this.name = input.name;
  }

  /** Values to try while no record has been seen, the likeliest to find some first. */
  guesses?(): Query[];
  /** Undefined if it cannot divide this slice, as far as is known. */
  shape?(slice: Slice): Shape | undefined;
  /** Narrower queries, the largest first. Unless `split` is overridden, they are the parts of a split. */
  parts?(slice: Slice): Task<readonly Part[]>;
  /** For an input that the form requires: values that leave nothing out, if there are any. `slice` sets it. */
  widest?(slice: Slice): Task<Query | undefined>;
  /** Values that may show more than those in `slice`, which are the input's defaults. */
  alternatives?(slice: Slice): Task<Query[]>;
  /** Values under which the site is likeliest to show a record that the harvest lacks. */
  likelyGaps?(slice: Slice): Query[];
  /** The narrowest values that match a record with these fields. */
  pinpoint?(fields: Fields): Query | undefined;
  /** A last way to see more of a slice that splits have not finished. Returns whether it takes the slice over. */
  lastResort?(slice: Slice, sample: Slice): Task<boolean>;
  /** Harvests the slices that it took over, once all others are done. */
  finish?(harvester: Harvester): Task;
  /** Sets the input's role, by probes within a slice that has records to compare with. */
  protected findRole?(slice: Slice): Task;

  /** Finds out what the input does, unless that is known. */
  *test(slice: Slice): Task {
    if (this.findRole && !this.context.setAside.has(this.name)) yield* this.lock.hold(this.findRole(slice));
    const [failure] = this.failures;
    if (failure && !this.answered && !slice.query[this.name]) this.setAside(failure);
  }

  /** Makes the split's parts, and has each covered. */
  *split(slice: Slice, split: Split, harvester: Harvester): Task {
    yield* this.coverParts(slice, split, this.parts ? yield* this.parts(slice) : [], harvester);
  }

  /** The first page of `slice` with other values. An input whose probes keep failing is not sent again. */
  protected *probe(slice: Slice, values: Query): Task<Results> {
    const query = { ...slice.query, ...values };
    const [failure] = this.failures;
    if (failure && this.isBroken()) return Object.assign(new Results(query), { failure, ended: true });
    const results = yield* this.context.client.probe(query);
    this.noteAnswer(results);
    return results;
  }

  /** Covers `parts` in order, and no more of them once the slice's total is reached. */
  protected *coverParts(slice: Slice, split: Split, parts: readonly Part[], harvester: Harvester): Task {
    const { context } = this;
    const { limits } = context;
    const { priorShare } = TUNING;
    const running = new Set<Slice>();
    // Without a total, each finished part tells more about the size of the whole.
    const measured = {
      share: slice.expected === undefined ? 0 : priorShare,
      found: (slice.expected ?? 0) * priorShare,
    };
    const noteAnswer = this.noteAnswer.bind(this);
    function* cover({ values, share, count = 0, unaskable = false }: Part): Task {
      const estimate = measured.share >= priorShare ? measured.found / measured.share : 0;
      const whole = limits.statedTotal(slice.results) ?? estimate;
      const expected = count || whole * share || undefined;
      const part = Object.assign(slice.narrow(split.by, values), { share, expected, unaskable, atLeast: count });
      split.parts.push(part);
      running.add(part);
      yield* harvester.cover(part);
      running.delete(part);
      if (part.results) noteAnswer(part.results);
      measured.share += share;
      measured.found += part.found;
    }
    const isWanted = (): boolean => {
      if (isDone(slice, context) || (slice.results && this.isBroken())) return false;
      // Near the total, the parts under way may be the last ones needed.
      let open = lacking(slice, context);
      for (const { results, expected = 0, found } of running) open -= (results?.total ?? expected) - found;
      return running.size === 0 || open > 0;
    };
    const before = split.parts.length;
    yield* inParallel(parts, cover, isWanted);
    if (split.parts.length - before < parts.length) split.exhaustive = false;
    if (this.failures[0] && slice.results && this.isBroken()) this.setAside(this.failures[0]);
  }

  private noteAnswer({ failure, pages, lost }: Results): void {
    if (pages > 0) [this.answered, this.failures] = [true, []];
    else if (failure && (lost || this.input.kind === 'list')) this.failures.push(failure);
  }

  private isBroken(): boolean {
    return !this.answered && this.failures.length >= TUNING.failures.ofInput;
  }

  private setAside(failure: NoAnswer): void {
    if (this.context.client.halted) return;
    this.context.setAside.set(this.name, failure);
    this.context.learn(this.name, { role: 'nothing', evidence: `set aside, as its queries fail: ${failure.reason}` });
  }
}
