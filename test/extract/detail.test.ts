import { describe, expect, test } from 'vitest';
import { sameContent } from '../../src/extract/compare.js';
import { readDetail } from '../../src/extract/detail.js';
import { stampsIn } from '../../src/extract/stamps.js';
import { cards, html, readerFor } from './site.js';

const FACTS = '<h1>Oak Joinery</h1><p><b>Ort:</b> Ayr</p>';
const fieldsOn = (main: string, version?: number) => readDetail(html(`<main>${FACTS}${main}</main>`).page, version);

describe.each<[string, string, (rows: string[][]) => string]>([
  [
    'a caption',
    'Prüfungen',
    (rows) =>
      `<table><caption>Prüfungen (${rows.length})</caption><tr><th>Tag<th>Befund${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`,
  ],
  [
    'bold headings',
    'Prüfungen',
    (rows) =>
      `<div class="panel-heading">Prüfungen:</div><div><table><tr><td><b>Tag</b><td><b>Befund</b>${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table></div>`,
  ],
  [
    'roles',
    'Prüfungen',
    (rows) =>
      `<h3>Prüfungen</h3><div role="table"><div role="row"><span role="columnheader">Tag</span><span role="columnheader">Befund</span></div>${rows.map((row) => `<div role="row"><span>${row.join('</span><span>')}</span></div>`).join('')}</div>`,
  ],
  [
    'no name',
    'Tag list',
    (rows) =>
      `<table><thead><tr><td>Tag<td>Befund<tbody>${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`,
  ],
])('a table with %s', (_, name, draw) => {
  test.each([0, 1, 3])('and %i rows is a list of objects', (length) => {
    const rows = Array.from({ length }, (_, i) => [`0${i + 1}.02.2020`, `Mangel: Stufe ${i}`]);
    const list = rows.map(([Tag, Befund]) => ({ Tag, Befund }));
    expect(fieldsOn(draw(rows), 2)).toEqual({ title: 'Oak Joinery', Ort: 'Ayr', ...(length > 0 && { [name]: list }) });
  });
});

test('a source of release 0.1 gets neither tables nor files', () => {
  const main =
    '<h2>Akten</h2><table><tr><th>Tag<th>Art<th>Ort<tr><td>1<td>a<td>b<tr><td>2<td>c<td>d</table><a href="/a.pdf">Akte</a>';
  expect(Object.keys(fieldsOn(main))).toEqual(['title', 'Ort']);
  expect(Object.keys(fieldsOn(main, 2))).toEqual(['title', 'Ort', 'Akten', 'files']);
});

test.each<[string, boolean]>([
  ['<a href="/x?n=4">Bescheid (PDF, 80 kB)</a>', true],
  ['<a href="/x?n=4">Order (PDF)</a>', true],
  ['<a href="/x?n=4"><img src="/i/pdf.png" alt=""></a>', true],
  ['<a href="/x?n=4" type="application/msword">Acte</a>', true],
  ['<a href="/ViewFile.ashx?n=4">Final order</a>', true],
  ['<a href="/documents/4">Uamuzi</a>', true],
  ['<a href="/x?n=4">Order a PDF copy</a>', false],
  ['<a href="/documents/4/futa">Futa</a>', false],
  ['<a href="/document?n=4&do=futa">Futa</a>', false],
  ['<a href="/attachment/4" data-method="delete">×</a>', false],
  ['<a href="/file/4">Datei löschen</a>', false],
  ['<a href="/profile/4">Owner</a>', false],
  ['<aside><a href="/fees.pdf">Fees</a></aside>', false],
])('%s is a file of the record: %s', (link, isFile) => {
  expect('files' in fieldsOn(link, 2)).toBe(isFile);
});

describe('the time at which a page was made', () => {
  const { layout } = readerFor(cards);
  const isSame = (name: string, language: string, pages: string[], later: string) => {
    const fields = pages.map((text) => ({ [name]: text }));
    const stamps = stampsIn(fields, language, Date.UTC(2024, 5, 1));
    return sameContent(
      fields[0]!,
      { [name]: later },
      { ...layout, language, volatile: { ...layout.volatile, stamps } },
    );
  };

  test.each([
    ['description', 'de', ['A\nStand: 30. April 2024', 'B\nStand: 30. April 2024'], 'A\nStand: 2. Mai 2024'],
    ['Printed', 'en', ['4/30/2024, 11:59:58 AM', '4/30/2024, 12:00:03 PM'], '5/2/2024, 1:15:00 PM'],
    ['Édité le', 'fr', ['01/06/2024', '01/06/2024'], '02/06/2024'],
  ])('is no change in %s', (name, language, pages, later) => {
    expect(isSame(name, language, pages, later)).toBe(true);
  });

  test.each([
    ['words beside it', 'description', ['A\nAs of 2024-04-30', 'B\nAs of 2024-04-30'], 'C\nAs of 2024-05-02'],
    ['a time of the record’s own', 'Edited', ['2024-04-30 09:00', '2024-03-11 16:20'], '2024-05-02 10:00'],
    ['a shared day of issue', 'Issued', ['2024-01-02', '2024-01-02'], '2024-05-02'],
    ['a shared deadline', 'Closes', ['2024-09-30 12:00', '2024-09-30 12:00'], '2024-10-30 12:00'],
  ])('hides no change in %s', (_, name, pages, later) => {
    expect(isSame(name, 'en', pages, later)).toBe(false);
  });
});
