import { sum } from '../collections.js';
import type { NoAnswer } from '../extract/answer.js';
import type { Context } from './context.js';
import type { Ending } from './limits.js';
import type { Gap } from './plan.js';
import {
  type Assessment,
  NONE,
  PROVEN,
  type Slice,
  type Split,
  UNBOUNDED,
  type Unseen,
  unchecked,
  unproven,
} from './slice.js';
import { TUNING } from './tuning.js';

const { interval } = TUNING;

export const plus = (parts: readonly Unseen[]): Unseen => ({
  low: sum(parts, ({ low }) => low),
  estimate: sum(parts, ({ estimate }) => estimate),
  high: sum(parts, ({ high }) => high),
});

/** What may be missing where a few probes found nothing. */
export const margin = (found: number, share: number = interval.share): Unseen => ({
  ...NONE,
  high: (found + 1) * share + interval.records,
});

export function combine(assessments: readonly Assessment[]): Assessment {
  return {
    proven: assessments.every(({ proven }) => proven),
    empties: assessments.flatMap(({ empties }) => empties),
    // The slices that are left to keywords share their gaps.
    gaps: [...new Set(assessments.flatMap(({ gaps }) => gaps))],
    unseen: plus(assessments.map(({ unseen }) => unseen)),
    mined: assessments.some(({ mined }) => mined),
  };
}

/** How a slice's own answer ended. `shifted`: it repeated records, and as many others are still missing. */
export function endingOf(slice: Slice, { limits, client }: Context): Ending | NoAnswer['kind'] | 'shifted' | 'unasked' {
  const { results, found } = slice;
  if (!results) return 'unasked';
  if (results.failure) return results.failure.kind;
  const ending = limits.endingOf(results);
  if (ending === 'cut' || ending === 'short') return ending;
  if (found < results.keys.size + results.repeats) return 'shifted';
  if (found < slice.atLeast) return results.rows > 0 && results.rows === limits.longest ? 'cut' : 'short';
  // Other queries have brought what it lacks. It may have a cap of its own, as a blank search often has.
  if (results.rows < slice.atLeast) return 'cut';
  const endsInDoubt = results.endedOnEmptyPage && !results.total && client.reliability.falseEmpties > 0;
  if (endsInDoubt && slice.recount !== 'passed') return 'doubtful';
  return ending === 'doubtful' && slice.recount === 'passed' ? 'whole' : ending;
}

/** How many records a slice still lacks, if its size is sure. */
export function lacking(slice: Slice, { limits }: Context): number {
  const { results } = slice;
  const uncut = results?.repeats && !results.failure && limits.endingOf(results) === 'whole';
  const size = limits.exactTotal(results) ?? (uncut ? results.keys.size + results.repeats : Infinity);
  return Math.max(size, slice.atLeast) - slice.found;
}

/** Whether a slice, or one that holds it, has all of its records. */
export const isDone = (slice: Slice | undefined, context: Context): boolean =>
  slice !== undefined && (lacking(slice, context) === 0 || isDone(slice.parent, context));

/** How many of a split slice's records seem to lie in none of its parts. */
export function leakOf(slice: Slice, context: Context): number {
  const ending = endingOf(slice, context);
  if (ending === 'whole' || ending === 'doubtful') return 0;
  const { gaps, unseen, mined } = assessParts(slice.splits.at(-1), context);
  if (mined) return 0;
  const rows = slice.results ? slice.results.keys.size + slice.results.repeats : 0;
  const size = Math.max(context.limits.statedTotal(slice.results) ?? (ending === 'shifted' ? rows : 0), slice.atLeast);
  if (size >= slice.found) return Math.max(0, size - slice.found - (isSettled(gaps) ? 0 : unseen.high));
  return isSettled(gaps) ? extrapolate(slice).estimate : 0;
}

/** Whether a slice's parts add up to its total, and nothing else is wrong with them. */
export function addsUp(slice: Slice, context: Context): boolean {
  const { limits } = context;
  if (limits.statedTotal(slice.results) !== slice.found || slice.atLeast > slice.found) return false;
  const assessed = slice.splits.map((split) => ({ split, ...assessParts(split, context) }));
  // A rounded total can be reached while a part still lacks a record.
  if (assessed.some(({ split, unseen }) => !split.assess && unseen.low > 0)) return false;
  // Parts of equal round size each look like a cap, but not once they add up to a larger total.
  const isCounted = ({ found, results }: Slice): boolean =>
    found < slice.found && (limits.statedTotal(results) ?? 0) === found && !results?.failure;
  return assessed.some(({ split, gaps }) => isSettled(gaps) || (!split.assess && split.parts.every(isCounted)));
}

/**
 * Judges a slice. It is proven by an answer of its own that was not cut, by a total that its records reach, or by a
 * split that cannot leave a record out and whose parts are all proven.
 */
