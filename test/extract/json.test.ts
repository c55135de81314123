import { expect, test } from 'vitest';
import type { Count } from '../../src/extract/answer.js';
import { learnLayout, looksLikeResults } from '../../src/extract/learn.js';
import { ResultReader } from '../../src/extract/reader.js';
import { blank, cards, each, type Firm, firms, html, json } from './site.js';

type Wrap = (rows: readonly Firm[]) => unknown;
const some = firms.slice(0, 8);

function readerOf(wrap: Wrap, drawn = cards(some)): ResultReader {
  const view = json(wrap(some));
  return new ResultReader(
    learnLayout({ answer: { view, query: {} }, repeat: view, others: [], drawn: html(drawn).page })!,
    blank.page,
  );
}

const towns = Array.from({ length: 30 }, (_, i) => ({ value: `Parish ${i}`, count: 900 + i }));

test.each<[string, Wrap, Count]>([
  ['a bare array', (rows) => rows, {}],
  [
    'beside facets',
    (rows) => ({ facets: { towns, total: 30 }, items: rows, meta: { totalCount: 412, page: 1, totalPages: 52 } }),
    { total: 412 },
  ],
  [
    'GraphQL',
    (rows) => ({ data: { firms: { totalCount: 412, edges: rows.map((node) => ({ node })) } } }),
    { total: 412 },
  ],
  [
    'Elasticsearch',
    (rows) => ({
      _shards: { total: 5000 },
      hits: { total: { value: 100, relation: 'gte' }, hits: rows.map((_source) => ({ _source })) },
    }),
    { total: 100, approximate: true },
  ],
  [
    'a batch',
    (rows) => ({
      results: [
        { nbHits: 412, hits: rows },
        { nbHits: 9000, hits: [] },
      ],
    }),
    { total: 412 },
  ],
  [
    'DataTables',
    (rows) => ({ draw: 70, recordsTotal: 3000, recordsFiltered: 412, data: rows }),
    { total: 412, grandTotal: 3000 },
  ],
  ['jqGrid', (rows) => ({ page: 1, total: 52, records: 41, rows }), { total: 41 }],
  ['a count of the page', (rows) => ({ count: rows.length, rows }), {}],
  ['a cut', (rows) => ({ truncated: true, rows }), { cutNotice: true }],
  [
    'a sentence',
    (rows) => ({ message: 'Found 412. Only the first 100 are shown.', rows }),
    { total: 412, cutNotice: true, cap: 100 },
  ],
  ['an object of records', (rows) => ({ byCode: Object.fromEntries(rows.map((firm) => [firm.code, firm])) }), {}],
])('records and counts: %s', (_, wrap, count) => {
  const rows = firms.slice(20, 25);
  const reading = readerOf(wrap).read(json(wrap(rows)), {}, 1);
  expect(reading.records.map(({ url, fields }) => ({ url, fields }))).toEqual(
    rows.map((fields) => ({ url: `https://register.test/firm/${fields.code}`, fields })),
  );
  expect(reading.count).toEqual(count);
});

test('arrays are named by the columns that they are drawn in, and their markup is read', () => {
  const wrap: Wrap = (rows) => ({
    data: rows.map((firm) => [firm.since, `<a href="/firm/${firm.code}">${firm.name}</a>`, firm.town]),
  });
  const drawn = `<table><thead><tr><th>Name<th>Town</thead>${each(some, (firm) => `<tr><td>${firm.name}<td>${firm.town}`)}</table>`;
  const firm = firms[30]!;
  expect(readerOf(wrap, drawn).read(json(wrap([firm])), {}, 1).records).toMatchObject([
    {
      url: `https://register.test/firm/${firm.code}`,
      fields: { 'column 1': firm.since, Name: firm.name, Town: firm.town },
    },
  ]);
});

test('a list that comes as markup is read as a page is', () => {
  const wrap: Wrap = (rows) => ({ total: 412, html: cards(rows) });
  expect(readerOf(wrap).read(json(wrap([firms[30]!])), {}, 1)).toMatchObject({
    records: [{ fields: { title: firms[30]!.name } }],
    count: { total: 412 },
  });
});

test('a reply that only fills a list of options has no records', () => {
  const drawn = html(`<select>${towns.map(({ value }) => `<option>${value}`).join('')}</select>`).page;
  expect(looksLikeResults(json(towns), [], drawn)).toBe(0);
  expect(looksLikeResults(json({ items: some }), [], drawn)).toBe(0);
});

test.each<[unknown, string | undefined]>([
  [{ items: [] }, 'nothing-found'],
  [{ items: null, total: 0 }, 'nothing-found'],
  [{ items: [], message: 'Enter at least 3 characters.' }, 'refused'],
  [{ errors: [{ message: 'Town is required' }] }, 'refused'],
  [{ items: [], total: 0, errors: [{ message: 'E_UPSTREAM' }] }, undefined],
  [{ items: [], message: 'Session expired' }, undefined],
  [{ items: [], total: 40 }, undefined],
  [{ login: true }, undefined],
])('%j says %s', (value, says) => {
  expect(readerOf((items) => ({ items })).read(json(value), {}, 1).says).toBe(says);
});

test('keys that the page never shows are kept, and hidden', () => {
  const wrap: Wrap = (rows) =>
    rows.map(({ name, trade, town }, i) => ({ name, trade, town, shard: `zq${i}x`, _rev: 7000 + i }));
  const reader = readerOf(wrap);
  expect(reader.layout.hidden).toEqual(['shard', '_rev']);
  expect(reader.read(json(wrap(some)), {}, 1).records[0]?.fields).toHaveProperty('shard', 'zq0x');
});

test("values are named by a grid's headings, which stand outside its scrolling panes", () => {
  const wrap: Wrap = (rows) => ({ list: rows.map(({ name, town }) => ({ f1: name, f2: town })) });
  const body = `<table>${each(some, (firm) => `<tr><td>${firm.name}<td>${firm.town}`)}</table>`;
  const drawn = `<div><div><table><tr><th>Name<th>Town</table></div>${'<div>'.repeat(4)}${body}${'</div>'.repeat(5)}`;
  const [record] = readerOf(wrap, drawn).read(json(wrap(some)), {}, 1).records;
  expect(Object.keys(record!.fields)).toEqual(['Name', 'Town']);
});
