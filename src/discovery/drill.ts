import type { Input, Query } from '../forms/model.js';
import { sum } from '../collections.js';
import type { Chooser } from './choice.js';
import { type Digger, lacking } from './dimension.js';
import { testDoubt } from './doubt.js';
import type { Entry } from './entry.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import { looksLikeSort } from './looks.js';
import type { Slice, Split } from './slice.js';
import { type Task, Turns } from './tasks.js';
import { endingOf, leakOf } from './verdict.js';

/** Where a cut shows only at an answer's end, a slice expected to hold so many capfuls is split unasked. */
const SURELY_CUT = 1.3;
/** A slice is read a second time, by another input, for this share of its records or if it has only so many pages. */
const SECOND_TRY = { share: 0.002, pages: 100 };
/** The share of a slice that must be missing after its splits before keywords go looking for it. */
const KEYWORD_SHARE = 0.02;

/** Grows templates one input at a time, and only under answers that were cut. */
export class Drill implements Digger {
  private readonly doubts = new Turns();

  constructor(
    private readonly inputs: Inputs,
    private readonly entry: Entry,
    private readonly chooser: Chooser,
    private readonly inquiry: Inquiry,
  ) {}

  *isCut(slice: Slice): Task<boolean> {
    const { inquiry } = this;
    const { cap } = inquiry;
    if (!this.entry.allows(slice)) return false;
    const reading = (slice.reading = yield* inquiry.read(slice.query, (read) => cap.showsCut(read)));
    if (!reading.failure && !slice.doubt && cap.endingOf(reading) === 'doubtful') {
      // A longer answer from another slice would settle it for nothing.
      yield { until: () => cap.endingOf(reading) !== 'doubtful' || cap.suspected, orIdle: true };
      yield* this.doubts.take(testDoubt(slice, reading, this.inputs, inquiry));
    }
    return endingOf(slice, cap) === 'cut';
  }

  *cover(slice: Slice): Task {
    if (this.isSurelyCut(slice) || (yield* this.isBetterSplit(slice))) yield* this.divide(slice);
    if (slice.splits.length === 0) {
      yield* this.isCut(slice);
      if (this.needsParts(slice)) yield* this.divide(slice);
      else if (slice.reading) slice.credit(slice.reading.keys.keys());
    }
    slice.settle();
  }

  /** Whether to split a root without reading on to see if it is cut. Its total will show whether that lost anything. */
  private *isBetterSplit(slice: Slice): Task<boolean> {
    const { cap } = this.inquiry;
    if (cap.value !== undefined || slice.bound.length > 0 || !this.entry.allows(slice)) return false;
    const reading = (slice.reading = yield* this.inquiry.peek(slice.query));
    return !reading.ended && cap.statedTotal(reading) !== undefined && this.chooser.venture(slice) !== undefined;
  }

  private isSurelyCut(slice: Slice): boolean {
    const { cap } = this.inquiry;
    if (cap.value === undefined || !slice.parent?.parent || this.inquiry.readingOf(slice.query)?.ended) return false;
    // A total is worth its page where it is the only proof, and it tells when the parts have returned everything.
    if (cap.statedTotal(slice.parent.reading) === undefined && cap.counts) return false;
    const known = this.chooser.recall(slice) !== undefined && !cap.counts;
    const large = !cap.announced && (slice.expected ?? 0) > cap.value * SURELY_CUT;
    return (known || large) && this.chooser.candidates(slice).length > 0;
  }

  private needsParts(slice: Slice): boolean {
    const { reading, parent } = slice;
    const ending = endingOf(slice, this.inquiry.cap);
    // Some sites refuse a query that matches too much. Parts that are refused in turn show that it is not that.
    if (ending === 'refused') return !parent?.reading?.failure && this.inquiry.cap.value !== undefined;
    if (ending === 'short' && reading)
      return this.isWorthRereading(Math.max(reading.repeats, (reading.total ?? 0) - reading.keys.size), reading.rows);
    return ending === 'cut' || ending === 'unasked';
  }

  private isWorthRereading(missing: number, size: number): boolean {
    return missing > 0 && (missing >= size * SECOND_TRY.share || size <= SECOND_TRY.pages * this.inquiry.cap.pageSize);
  }