export function assess(slice: Slice, context: Context): Assessment {
  const { limits } = context;
  const { results, found, query } = slice;
  const ending = endingOf(slice, context);
  if (ending === 'whole' && slice.splits.length > 0 && found > (results?.rows ?? 0))
    return unproven(UNBOUNDED, [
      unchecked('narrower searches returned records that its own whole answer lacks', query),
    ]);
  if (ending === 'whole') return results?.empty && found === 0 ? { ...PROVEN, empties: [slice] } : PROVEN;
  if (ending === 'doubtful') return assessAnswer(slice, context);
  if (lacking(slice, context) === 0) return PROVEN;
  if (addsUp(slice, context)) {
    if (limits.trustedTotal(results) !== undefined || slice.recount === 'passed') return PROVEN;
    return unproven(margin(found), [unchecked(`its total of ${found} may be rounded, or stop at a limit`, query)]);
  }
  const bySplit = slice.splits.map((split) => assessSplit(slice, split, context));
  const assessment = bySplit.find(({ proven }) => proven) ?? bySplit.at(-1) ?? assessAnswer(slice, context);
  const total = limits.statedTotal(results) ?? -1;
  if (assessment.proven || limits.mayStopAtCap(total) || total < Math.max(found, slice.atLeast)) return assessment;
  const missing = total - found;
  const rounding = limits.isPrecise(total) ? 0 : total * interval.share;
  return {
    ...assessment,
    unseen: { low: Math.max(0, missing - rounding), estimate: missing, high: missing + rounding },
  };
}

/** Whether nothing is known to be missing from parts with these gaps. */
export const isSettled = (gaps: readonly Gap[]): boolean => gaps.every(({ outcome }) => outcome === 'unchecked');

const assessParts = (split: Split | undefined, context: Context): Assessment =>
  split?.assess?.() ?? combine((split?.parts ?? []).map((part) => assess(part, context)));

function assessSplit(slice: Slice, split: Split, context: Context): Assessment {
  const { query, found, results } = slice;
  const parts = assessParts(split, context);
  if (split.assess) return parts;
  const total = context.limits.statedTotal(results);
  const estimated = results?.approximate ? (results.total ?? 0) / TUNING.limits.estimateSlack : 0;
  const settled = isSettled(parts.gaps) && !parts.mined;
  const shortfall = Math.max(total ?? estimated, slice.atLeast) - found - (settled ? 0 : parts.unseen.high);
  const leaks = shortfall > 0 || (settled && slice.unmatched.size > 0);
  // Where a record can be in several parts, what they lack does not add up.
  const byParts = sum(split.parts, (part) => part.found);
  const addUp = split.exhaustive && byParts <= found * interval.overlap;
  // What a part lacks may have come by another query.
  const inParts = { ...parts.unseen, low: addUp ? Math.max(0, parts.unseen.low - Math.max(0, found - byParts)) : 0 };
  if (split.exhaustive && !leaks) return { ...parts, unseen: inParts };

  const label = context.labelOf(split.by);
  const hidden = total === undefined || shortfall <= 0 ? null : shortfall;
  const gap: Gap = leaks
    ? { query, outcome: 'cut', reason: `some records have a value that ${label} does not offer`, hidden }
    : { query, outcome: 'unchecked', reason: `no total shows that ${label} reaches every record`, hidden };
  const unseen = plus([
    inParts,
    parts.mined ? NONE : split.sorts ? UNBOUNDED : extrapolate(slice),
    { ...NONE, high: Math.max(0, shortfall) },
  ]);
  const gaps = leaks || parts.gaps.length === 0 ? [...parts.gaps, gap] : parts.gaps;
  return { ...parts, proven: false, gaps, unseen: results?.approximate ? fromEstimate(slice) : unseen };
}

function assessAnswer(slice: Slice, context: Context): Assessment {
  const { query, results, found } = slice;
  const ending = endingOf(slice, context);
  const reasons: Partial<Record<typeof ending, string>> = {
    unasked: 'the form wants an input whose values cannot be listed',
    doubtful: `it ended at ${found} records, which may be a limit`,
    shifted: 'its order shifted between pages',
    short: 'it ended before its total',
  };
  const reason = results?.failure?.reason ?? reasons[ending] ?? 'it is over the cap, and no input narrows it further';
  const size = Math.max(context.limits.statedTotal(results) ?? 0, slice.atLeast);
  const outcome = results?.failure?.kind ?? (slice.recount === 'sampled' ? 'unchecked' : 'cut');
  const gaps: Gap[] = [{ query, outcome, reason, hidden: size > found ? size - found : null }];
  if (ending === 'doubtful' && slice.recount === 'sampled') return unproven(margin(found), gaps);
  if (results && ending === 'shifted' && context.limits.endingOf(results) === 'whole') {
    const skipped = results.keys.size + results.repeats - found;
    return unproven({ low: 0, estimate: skipped, high: skipped }, gaps);
  }
  return unproven(results?.approximate ? fromEstimate(slice) : UNBOUNDED, gaps);
}

/** The records of its own answer that no part returned stand for those that were never seen. */
function extrapolate({ found, direct, parent, unmatched: { size } }: Slice): Unseen {
  if (direct === 0) return margin(found, parent ? interval.unasked : interval.share);
  const outside = (missed: number): number => (missed < direct ? (found * missed) / (direct - missed) : Infinity);
  const estimate = Math.min(found, outside(size));
  // The upper bound of a Poisson count.
  const high = outside(size + 3 + 2 * Math.sqrt(size));
  return { low: 0, estimate, high: Math.max(estimate, high) + interval.records };
}

function fromEstimate({ results, found }: Slice): Unseen {
  const total = results?.total ?? 0;
  const missing = (factor: number): number => Math.max(0, total * factor - found);
  const high = Math.max(margin(found).high, missing(interval.estimateError));
  // "1000+" says nothing of how many more.
  return { low: missing(1 / interval.estimateError), estimate: missing(1), high: total === found ? Infinity : high };
}
