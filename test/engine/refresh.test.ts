import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDemoSite } from '../../src/demo/site.js';
import { harvest } from '../../src/engine/harvest.js';
import { refresh } from '../../src/engine/refresh.js';
import { status } from '../../src/engine/status.js';
import { hashText } from '../../src/page/signature.js';
import { DAY_MS } from '../../src/refresh/rate.js';
import { namedAddresses } from '../../src/store/crawl/sites.js';
import { type StoreLocation, withStore } from '../../src/store/open.js';
import { readLines, scratchFolder } from '../folders.js';
import { phrase, range } from '../sites/mazes.js';
import { DIALECTS, scratchLocation } from '../store/databases.js';
import { article, askedOf, crawled, keptIn, pathsIn, siteOf } from './crawling.js';

function passDays(days: number): void {
  vi.setSystemTime(Date.now() + days * DAY_MS);
  onTestFinished(() => void vi.useRealTimers());
}

/** Pages that answer conditional requests, and that a test may change. */
async function library(paths: readonly string[]) {
  const pages = new Map(paths.map((path) => [path, article(path)])).set('/', article('home', ...paths));
  const site = await siteOf(({ url, headers }) => {
    const body = pages.get(url);
    const etag = `"${hashText(body ?? '')}"`;
    return body && (headers['if-none-match'] === etag ? { status: 304 } : { body, headers: { etag } });
  });
  const askedBy = async (options: Parameters<typeof refresh>[0]) => {
    site.requests.length = 0;
    await refresh({ delayMs: 0, concurrency: 1, ...options });
    return askedOf(site);
  };
  return { site, pages, askedBy };
}

const versionsIn = (location: StoreLocation) =>
  withStore(location, ({ db }) => db.selectFrom('page_versions').select('title').orderBy('title').execute());

describe.each(DIALECTS)('with %s', (dialect) => {
  test('a refresh asks conditionally, keeps versions as long as told, and follows no new link', async () => {
    const { site, pages } = await library(['/a', '/b', '/c']);
    const location = await scratchLocation(dialect);
    await crawled(site, location);
    passDays(30);
    expect((await status(location)).pages).toEqual({ fresh: 0, expired: 4 });

    pages.set('/a', article('rewritten', '/new')).delete('/b');
    site.requests.length = 0;
    const report = await refresh({ ...location, delayMs: 0 });
    expect(report).toMatchObject({
      stopped: 'finished',
      requests: 4,
      pageChanges: { changed: 1, removed: 1, unchanged: 2 },
    });
    expect(report.crawl).toMatchObject({ pages: { fresh: 3, expired: 0 }, waiting: 1 });
    expect(site.requests.filter(({ headers }) => headers['if-none-match'])).toHaveLength(4);
    expect(keptIn(location.out).map(({ title }) => title)).toEqual(['home', 'rewritten', '/c']);
    expect(await versionsIn(location)).toEqual([{ title: '/a' }, { title: '/b' }]);

    passDays(10);
    pages.set('/c', article('also rewritten'));
    await refresh({ ...location, delayMs: 0, retainMs: 5 * DAY_MS });
    expect(await versionsIn(location)).toEqual([{ title: '/c' }]);
  });

  test('impact prefers the page whose changes moved it in the results of searches', async () => {
    const { site, pages, askedBy } = await library(['/a', '/b', '/c']);
    const location = await scratchLocation(dialect);
    await crawled(site, location);
    for (const word of ['lathe', 'anvil']) {
      passDays(7);
      for (const path of ['/a', '/b', '/c'])
        pages.set(path, article(path + word) + (path === '/b' ? `<p>${word}</p>` : ''));
      await askedBy(location);
    }
    passDays(7);
    const queries = join(location.out, 'queries.txt');
    writeFileSync(queries, 'Lathe\n');
    expect(await askedBy({ ...location, policy: 'impact', queries, maxRequests: 1 })).toEqual(['/b']);

    passDays(7);
    const search = { query: 'lathe', at: new Date().toISOString() };
    await withStore(location, (store) => store.write((tx) => tx.insertInto('searches').values(search).execute()));
    expect(await askedBy({ ...location, policy: 'impact', maxRequests: 1 })).toEqual(['/b']);
  });
});

