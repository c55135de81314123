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

/** The verdict once nothing more will be asked, or as it would be if the harvest ended here. */
export function outcomeOf(campaign: Campaign): Outcome {
  const { inquiry, roots, mining, entry, top } = campaign;
  const { cap, seen, grandTotal } = inquiry;
  const found = seen.size;
  if (found === grandTotal && found > 0) return { coverage: complete(found, 'total'), gaps: [] };
  const failures = failuresOf(inquiry);
  if (roots.length === 0) return { coverage: progressOf(campaign), gaps: failures };

  const exhausted = mining?.planner.coverage().verdict === 'complete';
  const scopes = new Set(mining?.scopes);
  const mined = (slice: Slice): Assessment | undefined =>
    scopes.has(slice) ? { proven: exhausted, gaps: [], unseen: NONE } : undefined;
  const { proven, gaps, unseen } = combine(roots.map((root) => assess(root, cap, mined)));
  // A record that only a probe or a seed returned lies outside what was taken for everything.
  const strays = found - top.found;
  const total = totalOf(campaign);
  if (proven && entry.sure && strays === 0 && (grandTotal ?? 0) <= found) {
    return { coverage: complete(found, total === found ? 'total' : 'exhausted'), gaps: [] };
  }
  const allGaps = [
    ...gaps,
    ...(mining?.planner.findings().gaps ?? []),
    ...(gaps.length === 0 && !entry.sure ? failures : []),
  ];
  const margin = { ...NONE, high: entry.sure && strays === 0 ? 0 : found * PROBED_SHARE };
  if (total !== undefined && (total > found || !mining))
    return { coverage: coverageOf(total, margin, 'total'), gaps: allGaps };
  const all = plus([unseen, mining?.unseen() ?? NONE, mining ? NONE : margin]);
  return { coverage: coverageOf(found, all, mining ? 'overlap' : 'exhausted'), gaps: allGaps };
}
