import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Coverage } from '../../src/discovery/plan.js';
import { atomFeed } from '../../src/output/feed.js';
import { reportHtml } from '../../src/output/html/page.js';
import type { AnyReport } from '../../src/output/crawl-report.js';
import { verdictOf } from '../../src/output/html/verdict.js';
import { type SourceReport, UNKNOWN } from '../../src/output/report.js';
import { findBrowser } from '../../src/web/browser/find.js';
import { harvestArguments, runCli } from '../cli/run.js';
import { scratchFolder } from '../folders.js';
import { serveWarehouse } from '../sites/warehouse.js';
import { DIALECTS, scratchStore } from '../store/databases.js';
import { putPage, putRecords, SHOP } from './fill.js';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: await findBrowser() });
  return () => browser.close();
});

/** Opens a report offline. `noise` collects whatever it loads, logs or throws. */
async function open(file: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  onTestFinished(() => page.close());
  const { href } = pathToFileURL(file);
  const noise: string[] = [];
  page.on('request', (request) => request.url() !== href && noise.push(request.url()));
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.message));
  await page.goto(href);
  return { page, noise };
}

/** Chromium's XML parser stands in for a feed reader's. */
const entriesOf = (page: Page, feed: string) =>
  page.evaluate((xml) => {
    const entries = new DOMParser().parseFromString(xml, 'application/xml').querySelectorAll('entry, parsererror');
    return Array.from(entries, (one) => ['title', 'content'].map((name) => one.querySelector(name)?.textContent));
  }, feed);

const HOSTILE = `"'></td></title></script><script>console.log(1)</script><img src=x>&amp;\u202e${'W'.repeat(300)}`;

function sourceOf(text: string, coverage: Coverage, source = SHOP): SourceReport {
  const tried = { informative: true, queries: 2, pages: 4, newRecords: 30 };
  const outcomes = ['cut', 'refused', 'failed', 'blocked', 'unchecked'] as const;
  const plan = {
    ...{ coverage, pageSize: 10, cap: 50, surveyed: true, expectedPages: null, evidence: [text] },
    inputs: [{ name: 'a', label: text, role: 'selects' as const, evidence: text, values: 3 }],
    templates: [['a'], ['b'], ['a', 'c']].map((inputs) => ({ ...tried, inputs })),
    keywords: [{ word: text, pages: 1, newRecords: 5 }],
    gaps: outcomes.map((outcome) => ({ query: { a: text }, outcome, reason: text, hidden: 7 })),
  };
  const failed = [{ url: 'javascript:console.log(1)', reason: text }];
  const account = { startedAt: '', requests: 12, volatile: [], skipped: 1, unconfirmed: 0 };
  return {
    ...{ source, url: SHOP + text, records: 90, requests: 12, stopped: 'finished', coverage },
    ...{ failures: 1, changes: null, error: text },
    harvest: { ...account, mode: 'http', plan, failed, curve: [[12, 90]] },
  };
}

const reportOf = (...sources: SourceReport[]): AnyReport => ({
  ...{ records: 90, requests: 12, stopped: 'finished', sources },
  coverage: sources[0]?.coverage ?? UNKNOWN,
});

test("a harvest's report leads with the verdict, filters its records and shows the changes", async () => {
  const site = await serveWarehouse(60, { cap: 30 });
  const out = scratchFolder();
  await runCli(...harvestArguments(site.url, out));
  site.state.items[0]!.price = '£1.00';
  const file = join(out, 'report.html');
  const { stderr } = await runCli(...harvestArguments(site.url, out));
  expect(stderr).toContain(file);
  expect(stderr).toMatch(/^Evidence +\w/m);

  const { page, noise } = await open(file);
  expect(await page.locator('h1').innerText()).toBe('Got all 60 records behind the form.');
  expect(await page.locator('.tree').innerText()).toContain('Depot');
  expect(await page.locator('del, ins').allInnerTexts()).toEqual(['£10.50', '£1.00']);
  expect(await page.locator('.sample th').allInnerTexts()).toEqual(['Name', 'Depot', 'Price']);
  expect(await page.getByRole('row', { name: /^Price money/ }).innerText()).toMatch(/100%\s+£1\.00 · £/);
  await page.getByRole('searchbox').fill('ANVIL brass');
  expect(await page.locator('.sample tbody tr:visible').allInnerTexts()).toEqual([
    expect.stringContaining('Brass anvil'),
  ]);
  expect(await page.locator('output').innerText()).toBe('1 of 60');

  const colours = () =>
    page.evaluate(() => [getComputedStyle(document.body)].map((style) => [style.color, style.backgroundColor]));
  const light = await colours();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(new Set([light, await colours()].flat(2)).size).toBe(4);
  expect(noise).toEqual([]);

  const feed = readFileSync(join(out, 'changes.atom'), 'utf8');
  expect(await entriesOf(page, feed)).toEqual([['changed: Brass anvil mark 0', 'Price: £10.50 → £1.00']]);

  await runCli('refresh', '--out', out, '--delay', '0');
  expect(readFileSync(file, 'utf8')).toContain('<h1>Found no changes.</h1>');
});

