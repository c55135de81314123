import { sum } from '../collections.js';
import type { Query } from '../forms/model.js';
import { endsInPlace } from './alphabetical.js';
import type { Context } from './context.js';
import { Box } from './dimensions/box.js';
import type { Dimension, Part } from './dimensions/dimension.js';
import { List } from './dimensions/list.js';
import { SortOrder } from './dimensions/sort-order.js';
import { KeySet } from './keys.js';
import type { Results } from './results.js';
import type { Counted, Slice, Split } from './slice.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';

/** How a check came out: there are `more` records, or how strongly it shows that there are not. */
const STRENGTH = { more: 0, unfinished: 0, weak: 1, strong: 2 };
type Finding = keyof typeof STRENGTH;

/**
 * Tests a count that may be a silent cap, or a total that may stop at one or be rounded, by reading the slice in
 * another way. A count that nobody would choose as a limit gets only a few requests.
 */
export function* recount(
  slice: Slice,
  isDoubtful: () => boolean,
  dimensions: readonly Dimension[],
  context: Context,
): Task {
  const { limits } = context;
  const { results, found } = slice;
  if (!results || !isDoubtful()) return;
  const size = Math.max(found, results.rows);
  const suspect =
    slice.splits.length > 0 ||
    results.endedOnEmptyPage ||
    limits.looksLikeCap(size) ||
    limits.mayBeCutUnevenly(results) ||
    !limits.isPrecise(results.total ?? 1);
  const check = new Check(
    slice,
    results,
    context,
    suspect || limits.isUneven ? context.allowance : TUNING.recount.glance,
  );
  // Parts that add up to the total have counted it once. A rounded one may be reached by chance where a part falls
  // short of its own, or where other answers make up for what the parts lack.
  const hasCounted = ({ parts }: Split): boolean =>
    parts.every((part) => part.found >= (limits.statedTotal(part.results) ?? 0)) &&
    sum(parts, (part) => part.found) >= found;
  let strength = Number(limits.endingOf(results) === 'cut' && slice.splits.some(hasCounted));
  let byList = slice.splits.some(({ by }) => context.inputNamed(by)?.kind === 'list');
  const noteCap = (): void => {
    [limits.cap, slice.atLeast] = [results.ended ? results.rows : (limits.cap ?? found), found + 1];
    // A split must return these too, or it leaves records out.
    check.answers.forEach((answer) => slice.addDirect(answer));
  };
  if (found > results.rows && limits.endingOf(results) === 'doubtful') {
    noteCap();
    return;
  }
  for (const { dimension, run } of check.ways(dimensions)) {
    if (strength >= STRENGTH.strong || check.budget <= 0 || !isDoubtful()) break;
    const finding = yield* run();
    if (finding === 'more') {
      noteCap();
      return;
    }
    strength += STRENGTH[finding];
    byList ||= finding === 'weak' && dimension instanceof List;
  }
  const passed = strength >= STRENGTH.strong || (strength > 0 && byList);
  if (passed || !suspect) slice.recount = 'passed';
  else if (check.sampled > 0 || strength > 0) slice.recount = 'sampled';
  else slice.recount = isRoundByChance(slice, results, size, context) ? 'passed' : 'impossible';
  if (passed) context.evidence.add('counts that could have been limits held when read another way');
}

/**
 * Whether a part's round total may be believed though it cannot be tested. One of many parts must be the largest, and
 * its total is 160 by chance far more often than a site stops counting at 160.
 */
function isRoundByChance({ parent, splits }: Slice, results: Results, size: number, { limits }: Context): boolean {
  const endsAtTotal = limits.statedTotal(results) === results.rows && !results.endedOnEmptyPage;
  return parent !== undefined && splits.length === 0 && endsAtTotal && !limits.isUsualCap(size);
}

/** The ways to read one slice again, within a budget of requests. */
class Check {
  /** Records that came again. */
  sampled = 0;
  readonly answers: Results[] = [];
  private readonly pages: number;
  private readonly counts: boolean;

  constructor(
    private readonly slice: Slice,
    private readonly own: Results,
    private readonly context: Context,
    public budget: number,
  ) {
    this.pages = Math.ceil(slice.found / context.limits.pageSize);
    this.counts = context.limits.statedTotal(own) !== undefined;
  }

