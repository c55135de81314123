import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import Libsql from 'libsql';
import { ParquetFile, readParquet } from 'parquet-wasm/node';
import readXlsx from 'read-excel-file/node';
import { expect, test } from 'vitest';
import type { Fields } from '../../src/extract/answer.js';
import { type ExportOptions, exportData } from '../../src/index.js';
import { xlsxOf } from '../../src/output/export/xlsx.js';
import { openStore } from '../../src/store/open.js';
import { scratchFolder } from '../folders.js';
import { putRecords, SHOP } from './fill.js';

const PAYMENTS = "Zahlungen: [alle]/'2021'";
const grant = (Name: string, Betrag: string, payments: Fields[] = []) => ({
  ...{ Name, Betrag, Amt: '00120', Tag: '03.04.2021', Offen: true, id: { formula: '1+1' }, name: 'x' },
  [PAYMENTS]: payments,
});
const GRANTS = {
  a: grant('=1+1', '1.234,50 €', [{ Rate: '1.000', Am: '01.02.2022 10:30' }, { Rate: '5' }]),
  b: grant('北京 "<&>"', 'auf Anfrage'),
  ...Object.fromEntries(['c', 'd', 'e'].map((id) => [id, grant(id, '7,00 €')])),
};

async function storeOf(...sources: Record<string, Fields>[]) {
  const out = scratchFolder();
  const store = await openStore({ out }, { create: true });
  for (const [index, records] of sources.entries()) await putRecords(store, records, SHOP + index, { language: 'de' });
  await store.close();
  return async (format: ExportOptions['format'], options = {}) => {
    const to = join(out, 'exports', `file.${format}`);
    await exportData({ out, format, to, bare: true, ...options });
    return to;
  };
}

const sheetsOf = async (file: string) =>
  Object.fromEntries((await readXlsx(file)).map(({ sheet, data }) => [sheet, data]));
const parquetRows = (file: string) =>
  JSON.parse(JSON.stringify(tableFromIPC(readParquet(readFileSync(file)).intoIPCStream()).toArray()));

test('xlsx has typed cells, a sheet for each sub-table, and one on where the data came from', async () => {
  const sheets = await sheetsOf(await (await storeOf(GRANTS))('xlsx'));
  const day = new Date('2021-04-03');
  expect(sheets.records?.slice(0, 3)).toEqual([
    ['id', 'url', 'Name', 'Betrag', 'Amt', 'Tag', 'Offen', 'fields.id', 'name'],
    ['a', `${SHOP}a`, '=1+1', 1234.5, '00120', day, true, '{"formula":"1+1"}', 'x'],
    ['b', `${SHOP}b`, '北京 "<&>"', 'auf Anfrage', '00120', day, true, '{"formula":"1+1"}', 'x'],
  ]);
  const [, payments, about] = Object.values(sheets);
  expect(payments).toEqual([
    ['id', 'Rate', 'Am'],
    ['a', 1000, expect.toSatisfy((time: Date) => Math.abs(+time - Date.parse('2022-02-01T10:30Z')) < 10)],
    ['a', 5, null],
  ]);
  expect(about?.[1]).toEqual(
    expect.arrayContaining([`${SHOP}0`, 5, expect.stringMatching(/^complete/), expect.stringContaining('"Betrag"')]),
  );
});

test('a table goes on in further sheets, each with the header, and a date that Excel lacks stays text', async () => {
  const file = join(scratchFolder(), 'split.xlsx');
  const days = ['1899-12-31', '1999-01-01', '1999-01-02'];
  const table = {
    name: 'days',
    columns: [{ name: 'day', type: 'date' as const }],
    rows: () => [days.map((day) => [day])],
  };
  await writeFile(file, xlsxOf([table], 3));
  expect(await sheetsOf(file)).toEqual({
    days: [['day'], ['1899-12-31'], [new Date('1999-01-01')]],
    'days (2)': [['day'], [new Date('1999-01-02')]],
  });
});

test('a cell that xlsx cannot hold is refused by name, and the earlier file stays', async () => {
  const exported = await storeOf({ a: { Text: 'x'.repeat(32_768) } });
  const to = await exported('sqlite');
  writeFileSync(to, 'earlier');
  await expect(exported('xlsx', { to })).rejects.toThrow('Text of a has 32,768 characters, and xlsx holds 32,767');
  expect([readdirSync(join(to, '..')), readFileSync(to, 'utf8')]).toEqual([['file.sqlite'], 'earlier']);
});

test('sqlite has typed columns, and sub-tables that join by id and source', async () => {
  const db = new Libsql(await (await storeOf(GRANTS, { a: { Amt: '5', Betrag: '2,50 €' } }))('sqlite'));
  const rows = (sql: string) => db.prepare(sql).raw().all();
  expect(
    rows(`select Betrag, Amt, date(Tag), Offen, "name (2)" from records where id in ('a', 'b') order by rowid`),
  ).toEqual([
    [1234.5, '00120', '2021-04-03', 1, 'x'],
    [null, '00120', '2021-04-03', 1, 'x'],
    [2.5, '5', null, null, null],
  ]);
  expect(rows(`select Name, sum(Rate) from records join "${PAYMENTS}" using (id, source)`)).toEqual([['=1+1', 1005]]);
  expect(rows('select source, records from about')).toEqual([
    [`${SHOP}0`, 5],
    [`${SHOP}1`, 1],
  ]);
});

test('parquet has typed columns, a sub-table as a list of structs, and its origin in the footer', async () => {
  const file = await (await storeOf(GRANTS))('parquet');
  const [first, second] = parquetRows(file);
  expect(first).toMatchObject({
    Name: '=1+1',
    Betrag: 1234.5,
    Amt: '00120',
    Tag: Date.parse('2021-04-03'),
    Offen: true,
  });
  expect(first[PAYMENTS]).toEqual([
    { Rate: 1000, Am: Date.parse('2022-02-01T10:30Z') },
    { Rate: 5, Am: null },
  ]);
  expect(second).toMatchObject({ Name: '北京 "<&>"', Betrag: null, [PAYMENTS]: [] });
  const footer = (await ParquetFile.fromFile(new Blob([readFileSync(file)]))).metadata().fileMetadata();
  expect(JSON.parse(footer.keyValueMetadata().get('deeptrawl'))).toMatchObject([{ source: `${SHOP}0`, records: 5 }]);
});

test('an export of several row groups is whole, tells its progress, and can be cancelled', async () => {
  const texts = Array.from({ length: 2500 }, (_, i) => `${i} ${'x'.repeat(9000)}`);
  const exported = await storeOf(Object.fromEntries(texts.map((text, i) => [`r${i}`, { text }])));
  const events: unknown[] = [];
  const file = await exported('parquet', { onProgress: (event: unknown) => events.push(event) });
  expect(parquetRows(file).map(({ text }: Fields) => text)).toEqual(texts);
  expect(events).toEqual([1000, 2000, 2500].map((done) => ({ type: 'progress', done })));

  for (const format of ['xlsx', 'sqlite', 'csv'] as const) {
    const stop = new AbortController();
    const cancelled = exported(format, { signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) });
    await expect(cancelled).rejects.toThrow('enough');
    expect(existsSync(file.replace('parquet', format))).toBe(false);
  }
});
