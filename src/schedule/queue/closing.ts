import { endCrawl, openFrontier } from '../../engine/crawl/pass.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import { worstEnding } from '../../output/report.js';
import { sitesWithWork } from '../../store/crawl/sites.js';
import { finishOrder, type OrderRow, reopenShares, type ShareRow, sharesOf } from '../../store/fleet/orders.js';
import type { Database, Store } from '../../store/store.js';
import { isWithinLimits } from './limits.js';
import type { Order } from './order.js';

/** Ends an order whose sites are all done, unless some turn out to need another turn. Returns those. */
export async function closeOrder(store: Store, row: OrderRow, order: Order): Promise<string[]> {
  const shares = await sharesOf(store.db, row.id);
  const limited = shares.filter(({ stopped }) => stopped === 'limit').map(({ site }) => site);
  const unread = order.command === 'crawl' ? await sitesWithUnreadLinks(store.db, order.options, shares) : [];
  const needMore = [...new Set([...limited, ...unread])];
  // What the small sites left of a limit goes to the large ones.
  if (needMore.length > 0 && (await isWithinLimits(store.db, row, order))) {
    await store.write((tx) => reopenShares(tx, row.id, needMore));
    return needMore;
  }
  const unfinished = order.command === 'crawl' ? await endCrawl(store, order.options, needMore.length > 0) : limited;
  const endings = shares.flatMap(({ stopped }) => (stopped && stopped !== 'limit' ? stopped : []));
  const cutShort = needMore.length > 0 && unfinished.length > 0;
  await store.write((tx) => finishOrder(tx, row.id, cutShort ? 'limit' : worstEnding(endings)));
  return [];
}

/** Finds links that a worker saved just before it died. A site whose last turn read nothing is not tried again. */
async function sitesWithUnreadLinks(
  db: Database,
  settings: CrawlSettings,
  shares: readonly ShareRow[],
): Promise<string[]> {
  const { scope } = await openFrontier(db, settings);
  const stuck = shares.filter(({ advanced, stopped }) => !advanced || stopped === 'blocked');
  const left = new Set(stuck.map(({ site }) => site));
  return (await sitesWithWork(db, settings)).filter((site) => scope.touches(site) && !left.has(site));
}
