import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { FoundRecord } from '../../src/extract/answer.js';
import { forgetChanges, readChanges } from '../../src/store/changes.js';
import { saveSource, startHarvest, updateHarvest } from '../../src/store/harvests.js';
import { RecordWriter } from '../../src/store/record-writer.js';
import { readRecords, shownRecords } from '../../src/store/records.js';
import type { Store } from '../../src/store/store.js';
import { all, DIALECTS, scratchStore } from './databases.js';

const recordsOf = (prices: Record<string, number>): FoundRecord[] =>
  Object.entries(prices).map(([id, price]) => ({ id, url: null, fields: { price } }));

/** A complete harvest in which every record is met twice. */
async function harvestOf(store: Store, name: string, found: FoundRecord[]) {
  const row = await store.write(async (tx) => {
    const id = await saveSource(tx, { name, url: 'http://shop.test/', options: '{}' });
    return startHarvest(tx, { source_id: id, kind: 'harvest', setup: '{}', site: '{}' });
  });
  const writer = new RecordWriter(store, row, isDeepStrictEqual);
  expect(await store.write((tx) => writer.saveSeen(tx, [...found, ...found], { q: 'a' }))).toBe(found.length);
  expect(await store.write((tx) => writer.saveSeen(tx, found, { q: 'b' }))).toBe(0);
  for await (const rows of readRecords(store.db, row, 'missing')) await store.write((tx) => writer.remove(tx, rows));
  await store.write((tx) => updateHarvest(tx, row.id, { finished_at: new Date().toISOString() }));
  return row;
}

describe.each(DIALECTS)('on %s', (dialect) => {
  test("changes are exactly the difference from the source's harvest before", async () => {
    const store = await scratchStore(dialect);
    const stock = fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd', 'e'), fc.nat(2));
    let sources = 0;
    const property = fc.asyncProperty(fc.array(stock, { minLength: 2, maxLength: 4 }), async (history) => {
      const name = `source ${sources++}`;
      const its = ({ source }: { source: string }) => source === name;
      for (const [index, now] of history.entries()) {
        await harvestOf(store, name, recordsOf(now));
        const before = history[index - 1] ?? now;
        const expected = Object.keys({ ...before, ...now }).flatMap((id) => {
          if (before[id] === now[id]) return [];
          if (!(id in now)) return [`${id} removed ${before[id]}`];
          return [id in before ? `${id} changed ${now[id]} from ${before[id]}` : `${id} added ${now[id]}`];
        });
        const told = (await all(readChanges(store.db))).flat().filter(its);
        const lines = told.map(({ id, change, fields, before: old }) =>
          [id, change, fields.price, ...(old ? ['from', old.price] : [])].map(String).join(' '),
        );
        expect(lines.sort()).toEqual(expected.sort());
        const current = (await all(shownRecords(store.db))).flat().filter(its);
        expect(Object.fromEntries(current.map(({ id, fields }) => [id, fields.price]))).toEqual({ ...now });
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test('any text and any number of records come back as they were given', async () => {
    const store = await scratchStore(dialect);
    const fields = { 'a"b': 'NUL \0, a lone \ud800, 北京, \u2028', list: ['x', { deep: null }], yes: true };
    const found = Array.from({ length: 2500 }, (_, i) => ({ id: `r${i}`, url: `http://shop.test/${i}`, fields }));
    await harvestOf(store, 'shop', found);
    const rows = (await all(shownRecords(store.db))).flat();
    expect(rows).toMatchObject(found);
  });

  test('old versions can be forgotten, but not those of the latest harvest', async () => {
    const store = await scratchStore(dialect);
    const versions = async () => (await all(readChanges(store.db, '2000'))).flat().map(({ fields }) => fields.price);
    await harvestOf(store, 'shop', recordsOf({ a: 1 }));
    await harvestOf(store, 'shop', recordsOf({ a: 2 }));
    const last = await harvestOf(store, 'shop', recordsOf({ a: 3 }));
    expect(await versions()).toEqual([2, 3]);
    await store.write((tx) => forgetChanges(tx, last.source_id, last.id, '9999'));
    expect(await versions()).toEqual([3]);
  });
});