test.each(DIALECTS)("a site's text stays text, and within a phone's width, from %s", async (dialect) => {
  const store = await scratchStore(dialect);
  await putRecords(store, { [HOSTILE]: { [HOSTILE]: 'before' } });
  await putRecords(store, { [HOSTILE]: { [HOSTILE]: HOSTILE } });
  await putPage(store, 1, HOSTILE, HOSTILE);
  const crawl = {
    ...{ pages: { fresh: 1, expired: 0 }, visited: { page: 1, copy: 4 }, waiting: 0, notQueued: { copies: 9 } },
    traps: [{ site: HOSTILE, trap: 'copies' as const, pattern: HOSTILE, addresses: 9, example: SHOP + HOSTILE }],
    ...{ failures: 1, failed: [{ url: HOSTILE, reason: HOSTILE }] },
  };
  const report = { ...reportOf(sourceOf(HOSTILE, UNKNOWN), sourceOf(HOSTILE, UNKNOWN, HOSTILE)), crawl };
  const file = join(scratchFolder(), 'report.html');
  writeFileSync(file, await reportHtml(store.db, report));

  const { page, noise } = await open(file, { viewport: { width: 320, height: 640 } });
  expect(await page.locator('script, img').count()).toBe(1);
  expect(await page.locator('a:not([href^="http://shop.test/"])').count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const change = { change: 'added', id: 'a', source: SHOP, url: SHOP + HOSTILE, at: '' } as const;
  const feed = atomFeed(HOSTILE, [{ ...change, fields: { a: 'Oak <]]>&\0\uffff' } }]);
  expect(await entriesOf(page, feed)).toEqual([['added: Oak <]]>&  ', 'a: Oak <]]>&  ']]);
  const form = page.locator('details[open]');
  expect(await form.locator('ins').innerText()).toContain('<script>console.log(1)</script><img src=x>&amp; W');
  expect(await form.locator('.tree li li bdi').allInnerTexts()).toEqual(['× c']);
  expect(await page.locator('h2:visible').allInnerTexts()).toEqual(
    expect.arrayContaining([
      'Page classes',
      'Traps avoided',
      'Keywords that paid',
      'What the verdict rests on',
      'What needs attention',
    ]),
  );
  expect(noise).toEqual([]);
});

test('the file does not grow with the store', async () => {
  const store = await scratchStore('sqlite');
  const sizeWith = async (length: number) => {
    await putRecords(store, Object.fromEntries(Array.from({ length }, (_, i) => [`r${i}`, { name: 'x'.repeat(999) }])));
    return (await reportHtml(store.db, reportOf(sourceOf('', UNKNOWN)))).length;
  };
  const small = await sizeWith(600);
  expect(await sizeWith(6000)).toBeLessThan(1.1 * small);
});

test.each([
  [UNKNOWN, 'Got 90 records from the form, and there may be more.'],
  [
    { verdict: 'estimated', basis: 'overlap', estimate: 100, low: 95, high: 120 } as const,
    'Got 90 records from the form: 90% of about 100 (95 to 120).',
  ],
])('the verdict claims no more than %j', (coverage, sentence) => {
  const verdict = verdictOf({ ...reportOf(sourceOf('', coverage)), stopped: 'limit' });
  expect(verdict).toMatchObject({ tone: 'fair', sentence, detail: expect.stringContaining('stopped at its limit') });
});
