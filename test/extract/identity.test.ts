import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sameContent } from '../../src/extract/compare.js';
import { volatileParts } from '../../src/extract/layout.js';
import { ResultReader } from '../../src/extract/reader.js';
import { blank, cards, each, type Firm, firms, html, readerFor, recordsIn } from './site.js';

let serial = 100;
const idsIn = (reader: ResultReader, main: string): string[] => recordsIn(reader, main).map(({ id }) => id);
const table = (rows: readonly Firm[], names: readonly (keyof Firm)[]): string =>
  `<table><tr><th>#${names.map((name) => `<th>${name}`).join('')}${each(rows, (firm, i) => `<tr><td>${i + 1}.${names.map((name) => `<td>${firm[name]}`).join('')}`)}</table>`;

test.each<[string, (rows: readonly Firm[]) => string]>([
  ['tracking parameters', (rows) => cards(rows, (firm, i) => `/firm?code=${firm.code}&t=${serial++ * 7}&pos=${i}`)],
  ['a position in the path', (rows) => cards(rows, (firm, i) => `/firm/${firm.code}/ref=sr_${i + 1}`)],
  ['a session in the path', (rows) => cards(rows, (firm) => `/s${serial++}/firm/${firm.code}`)],
  ['ids that count from one', (rows) => cards(rows, (firm) => `/show.php?nr=${firms.indexOf(firm) + 1}`)],
  ['links that only number the hits', (rows) => cards(rows, (_, i) => `/show?row=${i}`)],
  ['a key and no link', (rows) => table(rows, ['code', 'name', 'town'])],
  ['neither key nor link', (rows) => table(rows, ['name', 'town', 'fee'])],
])('with %s, each record has one id of its own in every view and harvest', (_, draw) => {
  const reader = readerFor(draw);
  const ids = idsIn(reader, draw(firms));
  expect(new Set(ids).size).toBe(firms.length);
  fc.assert(
    fc.property(fc.shuffledSubarray(firms, { minLength: 1, maxLength: 10 }), (rows) => {
      const nextHarvest = new ResultReader(reader.layout, blank.page);
      expect(idsIn(nextHarvest, draw(rows))).toEqual(rows.map((firm) => ids[firms.indexOf(firm)]));
    }),
    { seed: 2, numRuns: 15 },
  );
});

test('an address keeps what it needs, and loses what varies', () => {
  const draw = (rows: readonly Firm[]) =>
    cards(rows, (firm, i) => `/index.php?view=firm&id=${firm.code}&q=oak&t=${serial++ * 3}&pos=${i + 1}`);
  const reader = readerFor(draw, { q: 'oak' });
  expect(recordsIn(reader, draw(firms))[0]?.url).toBe(`https://register.test/index.php?id=${firms[0]!.code}&view=firm`);
  expect(volatileParts(reader.layout)).toEqual(['q', 't', 'pos'].map((name) => `link parameter ${name}`));
});

test('a parameter that only later queries add changes no id', () => {
  const reader = readerFor(cards);
  expect(
    idsIn(
      reader,
      cards(firms, (firm) => `/firm/${firm.code}?back=town%3DAyr`),
    ),
  ).toEqual(idsIn(readerFor(cards), cards(firms)));
});

test('a record with a key keeps its id when it changes', () => {
  const draw = (rows: readonly Firm[]) => table(rows, ['code', 'name', 'fee']);
  expect(idsIn(readerFor(draw), draw([{ ...firms[0]!, fee: '£1' }]))).toEqual(
    idsIn(readerFor(draw), draw([firms[0]!])),
  );
});

test('two records that share a link are both kept', () => {
  const reader = readerFor(cards);
  const [first, second, again] = [firms[20]!, firms[21]!, firms[20]!].flatMap((firm) =>
    idsIn(
      reader,
      cards([firm], () => '/firm/group'),
    ),
  );
  expect(second).not.toBe(first);
  expect(again).toBe(first);
});

test('the user’s key decides', () => {
  const reader = readerFor(cards, {}, { key: ['town'] });
  expect(new Set(idsIn(reader, cards(firms))).size).toBe(4);
});

describe('a single hit that jumps to its own page', () => {
  const firm = firms[33]!;
  const own = `<h2>${firm.name}</h2><dl><dt>Code<dd>${firm.code}<dt>Town<dd>${firm.town}</dl><p>No reviews found.</p>`;

  test.each<[string, (rows: readonly Firm[]) => string, string]>([
    ['address', cards, `/firm/${firm.code}?from=search`],
    ['key', (rows) => table(rows, ['code', 'name', 'town']), '/search'],
  ])('gets the id that it has in a list, by its %s', (_, draw, path) => {
    const { records, count } = readerFor(draw).read(html(own, path), { q: firm.name }, 1);
    expect(records).toMatchObject([{ id: idsIn(readerFor(draw), draw([firm]))[0], fields: { town: firm.town } }]);
    expect(count).toEqual({ total: 1 });
  });

  test('is not seen in other pages', () => {
    expect(readerFor(cards).read(html('<h2>Please sign in</h2>', '/account/login'), {}, 1).records).toEqual([]);
  });
});

describe('changes', () => {
  const draw = (rows: readonly Firm[], extra: (firm: Firm) => string) =>
    cards(rows).replace(
      /<span class="town">/g,
      (
        (i) => () =>
          `<i class="note">${extra(rows[i++]!)}</i><span class="town">`
      )(0),
    );

  test.each<[string, (firm: Firm) => string]>([
    ['a live counter', () => `${serial++} looking`],
    ['an excerpt', (firm) => `… ${firm.code} is …`],
  ])('%s is volatile', (_, extra) => {
    const { layout } = readerFor((rows) => draw(rows, extra));
    expect(volatileParts(layout)).toEqual(['note']);
    expect(sameContent({ title: 'A', note: '1' }, { title: 'A', note: '2' }, layout)).toBe(true);
    expect(sameContent({ title: 'A', note: '1' }, { title: 'B', note: '1' }, layout)).toBe(false);
  });

  test('a part that follows the query is found out during the harvest, and one that seldom moves is not', () => {
    const reader = readerFor((rows) => draw(rows, ({ fee }) => fee));
    recordsIn(
      reader,
      draw(firms, ({ fee }) => fee),
    );
    recordsIn(
      reader,
      draw(firms, ({ fee, since }) => (since.endsWith('9') ? '£0' : fee)),
    );
    expect(volatileParts(reader.layout)).toEqual([]);
    recordsIn(
      reader,
      draw(firms, ({ since }) => since),
    );
    expect(volatileParts(reader.layout)).toHaveLength(1);
  });

  test('watch and ignore override what was learned', () => {
    const { layout } = readerFor(cards);
    const [before, after] = [
      { title: 'A', town: 'Ayr' },
      { title: 'A', town: 'Bath' },
    ];
    expect(sameContent(before, after, layout)).toBe(false);
    expect(sameContent(before, { title: 'A' }, layout)).toBe(false);
    expect(sameContent(before, after, { ...layout, ignore: ['town'] })).toBe(true);
    expect(sameContent(before, after, { ...layout, watch: ['title'] })).toBe(true);
    expect(
      sameContent(before, after, { ...layout, watch: ['town'], volatile: { fields: ['town'], parameters: [] } }),
    ).toBe(false);
  });
});
