import type { Campaign } from './campaign.js';
import type { Inquiry } from './inquiry.js';
import type { Coverage, Gap } from './plan.js';
import type { Slice } from './slice.js';
import { type Assessment, assess, combine, coverageOf, NONE, PROBED_SHARE, plus } from './verdict.js';

export interface Outcome {
  readonly coverage: Coverage;
  readonly gaps: readonly Gap[];
}

const complete = (found: number, basis: Coverage['basis']): Coverage => ({
  verdict: 'complete',
  basis,
  estimate: found,
  low: found,
  high: found,
});

/** The site's own count of everything that is being harvested, if it gives one that can be believed. */
export function totalOf({ inquiry, roots }: Campaign): number | undefined {
  const { cap, grandTotal, seen } = inquiry;
  const [root, ...others] = roots;
  const doubted = root?.doubt === 'remains' || others.length > 0;
  const total =
    grandTotal ?? (doubted ? undefined : cap.statedTotal(root?.reading ?? (root && inquiry.readingOf(root.query))));
  return total !== undefined && total >= seen.size ? total : undefined;
}

/** The queries that failed or were blocked. */
export const failuresOf = ({ readings }: Inquiry): Gap[] =>
  [...readings.values()].flatMap(({ query, failure, lost }) =>
    failure && lost ? { query, outcome: failure.kind, reason: failure.reason, hidden: null } : [],
  );

/** The verdict while there is still something to ask. It takes no walk through the slices. */
export function progressOf(campaign: Campaign): Coverage {
  const { inquiry, mining, roots } = campaign;
  const found = inquiry.seen.size;
  const total = totalOf(campaign);
  // Until a larger total or the cap has been seen, a round one may have stopped at the cap.
  const unsure =
    total !== undefined &&
    inquiry.grandTotal === undefined &&
    inquiry.cap.value === undefined &&
    inquiry.cap.looksLikeCap(total) &&
    found === total;
  if (total !== undefined && !unsure) return coverageOf(total, NONE, 'total');
  if (mining && roots.length > 0) return coverageOf(found, mining.unseen(), 'overlap');
  return coverageOf(found, { ...NONE, high: Infinity }, 'none');
}

/** The verdict once nothing but keywords is left to ask. The gaps do not include the keyword planner's. */
export function outcomeOf(campaign: Campaign): Outcome {
  const { inquiry, roots, mining, top } = campaign;
  const { cap, seen, grandTotal } = inquiry;
  const found = seen.size;
  if (found === grandTotal && found > 0) return { coverage: complete(found, 'total'), gaps: [] };
  if (roots.length === 0) return { coverage: progressOf(campaign), gaps: failuresOf(inquiry) };

  const exhausted = mining?.planner.coverage().verdict === 'complete';
  const mined = (slice: Slice): Assessment | undefined =>
    mining && slice.stuck ? { proven: exhausted, gaps: [], unseen: NONE } : undefined;
  const assessment = combine(roots.map((root) => assess(root, cap, mined)));
  // A record that only a probe or a seed returned lies outside what was taken for everything.
  const margin = Math.max(inquiry.margin, found > top.found ? PROBED_SHARE : 0);
  const total = totalOf(campaign);
  if (assessment.proven && margin === 0 && (grandTotal ?? 0) <= found) {
    return { coverage: complete(found, total === found ? 'total' : 'exhausted'), gaps: [] };
  }
  const gaps = assessment.gaps.length === 0 && margin > 0 ? failuresOf(inquiry) : assessment.gaps;
  const outside = { ...NONE, high: mining && margin < Infinity ? 0 : Math.max(1, found) * margin };
  const bounding = grandTotal !== undefined || cap.boundingTotal(roots[0]?.reading) !== undefined;
  if (total !== undefined && bounding && (total > found || !mining))
    return { coverage: coverageOf(total, outside, 'total'), gaps };
  // Roots overlap, so what they lack does not add up.
  const inside = roots.length > 1 ? { ...assessment.unseen, low: 0 } : assessment.unseen;
  const unseen = plus([inside, outside, mining?.unseen() ?? NONE]);
  return { coverage: coverageOf(found, unseen, mining ? 'overlap' : 'exhausted'), gaps };
}
