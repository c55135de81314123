import { queryKey } from '../forms/model.js';
import { best, sum } from '../collections.js';
import { splitCosts } from './cost.js';
import type { Digger, Dimension, Shape } from './dimension.js';
import type { Entry } from './entry.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import type { SplitKnowledge } from './knowledge.js';
import type { List } from './list.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';

/** A cut slice of which nothing else is known is taken to hold so many capfuls. */
const GUESSED_CAPFULS = 5;
/** The share of a slice that is counted to estimate its size, and the most parts that are read for it. */
const GAUGE = { share: 0.1, parts: 3 };
/** Before the cap is known, a list may split a slice that has so many pages for each option. Each wastes half a page. */
const PAGES_AN_OPTION = { shortList: 5, longList: 15 };
const SHORT_LIST = 10;

interface Candidate {
  readonly dimension: Dimension;
  readonly shape: Shape;
}

/** Chooses the input by which a slice is split: as last time, or else the one with the lowest estimated cost. */
export class Chooser {
  private readonly remembered: Map<string, SplitKnowledge>;

  constructor(
    private readonly inputs: Inputs,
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
    return this.inputs.dimensions.flatMap((dimension) => {
      const shape = slice.splits.some(({ by }) => by === dimension.name) ? undefined : dimension.shape(slice);
      return shape ? { dimension, shape } : [];
    });
  }

  /**
   * While no cap is known: the finest list whose parts waste few pages. If its largest part comes whole, so will the
   * others, side by side. If not, that part shows the cap for the price at which the whole would have.
   */
  venture(slice: Slice): List | undefined {
    const { cap, settings } = this.inquiry;
    const total = cap.statedTotal(slice.reading);
    const pages = total === undefined ? undefined : total / cap.pageSize / (1 + 2 * settings.queryOverhead);
    const most = Math.max(
      Math.min(SHORT_LIST, (pages ?? Infinity) / PAGES_AN_OPTION.shortList),
      (pages ?? 0) / PAGES_AN_OPTION.longList,
    );
    const lists = this.usable(slice).flatMap(({ dimension, shape }) => {
      const list = this.inputs.lists.find((each) => each === dimension);
      const fits = 'shares' in shape && shape.shares.length > 1 && shape.shares.length <= most;
      return list?.field !== undefined && fits ? { list, largest: Math.max(...shape.shares) } : [];
    });
    return cap.value === undefined ? best(lists, ({ largest }) => -largest)?.list : undefined;
  }

  *choose(slice: Slice, digger: Digger): Task<Dimension | undefined> {
    let preferred = this.recall(slice)?.by;
    if (preferred === undefined && (this.usable(slice).length > 1 || slice.reading)) {
      const ventured = this.venture(slice);
      const [largest] = ventured ? yield* ventured.parts(slice) : [];
      if (ventured && largest && !(yield* digger.isCut(slice.narrow(ventured.name, largest.values))))
        preferred = ventured.name;
      else yield* this.gauge(slice, digger);
    }
    const tested = new Set<Dimension>();
    for (;;) {
      const chosen = this.usable(slice).find(({ dimension }) => dimension.name === preferred) ?? this.cheapest(slice);
      if (!chosen) return undefined;
      const { dimension } = chosen;
      const assumed = dimension.name === preferred ? [] : this.assumedBy(dimension, slice);
      const untested = [dimension, ...assumed].find((each) => !tested.has(each));
      if (!untested) return dimension;
      tested.add(untested);
      yield* untested.test(slice.sample.length > 0 ? slice : yield* this.entry.sample());
    }
  }

  /** The lists that `chosen` counts on for its cut parts, though nothing shows yet that they select. */
  private assumedBy(chosen: Dimension, slice: Slice): List[] {
    const { roles } = this.inquiry;
    const assumed = this.inputs.lists.filter(
      (list) =>
        list !== chosen &&
        !roles.has(list.name) &&
        list.field === undefined &&
        list.input.dependsOn === undefined &&
        list.shape(slice),
    );
    const matters = assumed.length > 0 && this.cheapest(slice, undefined, assumed)?.dimension !== chosen;
    return matters ? assumed.sort((a, b) => a.input.options.length - b.input.options.length) : [];
  }

  /** The split with the fewest estimated requests. */
  cheapest(
    slice: Slice,
    size = this.sizeOf(slice),
    without: readonly Dimension[] = [],
  ): { dimension: Dimension; cost: number } | undefined {
    const all = this.candidates(slice).filter(({ dimension }) => !without.includes(dimension));
    const usable = new Set(this.usable(slice).map(({ dimension }) => dimension));
    const costs = splitCosts(
      size,
      all.map(({ shape }) => shape),
      this.inquiry,
    );
    const priced = all.map(({ dimension }, i) => ({ dimension, cost: costs[i] ?? Infinity }));
    return best(
      priced.filter(({ dimension }) => usable.has(dimension)),
      ({ cost }) => -cost,
    );
  }

  private sizeOf({ reading, expected }: Slice): number {
    const { cap } = this.inquiry;
    const capful = cap.value ?? cap.longest;
    const total = reading?.approximate ? reading.total : cap.statedTotal(reading);
    return total ?? Math.max(expected ?? capful * GUESSED_CAPFULS, reading ? capful * 1.2 : 1);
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

  /** Where the choice depends on a size that is not known, counts a few parts and scales up by their shares. */
  private *gauge(slice: Slice, digger: Digger): Task {
    const { cap } = this.inquiry;
    const capful = cap.value;
    const sized =
      slice.expected !== undefined || slice.reading?.approximate || cap.statedTotal(slice.reading) !== undefined;
    if (capful === undefined || sized) return;
    const choices = [1.5, 3, 6, 12, 50].map((capfuls) => this.cheapest(slice, capfuls * capful)?.dimension);
    const shown = this.inputs.lists.filter((list) => list.field !== undefined && choices.includes(list));
    const finest = best(shown, ({ input }) => input.options.length);
    if (!finest || new Set(choices).size < 2) return;
    const parts = yield* finest.parts(slice);
    const counted: { share: number; size: number }[] = [];
    // Without totals the largest part is the likeliest to be cut, and then tells nothing.
    for (const { values, share } of parts.slice(cap.counts ? 0 : 1).slice(0, GAUGE.parts)) {
      const part = slice.narrow(finest.name, values);
      const cut = yield* digger.isCut(part);
      counted.push({ share, size: cap.statedTotal(part.reading) ?? (cut ? capful * 1.5 : (part.reading?.rows ?? 0)) });
      if (sum(counted, (each) => each.share) >= GAUGE.share) break;
    }
    if (counted.length > 0) slice.expected = sum(counted, ({ size }) => size) / sum(counted, ({ share }) => share);
  }
}
