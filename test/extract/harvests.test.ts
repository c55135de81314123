// What must hold from one page, and one harvest, to the next.
import { describe, expect, test } from 'vitest';
import type { FoundRecord } from '../../src/extract/answer.js';
import { sameContent } from '../../src/extract/compare.js';
import { layoutSchema } from '../../src/extract/layout.js';
import { learnLayout } from '../../src/extract/learn.js';
import { ResultReader } from '../../src/extract/reader.js';
import { parsePage } from '../../src/page/page.js';
import { blank, cards, each, type Firm, firms, html, json, readerFor, recordsIn } from './site.js';

type Draw = (rows: readonly Firm[]) => string;
type Key = keyof Firm;

const nextHarvest = ({ layout }: ResultReader, page = blank.page) =>
  new ResultReader(layoutSchema.parse(JSON.parse(JSON.stringify(layout))), page);
const textsOf = ({ fields }: FoundRecord) => Object.values(fields);

/** The records that a second harvest would report as added or changed. */
function changed(before: readonly FoundRecord[], after: readonly FoundRecord[], { layout }: ResultReader) {
  const stored = new Map(before.map(({ id, fields }) => [id, fields]));
  return after.filter(({ id, fields }) => !stored.has(id) || !sameContent(stored.get(id)!, fields, layout));
}

const HEADINGS: Record<Key, string> = {
  code: 'Nummer',
  name: 'Firma',
  trade: 'Gewerk',
  town: 'Ort',
  fee: 'Gebühr',
  since: 'Seit',
};
const cells = (keys: readonly Key[], draw: (key: Key) => string) => keys.map(draw).join('');
const SHAPES: Record<string, (rows: readonly Firm[], keys: readonly Key[]) => string> = {
  'a table with plain headings': (rows, keys) =>
    `<table><tr>${cells(keys, (key) => `<td><b>${HEADINGS[key]}</b>`)}${each(rows, (firm) => `<tr>${cells(keys, (key) => `<td>${firm[key]}`)}`)}</table>`,
  'a grid of blocks': (rows, keys) =>
    `<div role="table"><div class="zeile" role="row">${cells(keys, (key) => `<div role="columnheader">${HEADINGS[key]}</div>`)}</div>${each(rows, (firm) => `<div class="zeile" role="row">${cells(keys, (key) => `<div role="cell">${firm[key]}</div>`)}</div>`)}</div>`,
  'cards with terms': (rows, keys) =>
    `<div>${each(rows, (firm) => `<article class="karte"><dl>${cells(keys, (key) => `<dt>${HEADINGS[key]}<dd>${firm[key]}`)}</dl></article>`)}</div>`,
  'labelled lines': (rows, keys) =>
    `<ul class="treffer">${each(rows, (firm) => `<li class="eintrag">${cells(keys, (key) => `<p>${HEADINGS[key]}: ${firm[key]}</p>`)}`)}</ul>`,
};

