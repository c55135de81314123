import type { NoAnswer } from '../extract/answer.js';
import { sum } from '../collections.js';
import { type Cap, type Ending, ESTIMATE_SLACK } from './cap.js';
import type { Coverage, Gap } from './plan.js';
import type { Slice, Split } from './slice.js';

/** The records of a slice that have not been found. `high` is infinite where nothing bounds them. */
export interface Unseen {
  readonly low: number;
  readonly estimate: number;
  readonly high: number;
}

export interface Assessment {
  /** Whether it is shown that no record is missing. Without that and without gaps, nothing says that one is. */
  readonly proven: boolean;
  readonly gaps: readonly Gap[];
  readonly unseen: Unseen;
}

export const NONE: Unseen = { low: 0, estimate: 0, high: 0 };
const UNBOUNDED: Unseen = { low: 0, estimate: 0, high: Infinity };
const PROVEN: Assessment = { proven: true, gaps: [], unseen: NONE };
/** What may be missing, as a share, where a few probes found nothing. */
export const PROBED_SHARE = 0.05;
/** Parts overlap if their records add up to so many times the slice's. */
const OVERLAP = 1.02;
/** How far a total that is called an estimate may be off. */
const ESTIMATE_ERROR = 1.25;

export const plus = (parts: readonly Unseen[]): Unseen => ({
  low: sum(parts, ({ low }) => low),
  estimate: sum(parts, ({ estimate }) => estimate),
  high: sum(parts, ({ high }) => high),
});

/** How a slice's own answer ended. */
export function endingOf({ reading, doubt }: Slice, cap: Cap): Ending | NoAnswer['kind'] | 'unasked' {
  if (!reading) return 'unasked';
  if (reading.failure) return reading.failure.kind;
  // A site may name its count and show nothing until the query is narrower.
  if (reading.rows === 0 && (reading.cutNotice || reading.total)) return 'cut';
  const ending = cap.endingOf(reading);
  if (ending !== 'doubtful' || doubt !== 'cleared') return ending;
  return reading.repeats > 0 ? 'short' : 'whole';
}

/** How many of a split slice's records seem to lie in none of its parts. */
export function leakOf(slice: Slice, cap: Cap): number {
  const parts = slice.splits.at(-1)?.parts ?? [];
  const total = cap.statedTotal(slice.reading) ?? slice.atLeast;
  const { gaps, unseen } = combine(parts.map((part) => assess(part, cap)));
  if (total !== undefined && total >= slice.found)
    return Math.max(0, total - slice.found - (gaps.length > 0 ? unseen.high : 0));
  return gaps.length > 0 ? 0 : extrapolate(slice).estimate;
}

/**
 * Judges a slice. It is proven by an exact total that its records reach, by an answer of its own that was not cut, or
 * by a split whose parts leave no gap and either add up to its total or cannot leave a record out.
 */
export function assess(slice: Slice, cap: Cap, mined?: (slice: Slice) => Assessment | undefined): Assessment {
  const ending = endingOf(slice, cap);
  if (ending === 'whole' || cap.exactTotal(slice.reading) === slice.found) return PROVEN;
  const total = cap.boundingTotal(slice.reading);
  const bySplit = slice.splits.map((split) => assessSplit(slice, split, cap, mined));
  const assessment =
    mined?.(slice) ?? bySplit.find(({ proven }) => proven) ?? bySplit.at(-1) ?? assessAnswer(slice, cap);
  if (assessment.proven || total === undefined || total < slice.found) return assessment;
  const missing = total - slice.found;
  return { ...assessment, unseen: { low: missing, estimate: missing, high: missing } };
}

export function combine(assessments: readonly Assessment[]): Assessment {
  return {
    proven: assessments.every(({ proven }) => proven),
    gaps: assessments.flatMap(({ gaps }) => gaps),
    unseen: plus(assessments.map(({ unseen }) => unseen)),
  };
}

export function coverageOf(found: number, { low, estimate, high }: Unseen, basis: Coverage['basis']): Coverage {
  if (high === Infinity)
    return { verdict: 'unknown', basis: 'none', estimate: null, low: found + Math.floor(low), high: null };
  return {
    verdict: 'estimated',
    basis,
    estimate: found + Math.round(estimate),
    low: found + Math.floor(low),
    high: found + Math.ceil(high),
  };
}