  private *divide(slice: Slice): Task {
    const { cap } = this.inquiry;
    if (slice.reading) slice.witness(slice.reading);
    do {
      const dimension = this.inquiry.halted ? undefined : yield* this.chooser.choose(slice, this);
      if (!dimension) break;
      const { by, at } = this.chooser.recall(slice) ?? {};
      const airtight = !this.entry.allows(slice) && this.entry.requires(dimension.name) && this.isList(dimension.name);
      const split: Split = { by: dimension.name, parts: [], airtight, at: by === dimension.name ? at : undefined };
      slice.splits.push(split);
      yield* dimension.split(slice, split, this);
      if (slice.reading && slice.splits.length === 1) cap.noteSize(slice.reading, slice.found);
      if (!this.entry.allows(slice) && !airtight) yield* this.crossCheck(slice, split);
    } while (yield* this.needsSecondSplit(slice));
    const leak = leakOf(slice, cap);
    if (slice.splits.length > 0 && leak === 0) return;
    if (slice.reading && !slice.reading.failure) yield* this.lookAround(slice);
    const partsStuck = [...slice.tree()].some(({ stuck }) => stuck);
    slice.stuck =
      !partsStuck &&
      lacking(slice, this.inquiry) !== 0 &&
      (slice.splits.length === 0 || leak >= slice.found * KEYWORD_SHARE);
  }

  /** Records that one input does not offer may be reached by another, or by an answer that proves not to be cut. */
  private *needsSecondSplit(slice: Slice): Task<boolean> {
    const { cap } = this.inquiry;
    if (slice.splits.length > 1 || !this.isWorthRereading(leakOf(slice, cap), slice.found)) return false;
    return !slice.reading || cap.value !== undefined || (yield* this.isCut(slice));
  }

  private isList(name: string): boolean {
    return this.inputs.lists.some((list) => list.name === name);
  }

  /**
   * Where any one list opens the form, there is no total for the whole, and a record that one list does not offer may
   * be found by another. So the totals of the shortest other list must agree.
   */
  private *crossCheck(slice: Slice, split: Split): Task {
    const { cap } = this.inquiry;
    if (!cap.showsTotals || !this.isList(split.by)) return;
    split.airtight = slice.splits.length > 1;
    if (split.airtight) return;
    const [other] = this.inputs.lists
      .filter((list) => list.name !== split.by && list.shape(slice) && this.entry.allows(slice.narrow(list.name, {})))
      .sort((a, b) => a.input.options.length - b.input.options.length);
    if (!other) return;
    const totals: (number | undefined)[] = [];
    for (const { values } of yield* other.parts(slice)) {
      const answer = yield* this.inquiry.peek({ ...slice.query, ...values });
      slice.witness(answer);
      totals.push(answer.rows === 0 && !answer.failure ? 0 : cap.statedTotal(answer));
    }
    slice.atLeast = sum(totals, (total) => total ?? 0);
    split.airtight = !totals.includes(undefined) && slice.atLeast <= slice.found;
  }

  /** The last ways to see more of a cut slice: the rest of its own answer, other orders, and other ticks. */
  private *lookAround(slice: Slice): Task {
    const { inquiry } = this;
    const isDone = (): boolean => lacking(slice, inquiry) === 0;
    const { orders, ticks } = this.views(slice);
    for (const values of [{}, ...orders]) {
      if (isDone()) return;
      const answer = yield* inquiry.read({ ...slice.query, ...values }, (read) => {
        if (read.pages === 1 && read !== slice.reading && slice.reading && read.isLike(slice.reading)) return true;
        slice.witness(read);
        return isDone();
      });
      slice.witness(answer);
    }
    // Another tick may match records outside the slice, so they do not count towards its total.
    for (const values of ticks) if (!isDone()) yield* inquiry.read({ ...slice.query, ...values });
  }

  private views({ query }: Slice): { orders: Query[]; ticks: Query[] } {
    const { roles } = this.inquiry;
    const orders = this.inputs.lists
      .map(({ input }) => input)
      .filter((input) => (roles.get(input.name)?.role ?? (looksLikeSort(input) && 'sorts')) === 'sorts');
    const ticks = this.inputs.checkboxes.filter(({ name }) => roles.get(name)?.role === 'selects');
    const others = ({ name, initial, options }: Input): Query[] =>
      options.filter(({ value }) => value !== (query[name] ?? initial)).map(({ value }) => ({ [name]: value }));
    return { orders: orders.flatMap(others), ticks: ticks.flatMap(others) };
  }
}