describe.each(Object.entries(SHAPES))('in %s', (_, shape) => {
  const keys: Key[] = ['code', 'name', 'town', 'fee'];
  const some = firms.slice(0, 12);

  test.each<[string, Key[]]>([
    ['added', ['code', 'name', 'since', 'town', 'fee']],
    ['moved', ['name', 'code', 'fee', 'town']],
  ])('values stay under their names when a column is %s', (_, later) => {
    const first = readerFor((rows) => shape(rows, keys));
    const before = recordsIn(first, shape(some, keys));
    const second = nextHarvest(first);
    const after = recordsIn(second, shape(some, later));
    expect(after.map(({ fields }) => fields)).toEqual(
      some.map((firm) => Object.fromEntries(later.map((key) => [HEADINGS[key], firm[key]]))),
    );
    expect(changed(before, after, second)).toEqual([]);
  });

  test('a second list is read, even if the first answer had none', () => {
    const reader = readerFor((rows) => `<section id="a"><h2>Aktiv</h2>${shape(rows, keys)}</section>`);
    const page = `<section id="a"><h2>Aktiv</h2>${shape(some.slice(0, 9), keys)}</section>
      <div class="alt"><h2>Ruhend</h2><div>${shape(some.slice(9), keys)}</div></div>`;
    expect(recordsIn(reader, page).map(({ fields }) => fields.Nummer)).toEqual(some.map(({ code }) => code));
  });

  test('a record that a second list features again is one record', () => {
    const draw: Draw = (rows) => shape(rows, ['name', 'town', 'fee', 'since']);
    const reader = readerFor((rows) => `<section id="a">${draw(rows)}</section>`);
    const page = `<div class="alt"><div>${draw(some.slice(2, 5))}</div></div><section id="a">${draw(some)}</section>`;
    expect(recordsIn(reader, page)).toHaveLength(some.length);
  });

  test('two equal rows are two records, in every harvest', () => {
    const draw: Draw = (rows) => shape(rows, ['name', 'town', 'fee', 'since']);
    const reader = readerFor(draw);
    const rows = some.toSpliced(4, 0, some[4]!);
    const before = recordsIn(reader, draw(rows));
    expect(new Set(before.map(({ id }) => id)).size).toBe(13);
    expect(changed(before, recordsIn(nextHarvest(reader), draw(rows.toReversed())), reader)).toEqual([]);
  });
});

test('records that share a link keep their ids in any order', () => {
  const draw: Draw = (rows) => cards(rows, (firm) => `/acta?n=${Math.min(firms.indexOf(firm), 20) + 100}`);
  const first = readerFor(draw);
  const rows = firms.slice(15, 23);
  const before = recordsIn(first, draw(rows));
  expect(new Set(before.map(({ id }) => id)).size).toBe(8);
  expect(changed(before, recordsIn(nextHarvest(first), draw(rows.toReversed())), first)).toEqual([]);
});

test.each<[string, (days: number) => string]>([
  ['de', (days) => `Eingestellt vor ${days} Tagen`],
  ['fr', (days) => `publié il y a ${days} jours par Léa`],
  ['es', (days) => `Cierra en ${40 - days} días`],
  ['ru', (days) => `${days} дней назад`],
  ['zh', (days) => `${days}天前`],
  ['en', (days) => `${40 - days}d 4h left`],
])('in %s, an age that moves on is no change, and a price beside it is one', (language, age) => {
  const view = (rows: readonly Firm[], day: number) => {
    const list = each(
      rows,
      (firm, i) =>
        `<li class="lot"><a href="/l/${firm.code}">${firm.name}</a><b class="p">${firm.fee}</b><small>${age(5 + i + day)}</small>`,
    );
    return {
      kind: 'html',
      page: parsePage(`<html lang="${language}"><ul>${list}</ul>`, 'https://register.test/s'),
    } as const;
  };
  const rows = firms.slice(0, 8);
  const reader = new ResultReader(
    learnLayout({ answer: { view: view(rows, 0), query: {} }, others: [blank] })!,
    blank.page,
  );
  const before = reader.read(view(rows, 0), {}, 1).records;
  const after = nextHarvest(reader).read(view(rows.with(2, { ...rows[2]!, fee: '£9.00' }), 1), {}, 1).records;
  expect(changed(before, after, reader).map(textsOf)).toEqual([expect.arrayContaining(['£9.00'])]);
});