function assessSplit(slice: Slice, split: Split, cap: Cap, mined: Parameters<typeof assess>[2]): Assessment {
  const { query, found, reading } = slice;
  if (split.failure) {
    const { kind, reason } = split.failure;
    return {
      proven: false,
      gaps: [{ query, outcome: kind, reason: `the options of ${split.by}: ${reason}`, hidden: null }],
      unseen: UNBOUNDED,
    };
  }
  const added = combine(split.parts.map((part) => assess(part, cap, mined)));
  // Where a record can be in several parts, what they lack does not add up.
  const overlapping = sum(split.parts, (part) => part.found) > found * OVERLAP;
  const parts = overlapping ? { ...added, unseen: { ...added.unseen, low: 0 } } : added;
  const total = cap.statedTotal(reading);
  // Parts of equal round size each look like a cap, but not once they add up to a larger total.
  const counted = split.parts.every(
    (part) => part.found < found && (cap.statedTotal(part.reading) ?? 0) === part.found && !part.reading?.failure,
  );
  if (total === found && (parts.gaps.length === 0 || counted)) return PROVEN;
  const expected = total ?? slice.atLeast ?? (reading?.approximate ? (reading.total ?? 0) / ESTIMATE_SLACK : 0);
  const settled = parts.gaps.length === 0 && ![...slice.tree()].some(({ stuck }) => stuck);
  const shortfall = expected - found - (settled ? 0 : parts.unseen.high);
  const leaks = shortfall > 0 || (settled && slice.unaccounted > 0);
  if (split.airtight && !leaks) return parts;
  const reason = `some records have a value that ${split.by} does not offer`;
  const gap: Gap = { query, outcome: 'cut', reason, hidden: total === undefined || shortfall <= 0 ? null : shortfall };
  const unseen = reading?.approximate ? fromEstimate(slice) : plus([parts.unseen, settled ? extrapolate(slice) : NONE]);
  return { proven: false, gaps: leaks ? [...parts.gaps, gap] : parts.gaps, unseen };
}

function assessAnswer(slice: Slice, cap: Cap): Assessment {
  const { query, reading, found, doubt } = slice;
  const ending = endingOf(slice, cap);
  if (ending === 'doubtful' && doubt === 'unlikely')
    return { proven: false, gaps: [], unseen: { ...NONE, high: found * PROBED_SHARE } };
  const total = cap.boundingTotal(reading);
  const reasons: Partial<Record<typeof ending, string>> = {
    unasked: 'the form wants an input whose values cannot be listed',
    doubtful: `it ended at ${found} records, which may be a cap`,
    short: reading?.repeats ? 'its order shifted between pages' : 'it ended before its total',
  };
  const gap: Gap = {
    query,
    outcome: reading?.failure?.kind ?? 'cut',
    reason: reading?.failure?.reason ?? reasons[ending] ?? 'it is over the cap, and no input narrows it further',
    hidden: total === undefined || total < found ? null : total - found,
  };
  const repeats = reading?.repeats ?? 0;
  const shifted = ending === 'short' && repeats > 0 ? { low: 0, estimate: repeats, high: 2 * repeats } : UNBOUNDED;
  return { proven: false, gaps: [gap], unseen: reading?.approximate ? fromEstimate(slice) : shifted };
}

/** The records of its own answer that no part returned stand for those that were never seen. */
function extrapolate({ found, witnesses, unaccounted }: Slice): Unseen {
  if (witnesses === 0) return { ...NONE, high: found * PROBED_SHARE };
  const outside = (missed: number): number => (missed < witnesses ? (found * missed) / (witnesses - missed) : Infinity);
  const likely = Math.min(found, outside(unaccounted));
  return { low: 0, estimate: likely, high: Math.max(likely, outside(unaccounted + 3 + 2 * Math.sqrt(unaccounted))) };
}

function fromEstimate({ reading, found }: Slice): Unseen {
  const missing = (factor: number): number => Math.max(0, (reading?.total ?? 0) * factor - found);
  // "1000+" says nothing of how many more.
  const high = found > (reading?.total ?? 0) * ESTIMATE_ERROR ? found * PROBED_SHARE : missing(ESTIMATE_ERROR);
  return { low: missing(1 / ESTIMATE_ERROR), estimate: missing(1), high: reading?.total === found ? Infinity : high };
}
