import { best, sum } from '../collections.js';
import { type Query, queryKey } from '../forms/model.js';
import type { Context } from './context.js';
import type { Dimension, Harvester, Shape } from './dimensions/dimension.js';
import { List } from './dimensions/list.js';
import type { Entry } from './entry.js';
import type { SplitKnowledge } from './knowledge.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';

const { choice } = TUNING;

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
    private readonly context: Context,
  ) {
    this.remembered = new Map(context.known.splits?.map((split) => [queryKey(split.within), split]));
  }

  /** What a query sets, beyond what all do. */
  within(query: Query): Query {
    return Object.fromEntries(Object.entries(query).filter(([name, value]) => this.entry.base[name] !== value));
  }

  recall(slice: Slice): SplitKnowledge | undefined {
    return this.remembered.get(queryKey(this.within(slice.query)));
  }

  candidates(slice: Slice): Candidate[] {
    return this.dimensions.flatMap((dimension) => {
      const shape = slice.splits.some(({ by }) => by === dimension.name) ? undefined : dimension.shape?.(slice);
      return shape ? { dimension, shape } : [];
    });
  }

  /** Whether to split a slice that is not known to be cut: as last time, or because that is cheaper than to meet a cap. */
  isBetterSplit(slice: Slice): boolean {
    const { limits } = this.context;
    const total = limits.statedTotal(slice.results);
    if ((total ?? 0) > limits.unreached && this.hasList(slice)) return true;
    if (slice.results?.pages !== 1) return false;
    if (this.recall(slice)) return total === undefined ? !limits.announced : limits.cap === undefined;
    return total !== undefined && total > limits.longest * choice.longer && this.cheapList(slice) !== undefined;
  }

  /** Whether a list can split the slice. The other dimensions need the cap itself, to size their parts. */
  hasList(slice: Slice): boolean {
    return this.usable(slice).some(({ dimension }) => dimension instanceof List && dimension.field !== undefined);
  }

  /** While no cap is known: the finest list whose parts waste few pages. A split by it spares reading up to the cap. */
  private cheapList(slice: Slice): List | undefined {
    const { limits, settings } = this.context;
    if (limits.likelyCap !== undefined) return undefined;
    const pages = (limits.statedTotal(slice.results) ?? Infinity) / limits.pageSize / (1 + 2 * settings.queryOverhead);
    const most = Math.min(choice.shortList, pages / choice.pagesAnOption);
    const lists = this.usable(slice).flatMap(({ dimension: list, shape }) => {
      const fits = 'shares' in shape && shape.shares.length > 1 && shape.shares.length <= most;
      return list instanceof List && list.field !== undefined && fits
        ? { list, largest: Math.max(...shape.shares) }
        : [];
    });
    return best(lists, ({ largest }) => -largest)?.list;
  }

  *choose(slice: Slice, harvester: Harvester): Task<Dimension | undefined> {
    let preferred = this.recall(slice)?.by;
    const mayChoose = preferred === undefined && (this.usable(slice).length > 1 || slice.results);
    if (mayChoose) preferred = (yield* this.fittingList(slice, harvester))?.name;
    if (preferred === undefined) yield* this.estimateSize(slice, harvester);
    for (const tested = new Set<Dimension>(); ; ) {
      const { dimension } =
        this.usable(slice).find((each) => each.dimension.name === preferred) ?? this.cheapest(slice) ?? {};
      const assumed = !dimension || dimension.name === preferred ? [] : this.assumedBy(dimension, slice);
      const untested = [dimension, ...assumed].find((each) => each && !tested.has(each));
      if (!untested) return dimension;
      tested.add(untested);
      yield* untested.test(slice.sample.length > 0 ? slice : yield* this.entry.sample());
    }
  }

  /** The split with the fewest estimated requests. */
  cheapest(slice: Slice, size = this.sizeOf(slice), without: readonly Dimension[] = []) {
    const all = this.candidates(slice).filter(({ dimension }) => !without.includes(dimension));
    const usable = new Set(this.usable(slice).map(({ dimension }) => dimension));
    const costOf = splitCosts(all, this.context);
    const priced = all.flatMap(({ dimension }, at) =>
      usable.has(dimension) ? { dimension, cost: costOf(size, at) } : [],
    );
    return best(priced, ({ cost }) => -cost);
  }

  /** The cheap list, if its largest part comes whole, so that the others will. If not, that part has shown the cap. */
  private *fittingList(slice: Slice, harvester: Harvester): Task<List | undefined> {
    const list = this.cheapList(slice);
    const [largest] = list ? yield* list.parts(slice) : [];
    const part = list && largest && slice.narrow(list.name, largest.values);
    return part && (!(yield* harvester.isCut(part, true)) || (yield* this.fittingList(part, harvester)))
      ? list
      : undefined;
  }

  /** The lists that `chosen` counts on for its cut parts, though nothing shows yet that they select. */
  private assumedBy(chosen: Dimension, slice: Slice): Dimension[] {
    const assumed = this.candidates(slice)
      .map(({ dimension }) => dimension)
      .filter((list) => list instanceof List && list !== chosen && list.field === undefined)
      .filter(({ name, input }) => !this.context.roles.has(name) && input.dependsOn === undefined);
    const matters = assumed.length > 0 && this.cheapest(slice, undefined, assumed)?.dimension !== chosen;
    return matters ? assumed.sort((a, b) => a.input.options.length - b.input.options.length) : [];
  }

  private sizeOf({ results, expected, atLeast }: Slice): number {
    const { limits } = this.context;
    const capful = limits.likelyCap ?? limits.longest;
    const total = results?.approximate ? results.total : limits.statedTotal(results);
    return Math.max(atLeast, total ?? Math.max(expected ?? capful * choice.guessedCapfuls, results ? capful * 1.2 : 1));
  }

  /** Where the form would not answer a slice's query, only an input that it is waiting for helps. */
  private usable(slice: Slice): Candidate[] {
    const isAwaited = (name: string): boolean =>
      slice.unaskable
        ? name === slice.bound.at(-1)
        : !slice.bound.includes(name) && this.entry.groups.flat().includes(name);
    return this.candidates(slice).filter(({ dimension }) => this.entry.allows(slice) || isAwaited(dimension.name));
  }

  /** Where the choice depends on a size that is not known, counts a few parts and scales up by their shares. */
  private *estimateSize(slice: Slice, harvester: Harvester): Task {
    const { limits } = this.context;
    const { cap } = limits;
    const sized = slice.expected !== undefined || slice.results?.approximate || limits.statedTotal(slice.results);
    if (cap === undefined || sized) return;
    const choices = new Set(choice.capfuls.map((capfuls) => this.cheapest(slice, capfuls * cap)?.dimension));
    const shown = [...choices].filter((each) => each instanceof List).filter(({ field }) => field !== undefined);
    const finest = best(shown, ({ input }) => input.options.length);
    if (!finest || choices.size < 2) return;
    const counted = { share: 0, size: 0 };
    // Without totals the largest part is the likeliest to be cut, and then tells nothing.
    for (const { values, share } of (yield* finest.parts(slice))
      .slice(limits.largestTotal > cap ? 0 : 1)
      .slice(0, choice.counted.parts)) {
      const part = slice.narrow(finest.name, values);
      const cut = yield* harvester.isCut(part);
      counted.size += limits.statedTotal(part.results) ?? (cut ? cap * 1.5 : part.found);
      counted.share += share;
      slice.expected = counted.size / counted.share;
      if (counted.share >= choice.counted.share) return;
    }
  }
}

