import { sum } from '../collections.js';
import type { Query } from '../forms/model.js';
import type { Chooser } from './choice.js';
import type { Context } from './context.js';
import type { Dimension, Harvester } from './dimensions/dimension.js';
import { SortOrder } from './dimensions/sort-order.js';
import type { Drill } from './drill.js';
import type { Entry } from './entry.js';
import { type Sorting, sortingsOf } from './fields.js';
import type { StoredRecords } from './plan.js';
import type { Results } from './results.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';

/** A slice's name among the remembered counts. */
export const countKey = (within: Query): string => new URLSearchParams(Object.entries(within).sort()).toString();

/** Looks only for records that are not stored: reads newest first, and goes down into the slices whose count moved. */
export class OnlyNew implements Harvester {
  readonly dimensions: readonly Dimension[];
  /** By `countKey`: the totals of the slices that are now up to date. */
  readonly counts = new Map<string, number>();
  /** The value that lists the newest records first, if there is one. */
  newest: Query | undefined;
  private readonly earlier = new Map<string, { readonly size: number; readonly at: number }>();

  constructor(
    private readonly stored: StoredRecords,
    private readonly drill: Drill,
    private readonly entry: Entry,
    private readonly chooser: Chooser,
    private readonly context: Context,
  ) {
    this.dimensions = drill.dimensions;
    for (const [at, sizes] of Object.entries(context.known.counts ?? {}))
      for (const [key, size] of Object.entries(sizes)) this.earlier.set(key, { size, at: Date.parse(at) });
  }

  /** Returns whether the site gives the means: counts to compare, or an order in which new records come first. */
  *prepare(): Task<boolean> {
    const sample = yield* this.entry.sample();
    const { client, form } = this.context;
    const isNewestFirst = ({ dated, direction }: Sorting): boolean => dated && direction < 0;
    // New records may all have one date, so the order shows only once older ones follow. Without counts it must show.
    const isTelling = ({ lastPage }: Results): boolean =>
      this.stored.has(lastPage.at(this.earlier.size > 0 ? -1 : 0) ?? 0);
    yield* client.read(sample.query, isTelling);
    if (sortingsOf(sample.sample, form.language).some(isNewestFirst)) this.newest = {};
    for (const order of this.dimensions)
      if (order instanceof SortOrder) this.newest ??= yield* order.find(sample, isNewestFirst, isTelling);
    return this.earlier.size > 0 || (this.newest !== undefined && !this.context.known.keywords);
  }

  isCut(slice: Slice): Task<boolean> {
    return this.drill.isCut(slice);
  }

  *cover(slice: Slice): Task {
    const { context, chooser, newest } = this;
    const { client, limits } = context;
    const query = { ...slice.query, ...newest };
    const hasMetOld = ({ lastPage }: Results): boolean => !this.isNew(lastPage.at(-1) ?? 0, slice);
    if (this.isBalanced(slice.parent)) return;
    if (this.entry.allows(slice)) {
      const results = (slice.results = yield* client.peek(query));
      if (this.before(slice)?.size) yield* client.confirm([results]);
      yield* client.read(query, (read) => this.isBalanced(slice) || hasMetOld(read));
      slice.addResults();
      if (this.isBalanced(slice) || results.failure || (this.earlier.size === 0 && hasMetOld(results))) {
        this.noteCount(slice);
        return;
      }
    }
    const { by, at } = chooser.recall(slice) ?? {};
    const dimension = chooser.candidates(slice).find((each) => each.dimension.name === by)?.dimension;
    if (dimension && !(dimension instanceof SortOrder)) {
      const split = { by: dimension.name, parts: [], exhaustive: false, at };
      slice.splits.push(split);
      yield* dimension.test(yield* this.entry.sample());
      yield* dimension.split(slice, split, this);
    } else {
      const results =
        slice.results && (yield* client.read(query, (read) => this.isBalanced(slice) || limits.showsCut(read)));
      slice.addResults();
      const isRead =
        results && (this.isBalanced(slice) || results.failure !== undefined || limits.endingOf(results) !== 'cut');
      if (!isRead) yield* this.drill.cover(slice);
    }
    this.noteCount(slice);
  }

  /** How many records the site says that a slice holds. */
  totalOf({ results, splits }: Slice): number | undefined {
    const total = results?.empty ? 0 : this.context.limits.statedTotal(results);
    if (results) return total;
    const parts = splits[0]?.parts.map((part) => this.totalOf(part)) ?? [undefined];
    return parts.includes(undefined) ? undefined : sum(parts, (each) => each ?? 0);
  }

  private before(slice: Slice): { size: number; at: number } | undefined {
    return this.earlier.get(countKey(this.chooser.within(slice.query)));
  }

  /** Whether a record has come since the slice was last counted. */
  private isNew(key: number, slice: Slice): boolean {
    return (this.stored.get(key) ?? Infinity) > (this.before(slice)?.at ?? Number.MAX_VALUE);
  }

  /** Whether a slice's total has grown by just the new records that were found in it. */
  private isBalanced(slice: Slice | undefined): boolean {
    const before = slice?.results && this.before(slice);
    return (
      before !== undefined &&
      slice !== undefined &&
      this.totalOf(slice) === before.size + slice.records.keys().filter((key) => this.isNew(key, slice)).length
    );
  }

  private noteCount(slice: Slice): void {
    const total = slice.results && this.totalOf(slice);
    const failed = [...slice.tree()].some(({ results }) => results?.failure);
    if (total !== undefined && !failed && this.earlier.size > 0)
      this.counts.set(countKey(this.chooser.within(slice.query)), total);
  }
}
