import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Count } from '../../src/extract/answer.js';
import { ResultReader } from '../../src/extract/reader.js';
import { blank, cards, firms, html, readerFor } from './site.js';

const { layout } = readerFor(cards);
const fresh = (form = blank) => new ResultReader(layout, form.page);
const page = (line: string, shown = 10) => html(`<p>${line}</p>${cards(firms.slice(0, shown))}`);
const countIn = (line: string, query = {}): Count => fresh().read(page(line), query, 1).count;

test.each([
  'Showing 1–10 of 1,234 results',
  'Results <b>1</b> to <b>10</b> out of <b>1234</b> (0.123 seconds)',
  'Showing 10 of 1234 firms',
  '1234 record(s) found.',
  'Your search returned 1,234 firms. Page 1 of 124, 10 results per page',
  '<a href="?p=1">1</a> <span>2</span> 1234 items',
  'Search results (1234)',
  '1.234 Treffer',
  'Βρέθηκαν 1.234 εγγραφές',
  'عرض ١ إلى ١٠ من ١٬٢٣٤',
  'Matokeo 1 hadi 10 kati ya 1234',
  'Ergebnisse 1 bis 10 von insgesamt 1’234',
  '1&nbsp;234 résultats',
  'Mostrando 1 a 10 de 1.234 registros',
  'Trovati 1.234 risultati',
  'Znaleziono 1 234 wyniki',
  'Найдено документов: 1 234',
  'Показаны записи с 1 по 10 из 1234',
  '共1234条记录，第1/124页，每页10条',
  '为您找到相关结果1,234个',
  '１２３４件中 1～10件を表示',
  'Näytetään 1–10 / 1234',
  'Εμφάνιση 1-10 από 1.234',
])('%s has the total 1234', (line) => {
  expect(countIn(line)).toEqual({ total: 1234 });
});

test.each<[string, Count]>([
  ['1-10 of about 460 matches', { total: 460, approximate: true }],
  ['1,000+ results', { total: 1000, approximate: true }],
  ['More than 500 results', { total: 500, approximate: true }],
  ['1.2k results', { total: 1200, approximate: true }],
  ['Найдено около 3 тыс. результатов', { total: 3000, approximate: true }],
  ['找到约 2万 条结果', { total: 20000, approximate: true }],
  ['1,23,456 results', { total: 123456 }],
  ['Only the first 100 records are shown.', { cutNotice: true, cap: 100 }],
  ['812 matches found, limited to 200 results', { total: 812, cutNotice: true, cap: 200 }],
  ['Es werden nur die ersten 250 Treffer angezeigt.', { cutNotice: true, cap: 250 }],
  ['Seuls les 50 premiers résultats sont affichés.', { cutNotice: true, cap: 50 }],
  ['Показаны первые 100 результатов', { cutNotice: true, cap: 100 }],
  ['仅显示前500条', { cutNotice: true, cap: 500 }],
  ['Too many results. Please narrow your search.', { cutNotice: true }],
  ['40 results. At most 100 results are shown.', { total: 40 }],
  ['Showing 1 to 10 of 57 entries (filtered from 3,000 total entries)', { total: 57, grandTotal: 3000 }],
  ['57 results (<a href="?">3000 total</a>)', { total: 57, grandTotal: 3000 }],
])('%s', (line, count) => {
  expect(countIn(line)).toEqual(count);
});

test.each([
  'Page 1 of 40',
  'Seite 1 von 40',
  'Страница 1 из 40',
  '第1页 共40页',
  'Showing 10 results',
  'Showing 1-10',
  '25 results per page',
  'Next 10 results',
  '12 items in your basket',
  '3 results',
  'Refine your search',
  'Rated 4.5 out of 5 by 312 customers',
  'From £120 to £400',
  'Copyright 2004-2025',
  'Updated 12/05/2024 at 10:45',
  'Results for “2000 records”',
])('%s gives no count', (line) => {
  expect(countIn(line, { q: '2000 records' })).toEqual({});
});

test('numbers in facets and on the untouched page are no totals', () => {
  const standing = '<p>5,000 records and growing</p>';
  const view = html(`${standing}<ul><li><a href="?t=1">Ayr</a> 300 results</ul>${cards(firms.slice(0, 10))}`);
  expect(fresh(html(standing)).read(view, {}, 1).count).toEqual({});
});

test('a total is read in every way of grouping digits', () => {
  const locales = fc.constantFrom('en', 'de', 'fr', 'ru', 'de-CH', 'en-IN', 'pl', 'es');
  fc.assert(
    fc.property(fc.integer({ min: 10, max: 99_999_999 }), locales, (total, locale) => {
      expect(countIn(`1–10 of ${total.toLocaleString(locale)}`)).toEqual({ total });
    }),
    { seed: 3, numRuns: 60 },
  );
});

test('a number in unknown words is the total once it has behaved like one, and until it does not', () => {
  const reader = fresh();
  const totalOf = (stated: number, shown: number) =>
    reader.read(page(`${stated} yritystä, 10 sivulla`, shown), {}, 1).count.total;
  expect([totalOf(55, 10), totalOf(4, 4), totalOf(7, 7), totalOf(31, 10)]).toEqual([undefined, undefined, 7, 31]);
  expect(new ResultReader(reader.layout, blank.page).read(page('44 yritystä'), {}, 1).count.total).toBe(44);
  expect([totalOf(2, 10), totalOf(31, 10)]).toEqual([undefined, undefined]);
});

describe('a page without records', () => {
  const saidBy = (main: string) => fresh().read(html(main), { q: 'zzz' }, 1).says;

  test.each([
    'No results found.',
    'Sorry, we couldn’t find anything for “zzz”.',
    'Your search did not match any documents. Please enter another term.',
    '<div class="error">No matching records</div>',
    'No results.<ul><li>Use at least 3 letters</ul>',
    '0 results',
    'Ihre Suche ergab keine Treffer.',
    'Aucun résultat',
    'No se han encontrado resultados',
    'Nessun risultato trovato',
    'По вашему запросу ничего не найдено',
    '暂无数据',
  ])('%s is empty', (line) => {
    expect(saidBy(`<div>${line}</div>`)).toBe('nothing-found');
  });

  test.each([
    'Enter at least 3 characters.',
    'No results: the term must be longer.',
    'Please select a town.',
    'Too many results, be more specific.',
    'Bitte geben Sie einen Suchbegriff ein.',
    'Ce champ est obligatoire.',
    'La fecha no es válida',
    'Введите не менее 3 символов',
    '关键词不能为空',
    '<span class="field-error">Hakusana puuttuu</span>',
  ])('%s is a refusal', (line) => {
    expect(saidBy(`<div>${line}</div>`)).toBe('refused');
  });

  test.each([
    '',
    '<p class="error">Your session has expired.</p>',
    'Something went wrong. No data.',
    'Page not found',
    '1-10 of 55 results',
  ])('“%s” is neither', (line) => {
    expect(saidBy(line)).toBeUndefined();
  });

  test('what the form always says is no refusal', () => {
    const hint = '<p>Enter at least 3 characters.</p>';
    expect(fresh(html(hint)).read(html(`${hint}<p>Hakuna matokeo</p>`), {}, 1)).toEqual({
      records: [],
      count: {},
      notice: 'Hakuna matokeo',
    });
  });
});
