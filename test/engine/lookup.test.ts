import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import ExcelJS from 'exceljs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startDemoSite } from '../../src/demo/site.js';
import { harvest, lookup } from '../../src/index.js';
import { runCli, startCli } from '../cli/run.js';
import { readJson, readLines, scratchFolder } from '../folders.js';
import { serveLicences, serveParcels, servePermits, serveWelshStock } from '../sites/exact-forms.js';

async function open<Site extends { url: string; close(): Promise<void> }>(serving: Promise<Site>) {
  const [site, out] = [await serving, scratchFolder()];
  onTestFinished(() => site.close());
  const table = () =>
    parse<Record<string, string>>(readFileSync(join(out, 'lookups.csv')), { bom: true, columns: true });
  return { site, out, table, options: { urls: [site.url], out, delayMs: 0 } };
}

const STOCK = ['Cod y nwydd=W-{4001..4024}', 'Siop'];

test('found, not found and failed are told apart by behaviour alone, and a later run tells what changed', async () => {
  const { site, out, table, options } = await open(serveWelshStock());
  const { stock, hiccups, broken } = site.state;
  hiccups.add('W-4012 g').add('W-4020 d');
  broken.add('W-4013 d');
  expect(await lookup({ ...options, each: STOCK })).toMatchObject({
    lookups: { asked: 48, found: 33, notFound: 14, failed: 1 },
    coverage: { verdict: 'unknown' },
  });
  for (const { 'Cod y nwydd:': code = '', Siop: shop, outcome, text } of table().map((row) => ({
    'Cod y nwydd:': Object.values(row)[0],
    ...row,
  }))) {
    const key = `${code} ${shop === 'De' ? 'd' : 'g'}`;
    const answer = stock.get(key) === 0 ? 'Wedi gwerthu allan.' : `Mae ${stock.get(key)} uned ar gael.`;
    expect([key, outcome, text]).toEqual([
      key,
      ...(broken.has(key) ? ['failed', ''] : stock.has(key) ? ['found', answer] : ['not found', '']),
    ]);
  }
  expect(readLines(out, 'records.jsonl').map(({ query }) => query)).toContainEqual({
    cod: 'W-4004',
    siop: 'd',
    uned: 'kg',
  });

  broken.clear();
  const retried = await lookup({ ...options, each: STOCK });
  expect(retried).toMatchObject({ records: 34, lookups: { failed: 0 }, coverage: { verdict: 'complete' } });
  expect(retried.requests).toBeLessThan(8);

  stock.set('W-4006 g', 0).delete('W-4007 d');
  await lookup({ ...options, each: ['cod=W-{4001..4010}', 'Siop'] });
  expect(
    readLines(out, 'changes.jsonl')
      .map(({ change, query }) => [change, query.cod, query.siop])
      .sort(),
  ).toEqual([
    ['changed', 'W-4006', 'g'],
    ['removed', 'W-4007', 'd'],
  ]);
  expect((await runCli('changes', '--out', out)).stdout).toMatch(/W-4006.*Mae 4 uned ar gael. → Wedi gwerthu allan/);
});

test('a site that begins to say "not found" to everything is not believed', async () => {
  const { site, table, options } = await open(serveWelshStock());
  await lookup({ ...options, each: STOCK });
  site.state.answersLeft = 30;
  const report = await lookup({ ...options, each: STOCK });
  expect(report).toMatchObject({ records: 34, stopped: 'blocked', sources: [{ changes: { removed: 0 } }] });
  expect(table().at(-1)).toMatchObject({ outcome: 'failed' });
  site.state.answersLeft = Infinity;
  expect((await lookup({ ...options, each: STOCK })).lookups).toEqual({
    asked: 48,
    found: 34,
    notFound: 14,
    failed: 0,
  });
});

test('a harvest with a seed table finds out that the answers are no lists', async () => {
  const { out, options } = await open(serveWelshStock());
  const seeds = join(out, 'codes.txt');
  writeFileSync(seeds, 'W-4001\nW-4004\nW-4006\nW-4008\nW-4009\n');
  const report = await harvest({ ...options, seeds, set: { Uned: 'Cilo' } });
  expect(report).toMatchObject({ records: 8, lookups: { notFound: 2 }, coverage: { verdict: 'unknown' } });
});

test('a workbook is asked of a JSON API over HTTP, and comes back with its zeros and its other columns', async () => {
  const { site, out, options } = await open(serveParcels());
  const [seeds, book] = [join(out, 'parcels.xlsx'), new ExcelJS.Workbook()];
  const sheet = book.addWorksheet('May');
  sheet.addRows([
    ['Parcels of May'],
    [],
    ['Buyer', '伝票番号'],
    ...Array.from({ length: 30 }, (_, i) => [`No. ${i}`, i + 1]),
  ]);
  sheet.mergeCells('A1:B1');
  sheet.getColumn(2).numFmt = '00000';
  await book.xlsx.writeFile(seeds);
  const report = await lookup({ ...options, seeds });
  expect(report).toMatchObject({
    lookups: { found: 22, notFound: 8, failed: 0 },
    sources: [{ harvest: { mode: 'http' } }],
  });
  expect(site.requests.length).toBeLessThan(45);
  const back = (await new ExcelJS.Workbook().xlsx.readFile(join(out, 'lookups.xlsx'))).worksheets[0]!;
  expect([1, 3].map((row) => (back.getRow(row).values as unknown[]).slice(1, 8).map(String))).toEqual([
    ['Buyer', '伝票番号', 'outcome', 'code', 'state', 'weight', 'town'],
    ['No. 1', '00002', 'found', 'OK', '配達済み', '1', '京都'],
  ]);
});