  /** The cheapest first. Those that cannot be finished within the budget come last, and only take a sample. */
  *ways(dimensions: readonly Dimension[]): Generator<{ dimension?: Dimension; run: () => Task<Finding> }> {
    const { slice, own, pages } = this;
    const ways = dimensions.flatMap((dimension) => {
      if (dimension instanceof SortOrder)
        return dimension
          .others(slice)
          .slice(-2)
          .map((values) => ({ dimension, cost: pages, run: () => this.reorder(values) }));
      if (dimension instanceof List && !dimension.isOpenIn(slice) && !dimension.spansValues(slice)) return [];
      if (!dimension.parts || (!dimension.shape?.(slice) && !(dimension instanceof Box))) return [];
      const parts = own.counts?.[dimension.name] ? 0 : dimension.input.options.length || TUNING.recount.ofRange;
      const whole = {
        dimension,
        cost: dimension instanceof Box ? Infinity : pages + parts,
        run: () => this.byParts(dimension, false),
      };
      const isUnused = slice.splits.every(({ by }) => by !== dimension.name);
      if (dimension instanceof Box || !this.counts) return isUnused ? [whole] : [];
      const byTotals = { dimension, cost: parts, run: () => this.byParts(dimension, true) };
      return isUnused ? [byTotals, whole] : dimension instanceof List ? [] : [byTotals];
    });
    const ownAnswer = own.ended ? [] : [{ dimension: undefined, cost: pages, run: () => this.reorder({}) }];
    for (const way of [...ways, ...ownAnswer].sort((a, b) => a.cost - b.cost || 0)) {
      if (way.cost <= this.budget) yield way;
      else if (this.sampled === 0 && slice.splits.length === 0 && !(way.dimension instanceof SortOrder)) {
        this.budget = Math.min(this.budget, TUNING.recount.sample);
        yield way;
      }
    }
  }

  /** In another order, records that lay beyond a cap come before it. */
  private *reorder(values: Query): Task<Finding> {
    const { own, slice } = this;
    const [last, secondLast] = own.ended ? own.lastPage.toReversed() : [];
    const mirrors = ({ firstPage }: Results): boolean =>
      last !== undefined && firstPage[0] === last && firstPage[1] === secondLast;
    const isSettled = (read: Results): boolean => mirrors(read) || (read !== own && read.isLike(own));
    const begun = yield* this.read(values, () => true);
    if (!begun.exceeds(slice.records) && !isSettled(begun) && (yield* endsInPlace(begun, own, this.context)))
      return 'strong';
    const answer = yield* this.read(values, isSettled);
    if (answer.exceeds(slice.records)) return 'more';
    const endsAlike = answer !== own && own.ended && answer.lastPage.at(-1) === last;
    return mirrors(answer) || (answer.keys.size === slice.found && !endsAlike) ? 'strong' : 'unfinished';
  }

  private *byParts(dimension: Dimension, byTotals: boolean): Task<Finding> {
    const { slice, context } = this;
    const { limits, client } = context;
    const shown = dimension instanceof List && dimension.field !== undefined;
    if (!shown) yield* dimension.test(slice);
    const parts =
      dimension.parts && (dimension instanceof Box || dimension.shape?.(slice)) ? yield* dimension.parts(slice) : [];
    const returned = new KeySet();
    const answers: Results[] = [];
    const sizes: Counted[] = [];
    for (const { values, count, unaskable } of this.inOrder(parts)) {
      if (unaskable || this.budget <= 0) return 'unfinished';
      const answer =
        byTotals && count !== undefined
          ? undefined
          : yield* this.read(values, (read) => byTotals && limits.statedTotal(read) !== undefined);
      if (answer?.exceeds(slice.records)) return 'more';
      if (answer?.failure) return 'unfinished';
      for (const key of answer?.keys.keys() ?? []) returned.add(key);
      const size = answer ? (answer.ended ? answer.rows : limits.trustedTotal(answer)) : count;
      sizes.push({ query: { ...slice.query, ...values }, size: size ?? Number.NaN });
      if (answer) answers.push(answer);
      if (!answer?.isLike(this.own)) this.sampled += answer?.rows ?? 1;
      if (slice.splits.length > 0 && limits.trustedTotal(this.own) !== undefined) return 'strong';
    }
    // A part that returns as much as the whole may be cut in the same way.
    if (dimension instanceof Box || answers.some(({ total, rows }) => (total ?? rows) >= slice.found))
      return 'unfinished';
    const total = sum(sizes, ({ size }) => size);
    yield* client.confirm(answers);
    if (answers.some((answer) => answer.exceeds(slice.records))) return 'more';
    const isList = dimension instanceof List;
    if (total === slice.found) slice.counted = sizes;
    if (returned.size === slice.found && answers.every(({ ended }) => ended)) return isList ? 'strong' : 'weak';
    const tallied = isList && dimension.showsOneValueEach();
    if (total > slice.found && byTotals && (tallied || !shown)) return 'more';
    if (total !== slice.found || slice.splits.some(({ by }) => by === dimension.name)) return 'unfinished';
    return tallied ? 'strong' : 'weak';
  }

  /** A record beyond the cap shows soonest in a part whose known records do not fill a page. */
  private inOrder(parts: readonly Part[]): Part[] {
    const { slice, context } = this;
    const size = ({ share }: Part): number => share * slice.found;
    const distance = (part: Part): number => Math.abs(size(part) - context.limits.pageSize / 2);
    return slice.splits.length > 0 ? [...parts] : parts.toSorted((a, b) => distance(a) - distance(b));
  }

  private *read(values: Query, enough: (results: Results) => boolean): Task<Results> {
    const answer = yield* this.context.client.read({ ...this.slice.query, ...values }, (read, page) => {
      if (page) this.budget--;
      return this.budget <= 0 || read.lastPage.some((key) => !this.slice.records.has(key)) || enough(read);
    });
    this.answers.push(answer);
    return answer;
  }
}