test.each<[string, (own: string, others: string) => string]>([
  [
    'a row of the table',
    (own, others) =>
      `<table><tr><th>Firma<th>Ort<th>Gebühr${own}${others && `<tr><td colspan="3">Aus der Umgebung${others}`}</table>`,
  ],
  [
    'a second table',
    (own, others) =>
      [own, others]
        .filter(Boolean)
        .map((rows) => `<table><tr><th>Firma<th>Ort<th>Gebühr${rows}</table>`)
        .join('<h3>Aus der Umgebung</h3>'),
  ],
])('rows that pad an answer under %s are left out', (_, frame) => {
  const list: Draw = (rows) =>
    each(rows, (firm) => `<tr><td><a href="/f/${firm.code}">${firm.name}</a><td>${firm.town}<td>${firm.fee}`);
  const inTown = (town: string) => firms.filter((firm) => firm.town === town);
  const reader = readerFor((rows) => frame(list(rows), ''));
  const page = frame(list(inTown('Bath').slice(0, 3)), list(inTown('Cork').slice(0, 5)));
  expect(recordsIn(reader, page, { town: 'Bath' }).map(({ fields }) => fields.Ort)).toEqual(['Bath', 'Bath', 'Bath']);
});

test.each([
  '<div><p class="pfad"><a href="/info/0">Start</a> › Suche</p><h2>Suche</h2><p>Leider haben wir dazu nichts parat.</p></div>',
  '<article><h2>Recherche</h2><p>Aucun résultat.</p><p>Voyez <a href="/aide">notre aide</a> pour mieux chercher.</p></article>',
])('a message is no record: %s', (main) => {
  expect(learnLayout({ answer: { view: html(main), query: {} }, others: [blank] })).toBeUndefined();
});

test('a single hit that an API gives as an object has the id that it has in a list', () => {
  const listed = json({ data: { hits: firms.slice(0, 8) } });
  const reader = new ResultReader(learnLayout({ answer: { view: listed, query: {} }, others: [] })!, blank.page);
  const [first] = reader.read(listed, {}, 1).records;
  for (const reply of [{ data: { hits: firms[0] } }, { data: { firm: firms[0] } }, firms[0]])
    expect(nextHarvest(reader).read(json(reply), {}, 1).records).toEqual([first]);
});

test.each<[string, string, (firm: Firm) => string]>([
  [
    'links that post',
    '<th colspan="2"><img src="/full.png" alt="Full texts">',
    ({ code }) =>
      ['Edit', 'Copy']
        .map(
          (verb) =>
            `<td><span><a href="/row?do=${verb}" data-post="key=${code}"><span><img src="/dot.gif" alt="${verb}"> ${verb}</span></a></span>`,
        )
        .join(''),
  ],
  [
    'links under a heading',
    '<th>Vitendo',
    ({ code }) => `<td><a href="/h/${code}">Hariri</a> | <a href="/n/${code}">Nakili</a>`,
  ],
  ['a link dressed as a button', '<th>Vitendo', ({ code }) => `<td><a class="btn" href="/h/${code}">Hariri</a>`],
])('%s are no columns, but the user can ask for them', (_, heading, buttons) => {
  const draw: Draw = (rows) =>
    `<table><thead><tr>${heading}<th>Firma<th>Ort<tbody>${each(rows, (firm) => `<tr>${buttons(firm)}<td>${firm.name}<td>${firm.town}`)}</table>`;
  const fieldsWith = (custom = {}) => recordsIn(readerFor(draw, {}, { custom }), draw(firms))[0]?.fields;
  expect(fieldsWith()).toEqual({ Firma: 'Alder Joinery', Ort: 'Ayr' });
  expect(fieldsWith({ action: 'a:first-child@href' })).toHaveProperty('action');
});

test('a record alone in a list above its own is one record, unless its link shows another', () => {
  const item = ({ name, town }: Firm, path: string) => `<li><a href="/firm/${path}">${name}</a><p>${town}</p></li>`;
  const draw: Draw = (rows) => `<ul class="hits">${each(rows, (firm) => item(firm, firm.code))}</ul>`;
  const some = firms.slice(0, 12);
  const under = (path: string) =>
    recordsIn(readerFor(draw), `<ul class="hits">${item(some[0]!, path)}</ul>${draw(some)}`);
  expect(under(some[0]!.code)).toHaveLength(12);
  expect(under(firms[20]!.code)).toHaveLength(13);
});
