import { changeRate, type History } from './rate.js';

export const POLICY_NAMES = ['blend', 'history', 'impact', 'cluster'] as const;
export type PolicyName = (typeof POLICY_NAMES)[number];

/** A page or a form's slice that could be visited again. */
export interface Revisitable extends History {
  /** Since its last visit. */
  readonly ageMs: number;
  /** From its last change, or else its first visit, to its last visit. */
  readonly quietMs: number;
  /** Equal for those that are alike. */
  readonly cluster: string;
  /** From 0 to 1. */
  readonly importance: number;
  /** How far a change of it moves users' results, as a multiple of the average. Absent where there are no searches. */
  readonly impact?: number;
}

/** What a visit is worth. `clusterRate` is the change rate of the candidates that are like this one. */
export type Policy = (candidate: Revisitable, clusterRate: number) => number;

const WEIGHT = {
  /** Added to importance and to impact, so that nothing is left for ever. */
  leastImportance: 0.1,
  leastImpact: 0.05,
  /** In the blend, searches are one voice among others. */
  impactInBlend: 0.5,
  /** The cluster counts as this many of a page's own changes. */
  clusterChanges: 1,
  /** Changes come in bursts, so the time since the last one has this share in the rate. */
  recency: 0.5,
};

/** The fresh time that a visit now adds. Visiting in proportion to the rate would be worse than visiting all alike. */
function freshnessGain(rate: number, ageMs: number): number {
  const expected = rate * ageMs;
  // Near zero the exact form loses its digits.
  return (expected < 1e-4 ? expected ** 2 / 2 : 1 - (1 + expected) * Math.exp(-expected)) / rate;
}

export const chanceOfChange = (rate: number, ageMs: number): number => -Math.expm1(-rate * ageMs);

/** A page's own rate, drawn towards its cluster's for as long as it has seen few changes. */
function blendedRate(candidate: Revisitable, clusterRate: number): number {
  const { changes, watchedMs, quietMs } = candidate;
  const priorMs = WEIGHT.clusterChanges / clusterRate;
  // A visit shows one change where there may have been several.
  const events = changes === 0 ? 0 : Math.max(changes, changeRate(candidate) * watchedMs);
  const lasting = (events + WEIGHT.clusterChanges) / (watchedMs + priorMs);
  const recent = 2 / (quietMs + 1 / lasting);
  return lasting ** (1 - WEIGHT.recency) * recent ** WEIGHT.recency;
}

const importanceOf = ({ importance }: Revisitable): number => WEIGHT.leastImportance + importance;

export const POLICIES: Record<PolicyName, Policy> = {
  history: (page) => importanceOf(page) * freshnessGain(changeRate(page), page.ageMs),
  impact: (page) => (WEIGHT.leastImpact + (page.impact ?? 1)) * freshnessGain(changeRate(page), page.ageMs),
  cluster: (page, clusterRate) => chanceOfChange(clusterRate, page.ageMs),
  blend: (page, clusterRate) =>
    importanceOf(page) *
    (1 + WEIGHT.impactInBlend * ((page.impact ?? 1) - 1)) *
    freshnessGain(blendedRate(page, clusterRate), page.ageMs),
};
