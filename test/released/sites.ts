// The sites that the released samples were harvested from. Their addresses are part of the records' ids.
import { onTestFinished } from 'vitest';
import { loadMore } from '../sites/script-fronts.js';
import { serve } from '../sites/server.js';
import { serveWarehouse } from '../sites/warehouse.js';

export async function serveReleasedSites() {
  const table = await serveWarehouse(70, { cap: 30 }, 18417);
  const cards = await serveWarehouse(25, { redesigned: true }, 18418);
  const api = await serve(loadMore, undefined, 18419);
  onTestFinished(api.close);
  return { table, urls: [table.url, cards.url, api.url] };
}
