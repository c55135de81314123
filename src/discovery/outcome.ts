import { sum } from '../collections.js';
import type { Harvest } from './harvest.js';
import type { OnlyNew } from './only-new.js';
import type { Coverage, Gap, PlanSummary } from './plan.js';
import { NONE, UNBOUNDED, type Unseen, unanswered, unchecked } from './slice.js';
import { assess, combine, isSettled, margin, plus } from './verdict.js';

export type Outcome = Required<Pick<PlanSummary, 'coverage' | 'gaps' | 'evidence'>>;

function coverageOf(found: number, unseen: Unseen, basis: Coverage['basis']): Coverage {
  const [low, estimate, high] = [
    found + Math.floor(unseen.low),
    found + Math.round(unseen.estimate),
    found + Math.ceil(unseen.high),
  ];
  if (high === Infinity) return { verdict: 'unknown', basis: 'none', estimate: null, low, high: null };
  return { verdict: 'estimated', basis, estimate, low, high };
}

/** The site's own count of everything that is being harvested, if it gives one that can be believed. */
export function totalOf({ context, roots }: Harvest): number | undefined {
  const { limits, client, settings } = context;
  const [root] = roots;
  const stated =
    roots.length === 1 && root ? limits.statedTotal(root.results ?? client.resultsOf(root.query)) : undefined;
  const total = (Object.keys(settings.pinned).length === 0 ? client.grandTotal : undefined) ?? stated;
  return total !== undefined && total >= client.seen.size ? total : undefined;
}

const failuresOf = ({ context }: Harvest): Gap[] =>
  [...context.client.results.values()].flatMap(({ query, failure, lost }) =>
    failure && lost ? unanswered(query, failure) : [],
  );

/** The verdict while slices are still being drilled. It takes no walk through them. */
export function progressOf(harvest: Harvest): Outcome {
  const { limits, client } = harvest.context;
  const total = harvest.onlyNew ? undefined : totalOf(harvest);
  const unsure = total === undefined || (total === client.seen.size && limits.mayBeClamped(total));
  const coverage = unsure ? coverageOf(client.seen.size, UNBOUNDED, 'none') : coverageOf(total, NONE, 'total');
  return { coverage, gaps: failuresOf(harvest), evidence: [] };
}

/** The verdict once every slice has been drilled. It is never `complete` before the audit has `finished`. */
export function outcomeOf(harvest: Harvest, finished: boolean): Outcome {
  const { context, roots, onlyNew } = harvest;
  const { client } = context;
  const found = client.seen.size;
  if (roots.length === 0) return progressOf(harvest);
  if (onlyNew) return outcomeOfOnlyNew(harvest, onlyNew);

  const { proven, gaps, unseen, mined } = combine(roots.map((root) => assess(root, context)));
  const total = totalOf(harvest);
  const counted = total === found && (proven || total === client.grandTotal);
  const doubts = [...context.doubts];
  const doubt = (gap: Gap, share = Infinity) => doubts.push({ gap, share });
  for (const [sign, query] of client.unexplained) doubt(unchecked(sign, query));
  const hasStrays =
    found > (roots[0]?.found ?? 0) &&
    client.seen.keys.keys().some((key) => !roots.some(({ records }) => records.has(key)));
  // Slices that seem whole and yet lack a record may lack any number, unless a total tells how many.
  const seemsWhole = proven || (total === undefined && !mined && isSettled(gaps));
  if (hasStrays && seemsWhole && !counted) doubt(unchecked('some records came only in answer to a probe or a seed'));
  if (client.halted && !proven && total === undefined) doubt(unchecked(client.halted.reason));
  if (proven && (total ?? 0) > found) doubt(unchecked(`the site says that it holds ${total ?? 0} records`), 0);

  if ((proven || counted) && finished && doubts.length === 0) {
    const slices = sum(roots, (root) => [...root.tree()].filter(({ splits }) => splits.length === 0).length);
    const evidence = [
      counted
        ? `the site counts ${found} records, and as many were read`
        : `${slices === 1 ? 'the search was' : `all ${slices} slices were`} read to the end uncut`,
      ...context.evidence,
    ];
    const basis = counted ? 'total' : 'exhausted';
    return { coverage: { verdict: 'complete', basis, estimate: found, low: found, high: found }, gaps: [], evidence };
  }
  // Roots overlap, and probes find records too, so what the slices lack does not simply add up.
  const inRoots = sum(roots, (root) => root.found);
  const strays = roots.length > 1 ? Infinity : found - inRoots;
  const left = (count: number): number => Math.max(0, count - strays);
  const bySlices = {
    low: left(unseen.low),
    estimate: roots.length > 1 ? unseen.estimate : left(unseen.estimate),
    high: unseen.high,
  };
  const byTotal =
    total !== undefined &&
    (total === client.grandTotal || (unseen.low === unseen.high && inRoots + unseen.low === total));
  const inside = byTotal ? { low: total - found, estimate: total - found, high: total - found } : bySlices;
  const outside = doubts.map(({ share }) => (share === 0 ? NONE : margin(found + inside.estimate, share)));
  const setAside = [...context.setAside].map(([name, { reason }]) =>
    unchecked(`${context.labelOf(name)} was set aside: ${reason}`),
  );
  const coverage = coverageOf(found, plus([inside, ...outside]), byTotal ? 'total' : mined ? 'overlap' : 'exhausted');
  return { coverage, gaps: [...gaps, ...doubts.map(({ gap }) => gap), ...setAside], evidence: [] };
}

/** It is never `complete`: an addition and a removal in one slice leave its count as it was. */
function outcomeOfOnlyNew(harvest: Harvest, onlyNew: OnlyNew): Outcome {
  const { roots, context } = harvest;
  const totals = roots.map((root) => onlyNew.totalOf(root));
  const [largest, all] = [Math.max(...totals.map((total) => total ?? 0)), sum(totals, (total) => total ?? Infinity)];
  const compared = onlyNew.counts.size;
  const passedOver = compared > 0 ? 'edits and removals' : 'edits, removals and back-dated records';
  const gap = unchecked(`only new records were looked for, not ${passedOver}`);
  const evidence = [
    ...(onlyNew.newest ? ['the newest records were read until stored ones came'] : []),
    ...(compared > 0
      ? [`totals were compared with the last ones, in ${compared === 1 ? 'one slice' : `${compared} slices`}`]
      : []),
  ];
  const size = { low: Math.max(largest, context.client.seen.size), estimate: all, high: all };
  return { coverage: coverageOf(0, size, 'total'), gaps: [...failuresOf(harvest), gap], evidence };
}
