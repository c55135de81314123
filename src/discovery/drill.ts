import { sum } from '../collections.js';
import type { Chooser } from './choice.js';
import type { Context } from './context.js';
import { isWorthProbing, probeDepth } from './depth.js';
import { Box } from './dimensions/box.js';
import { type Dimension, type Harvester, otherValues } from './dimensions/dimension.js';
import { List } from './dimensions/list.js';
import type { Entry } from './entry.js';
import { sortingsOf } from './fields.js';
import { recount } from './recount.js';
import type { Results } from './results.js';
import type { Counted, Slice, Split } from './slice.js';
import { Lock, type Task } from './tasks.js';
import { TUNING } from './tuning.js';
import { addsUp, assess, endingOf, isDone, lacking, leakOf } from './verdict.js';

const { surelyCut, secondTry, keywordShare, rereads } = TUNING.drill;

/** Grows templates one input at a time, and only under answers that were cut. */
export class Drill implements Harvester {
  private readonly recounts = new Lock();

  constructor(
    readonly dimensions: readonly Dimension[],
    private readonly entry: Entry,
    private readonly chooser: Chooser,
    private readonly context: Context,
  ) {}

  *isCut(slice: Slice, mayLeave = false): Task<boolean> {
    const { context } = this;
    const { client, limits } = context;
    if (!this.entry.allows(slice)) return false;
    const isEnough = (read: Results): boolean => {
      slice.results = read;
      return limits.showsCut(read) || (mayLeave && this.chooser.isBetterSplit(slice));
    };
    const wantsProbe = (read: Results): boolean =>
      mayLeave && isWorthProbing(read, context) && this.chooser.hasList(slice);
    // Under a total, a part that was answered with another's records shows as a shortfall.
    const isUncounted = slice.parent !== undefined && limits.statedTotal(slice.parent.results) === undefined;
    const isDoubted = ({ mayBeStale = false }: Results): boolean => mayBeStale && isUncounted;
    const begun = yield* client.read(slice.query, (read) => isDoubted(read) || isEnough(read) || wantsProbe(read));
    if (isDoubted(begun)) yield* client.renew(begun);
    slice.results = yield* client.read(slice.query, (read) => isEnough(read) || wantsProbe(read));
    if (wantsProbe(slice.results) && !isEnough(slice.results)) yield* probeDepth(slice.results, context);
    yield* client.read(slice.query, isEnough);
    // Counts beside the options of a list that is open show how many records there are at least.
    for (const [name, counts] of Object.entries(slice.results.counts ?? {})) {
      const isOpen = this.lists.some((list) => list.name === name && list.isOpenIn(slice));
      if (isOpen) slice.atLeast = Math.max(slice.atLeast, ...Object.values(counts));
    }
    yield* this.checkCount(slice);
    return endingOf(slice, context) === 'cut';
  }

  *cover(slice: Slice): Task {
    if (this.isSurelyCut(slice)) yield* this.divide(slice);
    if (slice.splits.length === 0) {
      yield* this.isCut(slice, true);
      slice.addResults();
      if (this.needsParts(slice)) yield* this.divide(slice);
    }
    const { atLeast } = slice;
    yield* this.checkCount(slice);
    if (slice.atLeast > atLeast) yield* this.divide(slice);
    if (!slice.parent || !slice.results || this.isSample(slice)) return;
    // The samples of finished slices would add up to much of a large harvest's memory.
    if (slice.splits.length === 0 || assess(slice, this.context).proven) slice.results.sample = [];
  }

