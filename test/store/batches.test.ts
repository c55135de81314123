import { describe, expect, test } from 'vitest';
import { BATCH, inBatches, upsert } from '../../src/store/batches.js';
import { all, DIALECTS, scratchStore } from './databases.js';

describe.each(DIALECTS)('on %s', (dialect) => {
  test('more rows than one statement takes are written, and walked once each in the order of two keys', async () => {
    const store = await scratchStore(dialect);
    const rows = ['a', 'b'].flatMap((follower) =>
      Array.from({ length: BATCH + 1 }, (_, document) => ({ follower, document })),
    );
    await store.write((tx) => upsert(tx, 'rejections', rows.toReversed(), { key: ['follower', 'document'] }));
    const batches = await all(inBatches(store.db.selectFrom('rejections').selectAll(), ['follower', 'document']));
    expect(batches.map(({ length }) => length)).toEqual([BATCH, BATCH, 2]);
    expect(batches.flat()).toEqual(rows);
  });

  test('a row that is there already changes only in the columns named', async () => {
    const store = await scratchStore(dialect);
    const file = (version: number) => ({ file: 'a.pdf', url: `/${version}`, bytes: version, at: '' });
    await store.write(async (tx) => {
      await upsert(tx, 'downloads', [file(1)], { key: ['file'] });
      await upsert(tx, 'downloads', [file(2)], { key: ['file'], replaced: ['bytes'] });
      await upsert(tx, 'downloads', [file(3)], { key: ['file'] });
    });
    expect(await store.db.selectFrom('downloads').selectAll().execute()).toEqual([{ ...file(1), bytes: 2 }]);
  });
});
