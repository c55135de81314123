import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changes, records } from '../../src/index.js';
import { archiveExchange } from '../../src/store/archive.js';
import { allSources, saveSource } from '../../src/store/harvests.js';
import { STORE_VERSION } from '../../src/store/migrate.js';
import { lockFolder, openStore, withStore } from '../../src/store/open.js';
import { listSlices } from '../../src/store/slices.js';
import { scratchFolder } from '../folders.js';
import { all, DIALECTS, scratchLocation, scratchStore } from './databases.js';

const source = (name: string) => ({ name, url: 'http://shop.test/', options: '{}' });

describe.each(DIALECTS)('on %s', (dialect) => {
  test('a transaction that fails leaves nothing, and holds up no other', async () => {
    const store = await scratchStore(dialect);
    const failing = store.write(async (tx) => {
      await saveSource(tx, source('lost'));
      throw new Error('midway');
    });
    const following = store.write((tx) => saveSource(tx, source('kept')));
    await expect(failing).rejects.toThrow('midway');
    await following;
    expect((await allSources(store.db)).map(({ name }) => name)).toEqual(['kept']);
  });

  test('a fenced store writes nothing once its fence throws', async () => {
    const store = await scratchStore(dialect);
    const fenced = store.fenced(() => Promise.reject(new Error('taken over')));
    await expect(fenced.write((tx) => saveSource(tx, source('late')))).rejects.toThrow('taken over');
    expect(await allSources(store.db)).toEqual([]);
  });

  test('a write after a mark has a revision of at least that mark', async () => {
    const store = await scratchStore(dialect);
    const before = await store.write((tx) => store.revision(tx));
    const mark = await store.mark();
    expect(await store.write((tx) => store.revision(tx))).toBeGreaterThanOrEqual(mark);
    if (dialect === 'sqlite') expect(before).toBeLessThan(mark);
  });

  test('a newer format is refused by its number', async () => {
    const location = await scratchLocation(dialect);
    const store = await openStore(location, { create: true });
    await store.write((tx) => tx.updateTable('store_info').set({ version: 99 }).execute());
    await store.close();
    await expect(openStore(location)).rejects.toThrow(`version 99, and this deeptrawl reads up to ${STORE_VERSION}`);
  });

  test('reading creates no store', async () => {
    const location = await scratchLocation(dialect);
    await expect(openStore(location)).rejects.toThrow('There is no store');
    expect(readdirSync(location.out)).toEqual([]);
  });

  test('the archive keeps bytes as they came, and no credentials', async () => {
    const store = await scratchStore(dialect);
    const headers = { accept: 'text/html', cookie: 'a=1', 'x-session': 'from-a-script', referer: 'given' };
    const body = Buffer.from([0, 255, 128]);
    const reply = { url: 'http://shop.test/', status: 200, headers: {}, cookies: ['a=2'], body };
    await archiveExchange(store, { request: { method: 'GET', url: reply.url, headers }, reply }, ['Referer']);
    const rows = await store.db.selectFrom('exchanges').selectAll().execute();
    expect(rows).toMatchObject([{ request_headers: '{"accept":"text/html"}', headers: '{}', body }]);
  });
});

test.each(Array.from({ length: STORE_VERSION }, (_, i) => i + 1))('the sample of version %i opens', async (version) => {
  const out = scratchFolder();
  cpSync(new URL(`samples/${version}.sqlite`, import.meta.url), join(out, 'store.sqlite'));
  expect(await all(records({ out }))).toHaveLength(12);
  expect((await all(changes({ out }))).map(({ change }) => change).sort()).toEqual(['added', 'changed', 'removed']);
  expect(await withStore({ out }, ({ db }) => listSlices(db))).not.toEqual([]);

  // A migration that was edited after its release would leave the sample with other tables than a new store has.
  const fresh = await scratchStore('sqlite');
  const migrated = await withStore({ out }, ({ db }) => db.introspection.getTables());
  expect(migrated).toEqual(await fresh.db.introspection.getTables());
});

test('a file that is no database is named', async () => {
  const out = scratchFolder();
  writeFileSync(join(out, 'store.sqlite'), 'These are my notes. '.repeat(100));
  await expect(openStore({ out })).rejects.toThrow(/Cannot open the store at .*store\.sqlite/);
});

test('a folder has one writer at a time', () => {
  const out = scratchFolder();
  const release = lockFolder(out);
  expect(() => lockFolder(out)).toThrow('Another run is writing');
  release();
  lockFolder(out)();
});
