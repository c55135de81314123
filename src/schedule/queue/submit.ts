import { createHash } from 'node:crypto';
import { groupBy } from '../../collections.js';
import { beginCrawl } from '../../engine/crawl/pass.js';
import { UsageError } from '../../errors.js';
import { siteOf } from '../../page/canonical.js';
import { addOrder, CLOSING, finishOrder, orderByKey } from '../../store/fleet/orders.js';
import { revokeTurns } from '../../store/fleet/turns.js';
import { withStore } from '../../store/open.js';
import type { Store } from '../../store/store.js';
import { checkQueueable, type Order, packOrder, withOptions } from './order.js';
import { SiteQueue } from './site-queue.js';

/** Hands a command's sites to the workers. It gives no `sites` if the same command is under way already. */
export async function submitOrder(order: Order): Promise<{ id: number; sites?: number }> {
  const url = checkQueueable(order);
  const packed = await packOrder(order);
  const key = createHash('sha256').update(JSON.stringify(packed)).digest('hex');
  return SiteQueue.using(url, async (queue) => {
    const { store } = queue;
    const earlier = await orderByKey(store.db, key);
    if (earlier !== undefined) return { id: earlier };
    const urlsBySite = await sharesFor(store, order);
    // Every turn reads the content, and a harvest's needs only its own site's addresses.
    const slim = order.command === 'harvest' ? { ...packed, ...withOptions(packed, { urls: [] }) } : packed;
    const row = { command: order.command, key, content: JSON.stringify(slim) };
    const id = await store.write((tx) => addOrder(tx, row, urlsBySite));
    await queue.add(urlsBySite.size > 0 ? [...urlsBySite.keys()] : [CLOSING]);
    return { id, sites: urlsBySite.size };
  });
}

/** A crawl's addresses are in the stored frontier. */
async function sharesFor(store: Store, order: Order): Promise<Map<string, string[]>> {
  if (order.command === 'crawl') return new Map((await beginCrawl(store, order.options)).map((site) => [site, []]));
  return groupBy(order.options.urls, (url) => siteOf(new URL(url)));
}

/** What it has harvested stays, and the same command goes on from there. */
export function cancelOrder(url: string, id: number): Promise<void> {
  return withStore({ out: '', store: url }, async (store) => {
    if (!(await store.write((tx) => finishOrder(tx, id, 'interrupted')))) {
      throw new UsageError(`No order ${id} is under way. \`deeptrawl status\` lists those that are.`);
    }
    await store.write((tx) => revokeTurns(tx, id));
  });
}