test('a lookup that is killed goes on where it was, and checks its requirements', async () => {
  const { site, out, table } = await open(serveLicences((number) => number % 3 === 0 && number < 2000));
  const command = ['lookup', site.url, '--each', 'n=L{1001..1150}', '--out', out, '--delay'];
  const { child, ended } = startCli(...command, '20');
  await vi.waitUntil(() => site.requests.length > 70, { timeout: 60_000 });
  child.kill('SIGKILL');
  expect((await ended).stderr).toContain('150 questions: about as many requests, which takes at least 3 seconds.');
  expect((await runCli(...command, '0', '--require', 'complete', '--min-records', '51')).code).toBe(4);
  expect(readJson(out, 'report.json')).toMatchObject({
    lookups: { found: 50, notFound: 100 },
    unmet: [expect.any(String)],
  });
  expect(site.requests.length).toBeLessThan(180);
  expect(table()[1]).toMatchObject({ Titulaire: "'=Café 1002", État: 'Retirée' });
  expect(readLines(out, 'records.jsonl')[0].fields.rows).toHaveLength(3);
});

test('"found" is learned late if the first questions all miss, and nothing is certain if all do', async () => {
  const { out, options } = await open(serveLicences((number) => number === 1299));
  const none = await lookup({ ...options, each: ['n=L{1001..1005}'] });
  expect(none).toMatchObject({ lookups: { notFound: 5 }, coverage: { verdict: 'unknown' } });
  expect(none.sources[0]?.warnings?.[0]).toContain('Nothing was found');
  const late = await lookup({ ...options, each: ['n=L{1001..1300}'] });
  expect(late).toMatchObject({ lookups: { found: 1, notFound: 299 }, coverage: { verdict: 'complete' } });
  expect(late.requests).toBeLessThan(320);
  expect(readLines(out, 'records.jsonl')[0].fields).toMatchObject({ Titulaire: '=Café 1299', Commune: 'Lyon' });
});

test.each([
  ['a read-only box', (_: string, state: string) => `<label>Permit <input readonly value="${state}"></label>`],
  ['a picture in a cell', (_: string, state: string) => `<dl><dt>Permit<dd><img src="s.png" alt="${state}"></dl>`],
  ['a line whose label repeats the question', (permit: string, state: string) => `<p>Permit ${permit}: ${state}</p>`],
])('an answer is read from %s', async (_, answer) => {
  const { out, options } = await open(servePermits(answer));
  await lookup({ ...options, each: ['n=P-{001..005}'] });
  expect(
    readLines(out, 'records.jsonl')
      .map(({ query, fields }) => [query.n, fields])
      .sort(),
  ).toEqual([
    ['P-002', { Permit: 'Issued' }],
    ['P-003', { Permit: 'Expired' }],
    ['P-004', { Permit: 'Issued' }],
  ]);
});

test('a tip that happens to come twice beside "not found" is no answer', async () => {
  const tips = ['Recycle glass', 'Visit the library', 'Pay online', 'Swim for free', 'Dogs need tags'];
  let [views, viewsOfFirst] = [0, 0];
  const tipFor = (permit: string) => (permit === 'P-001' && viewsOfFirst++ < 2 ? 'Vote in May' : tips[views++ % 5]);
  const { options } = await open(
    servePermits(
      (permit, state) => `<p>${state} for ${Number(permit.slice(2))} weeks.</p>`,
      (permit) => `<div class="tip">${tipFor(permit)}</div>`,
    ),
  );
  expect((await lookup({ ...options, each: ['n=P-{001..024}'] })).lookups).toMatchObject({ found: 18, notFound: 6 });
});

test('the example of the manual runs on a schedule, and a form that lists is looked up too', async () => {
  const { site, out, table, options } = await open(startDemoSite());
  const command = [
    'lookup',
    `${site.url}check`,
    '--seeds',
    'seeds/demo-products.csv',
    '--each',
    'Region',
    '--delay',
    '0',
  ];
  await runCli('schedule', 'add', 'stock', '--every', '1d', '--out', out, '--', ...command);
  expect((await runCli('schedule', 'run', '--once', '--out', out)).code).toBe(0);
  expect(readJson(out, 'report.json').lookups).toEqual({ asked: 24, found: 18, notFound: 6, failed: 0 });
  const { region, inStock } = site.records.find(({ code }) => code === 'GAR-1007')!;
  expect(table()).toContainEqual(expect.objectContaining({ Shelf: '004', Region: region, 'In stock': `${inStock}` }));

  const toys = await lookup({ ...options, each: ['name={puzzle,zeppelin,top}'] });
  const expected = site.records.filter(({ name }) => /puzzle|top/.test(name));
  expect(toys.sources[1]).toMatchObject({ records: expected.length, lookups: { found: 2, notFound: 1 } });
  expect(table()).toHaveLength(expected.length + 1);
});
