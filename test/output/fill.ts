// Puts records and pages into a store without a site.
import { isDeepStrictEqual } from 'node:util';
import { vi } from 'vitest';
import type { Fields } from '../../src/extract/answer.js';
import { countChanges } from '../../src/store/changes.js';
import { setImportances } from '../../src/store/crawl/importance.js';
import { addPage, dropPage } from '../../src/store/crawl/pages.js';
import { saveSource, startHarvest, updateHarvest } from '../../src/store/harvests.js';
import { RecordWriter } from '../../src/store/record-writer.js';
import { readRecords } from '../../src/store/records.js';
import type { Store } from '../../src/store/store.js';

export const SHOP = 'http://shop.test/';

/** A complete harvest that finds these records, by id. */
export async function putRecords(
  store: Store,
  records: Record<string, Fields>,
  name = SHOP,
  { language = 'en', hidden = [] as string[], relearn = false } = {},
): Promise<void> {
  const row = await store.write(async (tx) => {
    const id = await saveSource(tx, { name, url: SHOP, options: JSON.stringify({ relearn }) });
    const [setup, site] = [JSON.stringify({ form: { language } }), JSON.stringify({ layout: { hidden } })];
    return startHarvest(tx, { source_id: id, kind: 'harvest', setup, site });
  });
  const writer = new RecordWriter(store, row, isDeepStrictEqual);
  const found = Object.entries(records).map(([id, fields]) => ({ id, url: SHOP + id, fields }));
  await store.write((tx) => writer.saveSeen(tx, found, { q: 'a' }));
  for await (const rows of readRecords(store.db, row, 'missing')) await store.write((tx) => writer.remove(tx, rows));
  const report = JSON.stringify({
    ...{ source: name, url: SHOP, records: found.length, requests: 1, stopped: 'finished', failures: 0 },
    coverage: { verdict: 'complete', basis: 'exhausted', estimate: null, low: null, high: null },
    changes: writer.comparing ? await countChanges(store.db, row.id) : null,
  });
  await store.write((tx) => updateHarvest(tx, row.id, { finished_at: new Date().toISOString(), report }));
}

export const putPage = (store: Store, id: number, title: string, text: string, importance = 0.5): Promise<void> =>
  store.write(async (tx) => {
    const revision = await store.revision(tx);
    const place = { id, url: `${SHOP}page/${id}`, site: 'shop.test', route: '/page/*' };
    await addPage(tx, { ...place, title, text, hash: null, prints: [], etag: null, last_modified: null }, revision);
    await setImportances(tx, [{ id, importance }], revision);
  });

export const takePage = (store: Store, id: number): Promise<void> =>
  store.write(async (tx) => dropPage(tx, id, await store.revision(tx)));

/** Another test's open transaction on the same server would hold the mark back, and rows would come twice. */
export async function settled(store: Store): Promise<void> {
  const revision = await store.write((tx) => store.revision(tx));
  await vi.waitUntil(async () => (await store.mark()) > revision, { timeout: 120_000 });
}
