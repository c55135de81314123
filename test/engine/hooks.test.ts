import { expect, test } from 'vitest';
import { crawl, harvest, type ListedRecord, type SiteRequest, type SiteResponse } from '../../src/index.js';
import { readLines, scratchFolder } from '../folders.js';
import { serveWarehouse } from '../sites/warehouse.js';
import { article, askedOf, siteOf } from './crawling.js';

test('hooks see every counted request in both modes, and an error in one stops the run and loses nothing', async () => {
  const site = await serveWarehouse(200, { cap: 60 });
  const options = { urls: [site.url], out: scratchFolder(), delayMs: 0 };
  const cause = new Error('out of tokens');
  let replies = 0;
  const onRequest = ({ headers }: SiteRequest) => void (headers['X-Signature'] = 'signed');
  const onResponse = () => (++replies > 12 ? Promise.reject(cause) : undefined);
  const message = expect.stringContaining('The onResponse hook failed (out of tokens)');
  await expect(harvest({ ...options, onRequest, onResponse })).rejects.toMatchObject({ message, cause });
  const counted = site.requests.filter(({ path }) => path !== '/robots.txt');
  expect(new Set(counted.map(({ headers }) => headers['x-signature']))).toEqual(new Set(['signed']));
  expect(readLines(options.out, 'records.jsonl').length).toBeGreaterThan(0);
  expect(await harvest(options)).toMatchObject({ records: 200, coverage: { verdict: 'complete' } });
});

test('a changed request passes the same gate, over HTTP and in the browser', async () => {
  const calls = `<script>for (const path of ['/call', '/sneak']) fetch(path)</script>`;
  const site = await siteOf({
    '/robots.txt': { body: 'User-agent: *\nDisallow: /private' },
    '/': article('home', '/link', '/other') + calls,
    '/moved': article('moved'),
  });
  const changes: Record<string, Partial<SiteRequest>> = {
    '/link': { url: `${site.url}moved` },
    '/other': { url: `${site.url}private` },
    '/sneak': { url: `${site.url}private` },
    '/call': { method: 'POST', url: `${site.url}posted`, body: 'q=1' },
  };
  const seen: string[] = [];
  const report = await crawl({
    ...{ urls: [site.url], out: scratchFolder(), delayMs: 0, browserOnly: true },
    onRequest: ({ url }) => changes[new URL(url).pathname],
    onResponse: ({ request, status }: SiteResponse) => seen.push(`${request.method} ${request.url} ${status}`),
  });
  expect(askedOf(site)).toEqual(expect.arrayContaining(['/moved', '/posted']));
  expect(askedOf(site).filter((path) => /private|link|call/.test(path))).toEqual([]);
  expect(site.requests.find(({ path }) => path === '/posted')).toMatchObject({ method: 'POST', body: 'q=1' });
  expect(seen).toContain(`POST ${site.url}posted 404`);
  expect(seen).toHaveLength(report.requests);
});

test('a hook that leaves a request that cannot be sent is named', async () => {
  const site = await siteOf({ '/': article('home') });
  const run = crawl({ urls: [site.url], out: scratchFolder(), onRequest: () => ({ headers: { a: 'b\r\nc: d' } }) });
  await expect(run).rejects.toThrow('The onRequest hook failed');
  expect(askedOf(site)).toEqual([]);
});

test('onRecord changes and drops records, and its error loses nothing', async () => {
  const site = await serveWarehouse(45);
  const options = { urls: [site.url], out: scratchFolder(), delayMs: 0 };
  const edit = ({ fields }: ListedRecord) =>
    fields.Depot === 'Arden' ? null : void (fields.Depot = (fields.Depot as string).toUpperCase());
  let seen = 0;
  const failing = (record: ListedRecord) => (++seen > 25 ? { fields: [] as never } : edit(record));
  await expect(harvest({ ...options, onRecord: failing })).rejects.toThrow('The onRecord hook failed');

  const kept = site.state.items.filter(({ depot }) => depot !== 'Arden');
  expect(await harvest({ ...options, onRecord: edit })).toMatchObject({ coverage: { verdict: 'complete' } });
  const depots = readLines(options.out, 'records.jsonl').map(({ fields }) => fields.Depot);
  expect(depots.sort()).toEqual(kept.map(({ depot }) => depot.toUpperCase()).sort());
  const { sources } = await harvest({ ...options, onRecord: edit });
  expect(sources[0]?.changes).toEqual({ added: 0, changed: 0, removed: 0 });
});

test('prepare runs before the form is read', async () => {
  const site = await serveWarehouse(25);
  const form = await (await fetch(site.url)).text();
  const door = `<p id="door" onclick="document.body.innerHTML = document.querySelector('template').innerHTML">Enter</p>`;
  site.state.intercept = ({ path }) => (path === '/' ? `${door}<template>${form}</template>` : undefined);
  const report = await harvest({
    ...{ urls: [site.url], out: scratchFolder(), delayMs: 0 },
    prepare: (page) => page.click('#door'),
  });
  expect(report).toMatchObject({ records: 25, coverage: { verdict: 'complete' } });
});
