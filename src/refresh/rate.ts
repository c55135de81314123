export const DAY_MS = 86_400_000;

/** What the visits to one page or slice have shown. */
export interface History {
  /** Visits after the first, and those of them that found a change. */
  readonly revisits: number;
  readonly changes: number;
  /** From the first visit to the last. */
  readonly watchedMs: number;
}

/** The interval that is assumed before there is a history. */
const USUAL_INTERVAL_MS = 7 * DAY_MS;

/**
 * Changes a millisecond, by Cho and Garcia-Molina's estimator. Its prior keeps the rate above zero, so that a page
 * which has not changed yet is still visited.
 */
export function changeRate({ revisits, changes, watchedMs }: History): number {
  const interval = (watchedMs + USUAL_INTERVAL_MS) / (revisits + 1);
  return -Math.log((revisits - changes + 1.5) / (revisits + 2)) / interval;
}

/** How long after a visit a change becomes more likely than not. */
export const halfLifeMs = (history: History): number => Math.LN2 / changeRate(history);