  /** Splits a slice by a given dimension, or else by the cheapest, and by a second if that leaves records out. */
  *divide(slice: Slice, given?: Dimension): Task {
    const { context, entry } = this;
    const { limits, client } = context;
    slice.addResults();
    do {
      const dimension = client.halted ? undefined : (given ?? (yield* this.chooser.choose(slice, this)));
      if (!dimension) break;
      const { name } = dimension;
      const { by, at } = this.chooser.recall(slice) ?? {};
      const exhaustive = !entry.allows(slice) && entry.requires(name) && dimension instanceof List;
      const split: Split = { by: name, parts: [], exhaustive, at: by === name ? at : undefined };
      slice.splits.push(split);
      yield* dimension.split(slice, split, this);
      if (context.setAside.has(name)) slice.splits.pop();
      const { field = '' } = context.roles.get(name) ?? {};
      split.sorts = sortingsOf(slice.sample, context.form.language, field).some(({ dated }) => !dated);
      yield* this.retryEmpties(slice, split);
      if (slice.results && slice.splits.length === 1) limits.noteSize(slice.results, slice.found);
      if (!entry.allows(slice) && !exhaustive && dimension instanceof List) yield* this.crossCheck(slice, split);
    } while (!given && (yield* this.needsAnotherSplit(slice)));
    const leak = leakOf(slice, context);
    if (slice.splits.length === 0 || leak > 0)
      yield* this.lastResorts(slice, slice.splits.length === 0 || leak >= slice.found * keywordShare);
  }

  /** Asks again for slices that came empty, and covers those that then have records. */
  *confirmEmpties(slices: readonly Slice[], most?: number): Task {
    const empties = slices.filter(({ results }) => results?.empty);
    yield* this.context.client.confirm(
      empties.flatMap(({ results }) => results ?? []),
      most,
    );
    for (const slice of empties) if (slice.results?.rows) yield* this.cover(slice);
  }

  private get lists(): List[] {
    return this.dimensions.filter((each) => each instanceof List);
  }

  private isSample({ results }: Slice): boolean {
    return results === this.context.client.resultsOf({ ...this.entry.base, ...this.entry.opening });
  }

  /** Tests a count that may be a silent cap or a rounding. If it is a cap after all, the slice is then cut. */
  private *checkCount(slice: Slice): Task {
    const { context } = this;
    const { limits } = context;
    const isDoubtful = (): boolean =>
      endingOf(slice, context) === 'doubtful' ||
      (slice.splits.length > 0 && !assess(slice, context).proven && addsUp(slice, context));
    if (slice.recount || !isDoubtful()) return;
    // A longer answer from another slice would settle it for nothing.
    yield { until: () => slice.splits.length > 0 || limits.suspected || !isDoubtful(), orIdle: true };
    yield* this.recounts.hold(recount(slice, isDoubtful, this.dimensions, context));
  }

  /** Where a cut shows only at an answer's end, a slice that is expected to be far over the cap is split unasked. */
  private isSurelyCut(slice: Slice): boolean {
    const { limits, client } = this.context;
    const isLarge = !limits.announced && (slice.expected ?? 0) > (limits.cap ?? Infinity) * surelyCut;
    return isLarge && !client.resultsOf(slice.query)?.ended && this.chooser.candidates(slice).length > 0;
  }

  private needsParts(slice: Slice): boolean {
    const { context } = this;
    const { results, parent } = slice;
    const ending = endingOf(slice, context);
    if (isDone(parent, context)) return false;
    // Some sites refuse a query that matches too much. Parts that are refused in turn show that it is not that.
    if (ending === 'refused') return !parent?.results?.failure && context.limits.cap !== undefined;
    if (!results || (ending !== 'short' && ending !== 'shifted')) return ending === 'cut' || ending === 'unasked';
    // Where narrowing has brought nothing, the site repeats or miscounts records and does not skip them.
    const inVain =
      parent?.results?.ended && !context.limits.showsCut(parent.results) && parent.found === parent.results.keys.size;
    return (
      !inVain &&
      this.isWorthRereading(
        Math.max(results.repeats, (results.total ?? 0) - slice.found, slice.atLeast - slice.found),
        slice,
      )
    );
  }

  private isWorthRereading(missing: number, { found }: Slice): boolean {
    return (
      missing > 0 && (missing >= found * secondTry.share || found <= secondTry.pages * this.context.limits.pageSize)
    );
  }

  /** Records that one input does not offer may be reached by another, or by an answer that proves not to be cut. */
  private *needsAnotherSplit(slice: Slice): Task<boolean> {
    const { context } = this;
    if (slice.splits.length === 0) return true;
    if (slice.splits.length > 1 || isDone(slice, context) || !this.isWorthRereading(leakOf(slice, context), slice))
      return false;
    if (!slice.results || slice.results.ended || context.limits.cap !== undefined) return true;
    const cut = yield* this.isCut(slice);
    slice.addResults();
    return cut;
  }