/** Estimates the requests for a slice of some size whose first split is by the candidate `at`. */
function splitCosts(candidates: readonly Candidate[], context: Context): (size: number, at: number) => number {
  const { limits, settings } = context;
  const cap = limits.likelyCap ?? Infinity;
  const memo = new Map<string, number>();

  function ofSplit(size: number, at: number, used: readonly number[] = []): number {
    const shape = candidates[at]?.shape ?? { shares: [] };
    const after = [...used, at].sort();
    return 'costOf' in shape ? shape.costOf(size) : sum(shape.shares, (share) => ofSlice(size * share, after));
  }

  function ofSlice(size: number, used: readonly number[]): number {
    const risk = 1 / (1 + (cap / size) ** choice.sharpness);
    const whole = context.readingCost(Math.min(size, cap));
    if (risk < 0.01) return whole;
    const key = `${used.join()} ${Math.round(Math.log(size) / Math.log(choice.grain))}`;
    const cost = memo.get(key) ?? (1 - risk) * whole + risk * ofCut(Math.max(size, cap * choice.grain), used);
    memo.set(key, cost);
    return cost;
  }

  function ofCut(size: number, used: readonly number[]): number {
    const left = [...candidates.keys()]
      .filter((at) => !used.includes(at))
      .slice(0, used.length < choice.depth ? choice.breadth : 0);
    const noticing = (limits.announced ? 1 : limits.pagesFor(cap) / 2) + settings.queryOverhead;
    const cost = noticing + Math.min(...left.map((at) => ofSplit(size, at, used)));
    return cost < Infinity ? cost : context.readingCost(cap) + (size - cap) * choice.lostRecord;
  }

  return ofSplit;
}
