// Looking for a cap without reading up to it. Records on the pages before a cap are read again by the parts.
import type { Context } from './context.js';
import type { Limits } from './limits.js';
import type { Results } from './results.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';

const { pagesAtStake: worthwhile, spread } = TUNING.depth;

/** Whether an answer goes deeper than the site has been seen to go, and meeting a cap there would waste many pages. */
export function isWorthProbing(results: Results, { limits }: Context): boolean {
  const { cap, reached, unreached, pageSize } = limits;
  const total = limits.statedTotal(results) ?? 0;
  // A cap is as likely to lie within twice the depth that has been reached as beyond it.
  const pagesAtStake = (Math.min(total, 2 * reached) - results.rows) / pageSize;
  const least = unreached < Infinity ? worthwhile.further : worthwhile.first;
  return cap === undefined && !results.ended && total > reached && pagesAtStake > least;
}

/**
 * Asks for an answer's last page by its number. If the site does not give it, further pages narrow down where the cap
 * lies. A slice that is wrongly taken to be cut is only split for nothing, since its parts must still add up.
 */
export function* probeDepth({ query, total = 0 }: Results, { client, limits }: Context): Task {
  const { pageSize } = limits;
  const lastNumber = Math.ceil(total / pageSize);
  const beyond = yield* client.pageOf(query, lastNumber);
  if (!beyond) return;
  const before = (lastNumber - 1) * pageSize;
  // Many sites answer any page beyond the cap with the last one before it, so a full page shows nothing.
  if (beyond.length > 0 && before + beyond.length <= total) {
    if (beyond.length < pageSize) limits.noteReached(total);
    return;
  }
  limits.noteUnreached(before);
  const isVague = ({ reached, unreached }: Limits): boolean =>
    unreached < Infinity && unreached > Math.max(reached * spread, reached + 2 * pageSize);
  while (isVague(limits)) {
    const number = Math.round(Math.sqrt(limits.reached * limits.unreached) / pageSize);
    const page = yield* client.pageOf(query, number);
    if (!page) return;
    if (page.length === 0) limits.noteUnreached((number - 1) * pageSize);
    else if (page[0]?.id === beyond[0]?.id) limits.noteUnreached(number * pageSize);
    else limits.noteReached(number * pageSize);
  }
}
