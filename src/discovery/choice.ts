import { queryKey } from '../forms/model.js';
import { best, sum } from '../results/tally.js';
import { splitCosts } from './cost.js';
import type { Digger, Dimension, Shape } from './dimension.js';
import type { Entry } from './entry.js';
import type { Inquiry } from './inquiry.js';
import type { SplitKnowledge } from './knowledge.js';
import { Slice } from './slice.js';
import type { Task } from './tasks.js';

/** A cut slice of which nothing else is known is taken to hold so many capfuls. */
const GUESSED_CAPFULS = 5;
/** The share of a slice that is counted to estimate its size, and the most parts that are read for it. */
const GAUGE = { share: 0.08, parts: 3 };

interface Candidate {
  readonly dimension: Dimension;
  readonly shape: Shape;
}

/** Chooses the input by which a slice is split: as last time, or else the one with the lowest estimated cost. */
export class Chooser {
  private readonly remembered: Map<string, SplitKnowledge>;

  constructor(
    private readonly dimensions: readonly Dimension[],
    private readonly entry: Entry,
    private readonly inquiry: Inquiry,
  ) {
    this.remembered = new Map(inquiry.known.splits?.map((split) => [queryKey(split.within), split]));
  }

  /** What a slice's query sets, beyond what all do. */
  within({ query }: Slice): SplitKnowledge['within'] {
    return Object.fromEntries(Object.entries(query).filter(([name, value]) => this.entry.base[name] !== value));
  }

  recall(slice: Slice): SplitKnowledge | undefined {
    return this.remembered.get(queryKey(this.within(slice)));
  }

  candidates(slice: Slice): Candidate[] {
    return this.dimensions.flatMap((dimension) => {
      const shape = slice.splits.some(({ by }) => by === dimension.name) ? undefined : dimension.shape(slice);
      return shape ? { dimension, shape } : [];
    });
  }

  *choose(slice: Slice, digger: Digger): Task<Dimension | undefined> {
    const remembered = this.recall(slice)?.by;
    if (remembered === undefined) yield* this.gauge(slice, digger);
    const tested = new Set<Dimension>();
    for (;;) {
      const usable = this.usable(slice);
      const dimension =
        usable.find(({ dimension: { name } }) => name === remembered)?.dimension ??
        this.cheapest(slice, usable)?.dimension;
      if (!dimension || tested.has(dimension)) return dimension;
      tested.add(dimension);
      yield* dimension.test(slice.sample.length > 0 ? slice : yield* this.entry.sample());
    }
  }

  /** The estimated requests for a slice of known size. */
  costOf(slice: Slice, size: number): number | undefined {
    const fresh = new Slice(slice.query, slice.bound, undefined, size);
    fresh.reading = slice.reading;
    return this.cheapest(fresh, this.usable(fresh))?.cost;
  }

  /** Where the form would not answer a slice's query, only an input that it is waiting for helps. */
  private usable(slice: Slice): Candidate[] {
    const candidates = this.candidates(slice);
    if (this.entry.allows(slice)) return candidates;
    const awaited = (name: string): boolean =>
      slice.unaskable
        ? name === slice.bound.at(-1)
        : !slice.bound.includes(name) && this.entry.ways.flat().includes(name);
    return candidates.filter(({ dimension }) => awaited(dimension.name));
  }

  private cheapest(slice: Slice, usable: readonly Candidate[]): { dimension: Dimension; cost: number } | undefined {
    const { cap } = this.inquiry;
    const least = cap.value ?? cap.longest;
    const total = slice.reading?.approximate ? slice.reading.total : cap.statedTotal(slice.reading);
    const size = total ?? Math.max(slice.expected ?? least * GUESSED_CAPFULS, slice.reading ? least * 1.2 : 1);
    const all = this.candidates(slice);
    const costs = splitCosts(
      size,
      all.map(({ shape }) => shape),
      this.inquiry,
    );
    const priced = all.map(({ dimension }, i) => ({ dimension, cost: costs[i] ?? Infinity }));
    return best(
      priced.filter(({ dimension }) => usable.some((each) => each.dimension === dimension)),
      ({ cost }) => -cost,
    );
  }

  /** Where there is a choice, and the cap or the slice's size is unknown, reads a few parts to learn them. */
  private *gauge(slice: Slice, digger: Digger): Task {
    const { cap } = this.inquiry;
    const usable = this.usable(slice);
    const lists = usable
      .flatMap(({ dimension, shape }) => ('shares' in shape ? { dimension, largest: Math.max(...shape.shares) } : []))
      .sort((a, b) => a.largest - b.largest);
    const [finest, coarsest] = [lists[0]?.dimension, lists.at(-1)?.dimension];
    const sized =
      slice.expected !== undefined || slice.reading?.approximate || cap.statedTotal(slice.reading) !== undefined;
    if (usable.length < 2 || !finest || !coarsest || sized) return;
    if (cap.value === undefined) {
      const [largest] = yield* coarsest.parts(slice);
      if (largest) yield* digger.isCut(slice.narrow(coarsest.name, largest.values));
    }
    if (cap.value === undefined) return;
    const parts = (yield* finest.parts(slice)).filter(({ sampled }) => sampled !== undefined);
    const counted: { share: number; size: number }[] = [];
    // Without totals the largest parts are the likeliest to be cut, and then tell nothing.
    for (const { values, share } of parts.slice(cap.announced ? 0 : parts.length >> 3).slice(0, GAUGE.parts)) {
      const part = slice.narrow(finest.name, values);
      const cut = yield* digger.isCut(part);
      const size = cap.statedTotal(part.reading) ?? (part.reading && part.reading.rows * (cut ? 2 : 1));
      if (size !== undefined) counted.push({ share, size });
      if (sum(counted, (each) => each.share) >= GAUGE.share) break;
    }
    if (counted.length > 0) slice.expected = sum(counted, ({ size }) => size) / sum(counted, ({ share }) => share);
  }
}
