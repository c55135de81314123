import { endCrawl, openFrontier } from '../../engine/crawl/pass.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import { worstEnding } from '../../output/report.js';
import { sitesWithWork } from '../../store/crawl/sites.js';
import { finishOrder, type OrderRow, reopenShares, type ShareRow, sharesOf } from '../../store/fleet/orders.js';
import { unspent } from '../../store/fleet/turns.js';
import type { Database, Store } from '../../store/store.js';
import { limitsOf, timeLeft } from './limits.js';
import type { Order } from './order.js';

/** Ends an order whose sites are all done, unless some turn out to need another turn. Returns those. */
export async function closeOrder(store: Store, row: OrderRow, order: Order): Promise<string[]> {
  const shares = await sharesOf(store.db, row.id);
  const limited = shares.filter(({ stopped }) => stopped === 'limit').map(({ site }) => site);
  const overlooked = order.command === 'crawl' ? await overlookedSites(store.db, order.options, shares) : [];
  const wanting = [...new Set([...limited, ...overlooked])];
  // What the small sites left of a limit goes to the large ones.
  if (wanting.length > 0 && (await isWithinLimits(store.db, row, order))) {
    await store.write((tx) => reopenShares(tx, row.id, wanting));
    return wanting;
  }
  const unfinished = order.command === 'crawl' ? await endCrawl(store, order.options, wanting.length > 0) : limited;
  const endings = shares.flatMap(({ stopped }) => (stopped && stopped !== 'limit' ? stopped : []));
  const cutShort = wanting.length > 0 && unfinished.length > 0;
  await store.write((tx) => finishOrder(tx, row.id, cutShort ? 'limit' : worstEnding(endings)));
  return [];
}

/** A worker may die between saving links and saying so. A site that is down has work too, but does not advance. */
async function overlookedSites(db: Database, settings: CrawlSettings, shares: readonly ShareRow[]): Promise<string[]> {
  const { scope } = await openFrontier(db, settings);
  const stuck = shares.filter(({ advanced, stopped }) => !advanced || stopped === 'blocked');
  const left = new Set(stuck.map(({ site }) => site));
  return (await sitesWithWork(db, settings)).filter((site) => scope.touches(site) && !left.has(site));
}

async function isWithinLimits(db: Database, row: OrderRow, order: Order): Promise<boolean> {
  for (const { what, limit } of limitsOf(order)) if ((await unspent(db, row.id, what, limit)) === 0) return false;
  return timeLeft(row, order) !== 0;
}
