// Looking for a cap without reading up to it. Records on the pages before a cap are read again by the parts.
import type { Context } from './context.js';
import type { Results } from './results.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';

/** Whether an answer goes deeper than the site has been seen to go, and meeting a cap there would waste many pages. */
export function isWorthProbing(results: Results, { limits }: Context): boolean {
  const { cap, reached, unreached, pageSize } = limits;
  const total = limits.statedTotal(results) ?? 0;
  // A cap is as likely to lie within twice the depth that has been reached as beyond it.
  const pagesAtStake = (Math.min(total, 2 * reached) - results.rows) / pageSize;
  const { first, further } = TUNING.depth.pagesAtStake;
  return cap === undefined && !results.ended && total > reached && pagesAtStake > (unreached < Infinity ? further : first);
}

/**
 * Asks for an answer's last page by its number. If the site does not give it, further pages narrow down where the cap
 * lies. A slice that is wrongly taken to be cut is only split for nothing, since its parts must still add up.
 */
export function* probeDepth({ query, total = 0 }: Results, { client, limits }: Context): Task {
  const { pageSize, depth } = limits;
  for (let rows = total; ; rows = Math.round(Math.sqrt(limits.reached * limits.unreached) / pageSize) * pageSize) {
    const number = Math.ceil(rows / pageSize);
    const page = yield* client.pageOf(query, number);
    if (!page) return;
    const before = (number - 1) * pageSize;
    // Some sites answer any page beyond the cap with the last one before it, which is full.
    if (page.length > 0 && before + page.length <= rows) depth.reached = rows;
    else depth.unreached = before;
    depth.isSure ||= page.length === 0;
    const { reached, unreached } = limits;
    if (reached >= total || unreached <= Math.max(reached * TUNING.depth.spread, reached + 2 * pageSize)) return;
  }
}