  /** Empty parts that no total accounts for: the likeliest to have records first, and all if the site is unreliable. */
  private *retryEmpties(slice: Slice, { parts, exhaustive }: Split): Task {
    const { client, limits } = this.context;
    const total = limits.statedTotal(slice.results);
    if (total === slice.found || isDone(slice, this.context)) return;
    const { likeliest, expected } = TUNING.empties;
    const empties = parts.filter(({ results }) => results?.empty);
    const likely = empties.filter(({ share }) => exhaustive || total !== undefined || share * slice.found >= expected);
    yield* this.confirmEmpties(likely.slice(0, likeliest), 1);
    if (client.reliability.falseEmpties > 0)
      yield* this.confirmEmpties(empties, exhaustive || total !== undefined ? Infinity : 2);
  }

  /**
   * Where any one list opens the form, there is no total for the whole, and a record that one list does not offer may
   * be found by another. So the totals of the shortest other list must agree.
   */
  private *crossCheck(slice: Slice, split: Split): Task {
    const { client, limits } = this.context;
    const [other] = this.lists
      .filter(
        (list) =>
          list.name !== slice.splits[0]?.by && list.shape(slice) && this.entry.allows(slice.narrow(list.name, {})),
      )
      .sort((a, b) => a.input.options.length - b.input.options.length);
    if (!other || limits.largestTotal === 0) return;
    const sizes: Counted[] = [];
    for (const { values } of yield* other.parts(slice)) {
      const answer = yield* client.peek({ ...slice.query, ...values });
      yield* client.confirm([answer]);
      slice.addDirect(answer);
      sizes.push({ query: answer.query, size: answer.empty ? 0 : (limits.trustedTotal(answer) ?? Number.NaN) });
    }
    const counted = sum(sizes, ({ size }) => size || 0);
    split.exhaustive = sum(sizes, ({ size }) => size) === slice.found;
    if (split.exhaustive) slice.counted = sizes;
    if (slice.splits.length === 1) slice.atLeast = other.showsOneValueEach() ? counted : slice.atLeast;
  }

  /** The last ways to see more of a slice: the rest of its own answer, other orders, and keywords. */
  private *lastResorts(slice: Slice, mayMine: boolean): Task {
    const { context, entry } = this;
    const { client } = context;
    const { results } = slice;
    if (results?.failure) return;
    if (results) {
      const isEnough = ({ lastPage } = results): boolean =>
        lacking(slice, context) === lastPage.filter((key) => !slice.records.has(key)).length;
      slice.addDirect(yield* client.read(slice.query, isEnough));
    }
    // An order that is drawn anew for every request passes over other records each time.
    for (let pass = 0, idle = 0; pass < rereads && idle < 2 && results?.repeats && !isDone(slice, context); pass++) {
      const before = slice.found;
      if (context.limits.endingOf(results) === 'cut') break;
      slice.addDirect(yield* client.reread(slice.query, () => false));
      idle = slice.found > before ? 0 : idle + 1;
      if (endingOf(slice, context) !== 'shifted') return;
    }
    const mines = mayMine && !['short', 'shifted', 'whole', 'doubtful'].includes(endingOf(slice, context));
    const rank = (each: Dimension): number => (each instanceof Box ? 2 - Number(each.seeds.length > 0) : 0);
    for (const dimension of this.dimensions.toSorted((a, b) => rank(a) - rank(b))) {
      const usable = !(dimension instanceof Box) || (mines && entry.allows(slice.narrow(dimension.name, {})));
      if (!dimension.lastResort || !usable || isDone(slice, context) || client.halted) continue;
      if (yield* dimension.lastResort(slice, slice.sample.length > 0 ? slice : yield* entry.sample())) return;
    }
    // Another tick may match records outside the slice, so they do not count towards its total.
    const ticks = results ? context.ticks.filter(({ name }) => context.roleOf(name) === 'selects') : [];
    for (const values of ticks.flatMap((tick) => otherValues(tick, slice.query)))
      if (!isDone(slice, context)) yield* client.read({ ...slice.query, ...values });
  }
}