test.each(['history', 'blend'] as const)('%s prefers the pages that changed before', async (policy) => {
  const { site, pages, askedBy } = await library(range(10).map((n) => `/p/${n}`));
  const { out } = await crawled(site);
  for (const round of range(3)) {
    passDays(7);
    for (const path of ['/p/3', '/p/8']) pages.set(path, article(`${path} ${round}`));
    await askedBy({ out });
  }
  passDays(3);
  expect((await askedBy({ out, policy, maxRequests: 2 })).sort()).toEqual(['/p/3', '/p/8']);
});

test.each(['cluster', 'blend'] as const)(
  'without a history, %s finds the part of a site that changes',
  async (policy) => {
    const paths = ['guides', 'laws', 'news'].flatMap((part) => range(12).map((n) => `/${part}/${n}`));
    const { site, pages, askedBy } = await library(paths);
    const { out } = await crawled(site);
    passDays(2);
    const news = paths.filter((path) => path.startsWith('/news/'));
    for (const path of news) pages.set(path, article(`${path} today`));
    expect(await askedBy({ out, policy, maxRequests: 16 })).toEqual(expect.arrayContaining(news));
  },
);

test('an advert is no change, and an outage no removal', async () => {
  let [views, broken] = [0, false];
  const site = await siteOf(({ url }) => {
    if (url !== '/' && url !== '/a') return undefined;
    return broken && url === '/' ? { status: 500 } : `<p>${phrase(`advert ${views++}`)}</p>${article(url, '/a')}`;
  });
  const { out } = await crawled(site);
  passDays(1);
  expect((await refresh({ out, delayMs: 0 })).pageChanges).toMatchObject({ changed: 0, unchanged: 2 });

  broken = true;
  passDays(1);
  expect((await refresh({ out, delayMs: 0 })).refresh.failures).toBe(1);
  expect(pathsIn(out)).toEqual(['/', '/a']);
});

test('a page that cannot be had does not take the budget of every refresh', async () => {
  const pages = { '/': article('home', '/a'), '/a': article('a') };
  const site = await siteOf(pages);
  const { out } = await crawled(site);
  Object.assign(pages, { '/': { status: 400 } });
  site.requests.length = 0;
  for (const days of [30, 1]) {
    passDays(days);
    await refresh({ out, delayMs: 0, maxRequests: 1, concurrency: 1 });
  }
  expect(askedOf(site)).toEqual(['/', '/a']);
});

test('a refresh asks a form again within its budget, and reports the changed records', async () => {
  const site = await startDemoSite();
  onTestFinished(() => site.close());
  const records = site.records as { name: string }[];
  records.length = 300;
  const out = scratchFolder();
  await harvest({ urls: [site.url], out, delayMs: 0 });
  records[7] = { ...records[7], name: 'Renamed' };

  const whole = await refresh({ out, delayMs: 0 });
  expect(whole.refresh.sources).toMatchObject([{ changes: { added: 0, changed: 1, removed: 0 } }]);
  expect(JSON.stringify(readLines(out, 'changes.jsonl'))).toContain('Renamed');

  const part = await refresh({ out, delayMs: 0, maxRequests: Math.ceil(whole.requests * 0.7) });
  expect(part).toMatchObject({ stopped: 'limit', records: 300 });
  expect(part.refresh.slices).toBeLessThan(whole.refresh.slices);
});

test('only addresses that the user named count as starts of a refresh', async () => {
  const moved = await siteOf({ '/': article('home') });
  const site = await siteOf({ '/': { status: 302, headers: { location: moved.url } } });
  const { out } = await crawled(site);
  expect(await withStore({ out }, ({ db }) => namedAddresses(db))).toEqual([new URL(site.url).origin]);
});

test('a refresh needs a store', async () => {
  await expect(refresh({ out: scratchFolder() })).rejects.toThrow(/There is no store/);
});

test("a refresh sends one site's header to no other site of the store", async () => {
  const [one, other] = [await library([]), await library([])];
  const location = { out: scratchFolder() };
  for (const { site } of [one, other]) await crawled(site, location);
  await expect(refresh({ ...location, headers: { Authorization: 'secret' } })).rejects.toThrow(/several sites/);
  expect(other.site.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});
