import { expect, test } from 'vitest';
import { addOrder, CLOSING, openSites, reopenShares } from '../../../src/store/fleet/orders.js';
import { endTurn, holdTurn, startTurn } from '../../../src/store/fleet/turns.js';
import { scratchStore } from '../../store/databases.js';
import { onPostgres } from './harness.js';

const USAGE = { requests: 7, pages: 3 };
const site = 'a.test';

async function oneSite() {
  const store = await scratchStore('postgres');
  const id = await store.write((tx) =>
    addOrder(tx, { command: 'crawl', key: 'key', content: '{}' }, new Map([[site, []]])),
  );
  const start = (token: string, isOurs = () => Promise.resolve()) =>
    store.write((tx) => startTurn(tx, { site, token, worker: token }, isOurs));
  const holds = (token: string) => store.write((tx) => holdTurn(tx, { site, token }, USAGE));
  return { store, id, start, holds };
}

onPostgres('turns', () => {
  test('a takeover ends the right to write, and keeps the count of what was spent', async () => {
    const { start, holds } = await oneSite();
    await start('first');
    expect(await holds('first')).toBe(true);
    expect(await start('second')).toMatchObject({ ...USAGE, takeovers: 1 });
    expect([await holds('first'), await holds('second')]).toEqual([false, true]);
  });

  test('a worker that froze before its turn began cannot take the site back', async () => {
    const { start, holds } = await oneSite();
    await start('second');
    await expect(start('first', () => Promise.reject(new Error('lost')))).rejects.toThrow('lost');
    expect([await holds('first'), await holds('second')]).toEqual([false, true]);
  });

  test('links that arrive during a turn earn another, and only the last turn closes the order', async () => {
    const { store, id, start } = await oneSite();
    const share = (await start('first'))!;
    const end = () => store.write((tx) => endTurn(tx, share, USAGE, { stopped: 'finished' }));
    await store.write((tx) => reopenShares(tx, id, [site]));
    expect([await end(), await openSites(store.db)]).toEqual([false, [site]]);
    await start('second');
    expect([await end(), await openSites(store.db)]).toEqual([true, [CLOSING]]);
  });
});
