import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import type { Fields } from '../../src/extract/answer.js';
import { csvOf } from '../../src/output/export/csv.js';
import { archiveExchange } from '../../src/store/archive.js';
import { openStore } from '../../src/store/open.js';
import type { Dialect, Store } from '../../src/store/store.js';
import { harvestArguments, runCli } from '../cli/run.js';
import { parseLines, readLines, scratchFolder } from '../folders.js';
import { serveWarehouse } from '../sites/warehouse.js';
import { all, DIALECTS, scratchLocation } from '../store/databases.js';
import { putPage, putRecords, SHOP } from './fill.js';

async function exporterOf(dialect: Dialect, fill: (store: Store) => Promise<unknown>) {
  const location = await scratchLocation(dialect);
  const store = await openStore(location, { create: true });
  await fill(store).finally(() => store.close());
  const place = location.store ? ['--store', location.store] : ['--out', location.out];
  return (...flags: string[]) => runCli('export', ...place, ...flags);
}

async function csvRows(fields: Fields, notices: string[] = []): Promise<string[][]> {
  const columns = Object.keys(fields).map((name) => ({ name, type: 'text' as const }));
  const table = { name: 'records', columns, rows: () => [[Object.values(fields)]] };
  return parse((await all(csvOf(table, (notice) => notices.push(notice)))).join(''), { bom: true });
}

async function readWarc(file: string) {
  const records = [];
  for await (const record of new WARCParser([readFileSync(file)])) {
    const { warcType: type, warcTargetURI: url } = record;
    records.push({ type, url, line: record.httpHeaders?.statusline, body: Buffer.from(await record.readFully(true)) });
  }
  return records;
}

describe.each(DIALECTS)('on %s', (dialect) => {
  test('CSV has a column for every field of any record, and marks its encoding', async () => {
    const many = Object.fromEntries(Array.from({ length: 1200 }, (_, i) => [`r${i}`, { name: `n${i}` }]));
    const last = { name: 'Книга, "北京"\nsecond line', url: 'own', tags: ['a', 'b'], size: { mm: 3 } };
    const run = await exporterOf(dialect, (store) => putRecords(store, { ...many, last }));
    const file = join(scratchFolder(), 'out.csv');
    expect(await run('--format', 'csv', '--to', file)).toMatchObject({ code: 0, stdout: '' });
    const text = readFileSync(file, 'utf8');
    expect(text).toMatch(/^\uFEFF"id","url","name","fields.url","tags","size","source",.*\r\n/);
    const rows = parse(text, { bom: true, columns: true });
    expect(rows).toHaveLength(1201);
    expect(rows.at(-1)).toMatchObject({
      name: last.name,
      url: `${SHOP}last`,
      'fields.url': 'own',
      tags: 'a; b',
      size: '{"mm":3}',
    });
  });

  test('a store without forms exports its pages, and says what WARC needs', async () => {
    const run = await exporterOf(dialect, (store) => putPage(store, 1, 'Home', 'Welcome'));
    expect(parseLines((await run()).stdout)).toMatchObject([{ title: 'Home', text: 'Welcome' }]);
    expect(await run('--format', 'warc')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('--archive'),
    });
  });

  test('warcio reads back every byte, of replies without headers too', async () => {
    const body = Buffer.from([0, 255, 13, 10, 13, 10, 128]);
    const request = { method: 'POST', url: `${SHOP}find?q=1`, body: Buffer.from('a=b') } as const;
    const reply = { url: request.url, status: 404, headers: {}, cookies: [], body };
    const run = await exporterOf(dialect, (store) => archiveExchange(store, { request, reply }, []));
    const file = join(scratchFolder(), 'out.warc.gz');
    await run('--format', 'warc', '--to', file);
    expect(readFileSync(file).readUInt16BE()).toBe(0x1f8b);
    expect(await readWarc(file)).toMatchObject([
      { type: 'warcinfo' },
      { type: 'response', url: request.url, line: 'HTTP/1.1 404 Not Found', body },
      { type: 'request', url: request.url, line: 'POST /find?q=1 HTTP/1.1', body: request.body },
    ]);
  });
});

test('an archived harvest exports its records and every request', async () => {
  const site = await serveWarehouse(25);
  const out = scratchFolder();
  await runCli(...harvestArguments(site.url, out, '--archive'));
  expect(parseLines((await runCli('export', '--out', out)).stdout)).toEqual(readLines(out, 'records.jsonl'));
  await runCli('export', '--out', out, '--format', 'warc', '--to', join(out, 'all.warc'));
  const replies = (await readWarc(join(out, 'all.warc'))).filter(
    ({ url, type }) => type === 'response' && url.includes('/find'),
  );
  expect(replies).toHaveLength(site.requestsTo('/find').length);
  expect(replies.map(({ body }) => body.toString()).join('')).toContain(site.state.items[24]!.name);
});

test('CSV says when it cuts a cell', async () => {
  const notices: string[] = [];
  expect((await csvRows({ long: 'x'.repeat(40_000) }, notices))[1]![0]).toHaveLength(32_767);
  expect(notices).toEqual([expect.stringContaining('Cut 1 cell')]);
});

test('no cell or heading is a formula, and a negative number stays one', async () => {
  const fields = { '=A1': '=1+1', b: ' @SUM(A1)', c: '-2+3', d: '-12.5', e: -4, f: ['+1', 'x'], g: '＝1', h: '\x1b=1' };
  expect(await csvRows({ id: 'a', ...fields })).toEqual([
    ['id', "'=A1", 'b', 'c', 'd', 'e', 'f', 'g', 'h'],
    ['a', "'=1+1", "' @SUM(A1)", "'-2+3", '-12.5', '-4', "'+1; x", "'＝1", "' =1"],
  ]);
  const text = fc.string({ unit: fc.constantFrom(...'=+@a1,;"\' \t\r\n'.split('')) });
  const property = fc.asyncProperty(text, async (value) => {
    const cell = (await csvRows({ id: value }))[1]![0];
    expect([value, `'${value}`]).toContain(cell);
    expect(cell).not.toMatch(/^\s*[=+@]/);
  });
  await fc.assert(property, { seed: 1 });
});
