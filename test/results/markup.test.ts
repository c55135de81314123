import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { layoutSchema } from '../../src/results/layout.js';
import { learnLayout, looksLikeResults, ResultReader } from '../../src/results/reader.js';
import { findRecords } from '../../src/results/single-page.js';
import { blank, cards, each, type Firm, firms, html, readerFor, recordsIn } from './site.js';

type Draw = (rows: readonly Firm[]) => string;

const inThrees = (rows: readonly Firm[]): Firm[][] =>
  rows.flatMap((_, i) => (i % 3 === 0 ? [rows.slice(i, i + 3)] : []));
const cells = (firm: Firm): string => `<td>${firm.name}</td><td>${firm.town}</td><td>${firm.fee}</td>`;
const columns = (firm: Firm) => ({ Name: firm.name, Town: firm.town, Fee: firm.fee });
const titled = (firm: Firm) => ({ title: firm.name, description: firm.trade });

const SKINS: Record<string, [Draw, (firm: Firm) => object]> = {
  cards: [cards, (firm) => ({ ...titled(firm), town: firm.town })],
  'a table with a pager row': [
    (rows) => `<table><tr><th>Name<th>Town<th>Fee</tr>${each(rows, (firm) => `<tr>${cells(firm)}</tr>`)}
      <tr><td colspan="3"><table><tr><td><span>1</span><td><a href="?p=2">2</a></table></table>`,
    columns,
  ],
  'a table whose headings are plain cells': [
    (rows) =>
      `<table><tr><td><b>Name</b><td><b>Town</b><td><b>Fee</b></tr>${each(rows, (firm) => `<tr>${cells(firm)}</tr>`)}</table>`,
    columns,
  ],
  'a table with heading rows between': [
    (rows) =>
      `<table><thead><tr><th>Name<th>Town<th>Fee</thead>${inThrees(rows)
        .map(
          (group) =>
            `<tr><td colspan="3">Listed from ${group[0]!.since}</tr>${each(group, (firm) => `<tr>${cells(firm)}</tr>`)}`,
        )
        .join('')}</table>`,
    columns,
  ],
  'a grid of divs': [
    (rows) =>
      `<div class="sheet">${each(rows, (firm) => `<div class="line"><div>${firm.name}</div><div>${firm.fee}</div><div>${firm.since}</div></div>`)}</div>`,
    (firm) => ({ text: firm.name, price: firm.fee, date: firm.since }),
  ],
  'an ARIA table': [
    (rows) => {
      const row = (role: string, values: string[]) =>
        `<div role="row">${values.map((value) => `<span role="${role}">${value}</span>`).join('')}</div>`;
      const body = each(rows, ({ name, town, fee }) => row('cell', [name, town, fee]));
      return `<div role="table">${row('columnheader', ['Name', 'Town', 'Fee'])}${body}</div>`;
    },
    columns,
  ],
  'terms and definitions': [
    (rows) => `<dl>${each(rows, (firm) => `<dt><a href="/firm/${firm.code}">${firm.name}</a><dd>${firm.trade}`)}</dl>`,
    titled,
  ],
  'loose siblings before a pager': [
    (rows) =>
      `<div class="out">${each(rows, (firm) => `<h3>${firm.name}</h3><p>${firm.trade}</p>${firm.town === 'Ayr' ? '<p>Town: <b>Ayr</b></p>' : ''}`)}<div>1 <a href="?p=2">2</a></div></div>`,
    (firm) => ({ ...titled(firm), ...(firm.town === 'Ayr' && { Town: 'Ayr' }) }),
  ],
  'a row for each labelled value': [
    (rows) =>
      `<table>${each(rows, (firm) => `<tr><td>Name:<td>${firm.name}<tr><td>Town:<td>${firm.town}<tr><td>Fee:<td>${firm.fee}<tr><td colspan="2"><hr>`)}</table>`,
    columns,
  ],
  'labelled lines': [
    (rows) =>
      `<ul class="out">${each(rows, (firm) => `<li><b>${firm.name}</b><br>Town: ${firm.town}<br>Fee: ${firm.fee}`)}</ul>`,
    (firm) => ({ title: firm.name, Town: firm.town, Fee: firm.fee }),
  ],
  'labelled values in one line': [
    (rows) =>
      `<div>${each(
        rows,
        (firm) =>
          `<p class="entry">${Object.entries(firm)
            .map(([name, value]) => `<b>${name}:</b> <span>${value}</span>`)
            .join(' | ')}</p>`,
      )}</div>`,
    (firm) => firm,
  ],
  'tiles dealt into rows': [
    (rows) =>
      `<div>${inThrees(rows)
        .map(
          (group) =>
            `<div class="row">${each(group, (firm) => `<div class="col-4"><a href="/firm/${firm.code}">${firm.name}</a><p>${firm.trade}</p></div>`)}</div>`,
        )
        .join('')}</div>`,
    titled,
  ],
  'tiles in the cells of a table': [
    (rows) =>
      `<table>${inThrees(rows)
        .map(
          (group) =>
            `<tr>${each(group, (firm) => `<td><a href="/firm/${firm.code}">${firm.name}</a><p>${firm.trade}</p>`)}`,
        )
        .join('')}</table>`,
    titled,
  ],
  microdata: [
    (rows) =>
      `<ol>${each(rows, (firm) => `<li><a itemprop="name" href="/firm/${firm.code}">${firm.name}</a> <span itemprop="addressLocality">${firm.town}</span><meta itemprop="foundingDate" content="${firm.since}">`)}</ol>`,
    (firm) => ({ name: firm.name, addressLocality: firm.town, foundingDate: firm.since }),
  ],
  'an accordion with folded details': [
    (rows) =>
      `<div>${each(rows, (firm) => `<section><h4><button>${firm.name}</button></h4><span>${firm.since}</span><div style="display: none">${firm.trade}</div><p hidden>Saved</p></section>`)}</div>`,
    (firm) => ({ ...titled(firm), date: firm.since }),
  ],
};

describe.each(Object.entries(SKINS))('%s', (_, [draw, fieldsOf]) => {
  test('is read whole, whichever records a page lists', () => {
    const reader = readerFor(draw);
    fc.assert(
      fc.property(fc.shuffledSubarray(firms, { maxLength: 12 }), (rows) => {
        expect(recordsIn(reader, draw(rows)).map(({ fields }) => fields)).toEqual(rows.map(fieldsOf));
      }),
      { seed: 1, numRuns: 15 },
    );
  });

  test('is read alike by a layout that went through JSON', () => {
    const reader = readerFor(draw);
    const later = new ResultReader(layoutSchema.parse(JSON.parse(JSON.stringify(reader.layout))), blank.page);
    expect(recordsIn(later, draw(firms))).toEqual(recordsIn(reader, draw(firms)));
  });

  test('is not taken apart when it lists one record', () => {
    expect(looksLikeResults(html(draw(firms.slice(0, 1))), [blank])).toBeLessThanOrEqual(1);
  });

  test('is found on one page alone', () => {
    expect(findRecords(html(draw(firms.slice(0, 9))).page)).toHaveLength(9);
  });
});

describe('values', () => {
  const entries =
    (body: (firm: Firm) => string): Draw =>
    (rows) =>
      `<ul class="out">${each(rows, (firm) => `<li><h3><a href="/firm/${firm.code}">${firm.name}</a></h3>${body(firm)}`)}</ul>`;

  test.each(['<mark>$&</mark>', '<b>$&</b>', '<em>$&</em>', '<span class="highlight">$&</span>'])(
    'highlights like %s are joined',
    (mark) => {
      const draw = entries((firm) => `<p>${firm.trade}</p>`);
      const marked = draw(firms.slice(0, 5)).replace(/Repairs|Roofing|books/g, mark);
      expect(recordsIn(readerFor(draw), marked, { q: 'repair roofing book' }).map(({ fields }) => fields)).toEqual(
        firms.slice(0, 5).map(titled),
      );
    },
  );

  test('a missing part leaves the others where they are', () => {
    const draw = entries(
      (firm) =>
        `<div>${[firm.town, firm.fee, firm.since].map((value) => value && `<span>${value}</span>`).join(' · ')}</div>`,
    );
    const [firm] = firms as [Firm];
    const [noFee, noTown] = recordsIn(
      readerFor(draw),
      draw([
        { ...firm, fee: '' },
        { ...firms[1]!, town: '' },
      ]),
    );
    expect(noFee?.fields).toEqual({ title: firm.name, text: firm.town, date: firm.since });
    expect(noTown?.fields).toEqual({ title: firms[1]!.name, price: firms[1]!.fee, date: firms[1]!.since });
  });

  test('repeated links are a list, also when there is one', () => {
    const tagsOf = (firm: Firm) => firm.trade.split(' ').slice(0, firm.town.length - 2);
    const draw = entries(
      (firm) =>
        `<p class="tags">${tagsOf(firm)
          .map((tag) => `<a href="/tag/${tag}">${tag}</a>`)
          .join(', ')}</p>`,
    );
    expect(recordsIn(readerFor(draw), draw(firms)).map(({ fields }) => fields.tags)).toEqual(firms.map(tagsOf));
  });

  test('a colon within a value stays there', () => {
    const draw = entries((firm) => `<p>${firm.trade}</p>`);
    const firm = { ...firms[0]!, name: 'Oak: the specialists', trade: 'Note: closed until 9:30 - call first -' };
    expect(recordsIn(readerFor(draw), draw([firm]))[0]?.fields).toEqual(titled(firm));
  });

  test('pictures and documents get whole addresses', () => {
    const draw = entries(
      (firm) =>
        `<img src="data:," data-src="/logo/${firm.code}.png"><p>${firm.trade}</p><a href="/deeds/${firm.code}.pdf"><i></i></a>`,
    );
    const { code } = firms[0]!;
    expect(recordsIn(readerFor(draw), draw(firms))[0]).toMatchObject({
      url: `https://register.test/firm/${code}`,
      fields: { image: `https://register.test/logo/${code}.png`, files: [`https://register.test/deeds/${code}.pdf`] },
    });
  });

  test('a heading cannot reach an object’s prototype', () => {
    const draw: Draw = (rows) =>
      `<table><tr><th>__proto__<th>constructor<th>toString</tr>${each(rows, (firm) => `<tr>${cells(firm)}`)}</table>`;
    expect(Object.values(recordsIn(readerFor(draw), draw(firms))[0]!.fields)).toEqual(
      Object.values(columns(firms[0]!)),
    );
  });
});

describe('what is not a record', () => {
  let serial = 0;
  const advert = (extra = ''): string => {
    serial++;
    return `<div class="firm ${extra}"><h3><a href="/offer/${serial}">Offer ${serial}</a></h3><p>Save on tools and timber until day ${serial} of the sale</p><span class="town">Online</span></div>`;
  };
  const adverts = (count: number): string =>
    `<section>${Array.from({ length: count }, () => advert()).join('')}</section>`;

  test('a longer list that changes when the query is repeated', () => {
    const draw: Draw = (rows) => adverts(14) + cards(rows);
    expect(recordsIn(readerFor(draw), draw(firms.slice(20, 23))).map(({ fields }) => fields.title)).toEqual(
      firms.slice(20, 23).map(({ name }) => name),
    );
  });

  test('adverts between the records', () => {
    const draw: Draw = (rows) => cards(rows).replace('</div>\n', () => `</div>${advert('paid')}`);
    expect(recordsIn(readerFor(draw), draw(firms.slice(20, 25)))).toHaveLength(5);
  });

  test('a longer list that every page has', () => {
    const featured = cards(firms.slice(40, 52)).replace('firms', 'featured');
    expect(looksLikeResults(html(featured + cards(firms.slice(0, 4))), [html(featured)])).toBe(4);
    expect(looksLikeResults(html(`${featured}<p>No results.</p>`), [html(featured)])).toBe(0);
  });

  test('menus', () => {
    expect(findRecords(blank.page)).toEqual([]);
  });

  test('suggestions in the records’ own markup', () => {
    const view = html(`<p>We found no results.</p><h2>You might like</h2>${cards(firms.slice(30, 36))}`);
    expect(looksLikeResults(view, [blank])).toBe(0);
    expect(readerFor(cards).read(view, { q: 'zzz' }, 1)).toMatchObject({ records: [], says: 'nothing-found' });
  });

  test('a list that the page has hidden', () => {
    expect(recordsIn(readerFor(cards), `<div hidden>${cards(firms)}</div>`)).toEqual([]);
  });
});

test('the untouched page may list the same records', () => {
  const view = html(`<p>60 entries</p>${cards(firms.slice(0, 10))}`);
  const layout = learnLayout({ answer: { view, query: {} }, repeat: view, others: [view] })!;
  expect(new ResultReader(layout, view.page).read(view, {}, 1)).toMatchObject({
    records: { length: 10 },
    count: { total: 60 },
  });
});

test.each<[string, (firm: Firm) => string]>([
  ['row', (firm) => `<table><tr><th>Name<th>Town<th>Fee<tr>${cells(firm)}</table>`],
  ['fact sheet', (firm) => `<dl><dt>Name<dd>${firm.name}<dt>Town<dd>${firm.town}<dt>Fee<dd>${firm.fee}</dl>`],
])('a site that only ever shows one %s is learned from it', (_, draw) => {
  const reader = readerFor((rows) => draw(rows[0]!));
  expect(recordsIn(reader, draw(firms[9]!)).map(({ fields }) => fields)).toEqual([columns(firms[9]!)]);
});

test('a selector overrides the guess, and a wrong one is explained', () => {
  const { page } = html(cards(firms.slice(0, 8)));
  expect(findRecords(page, 'header li').map(({ fields }) => Object.values(fields))[0]).toEqual(['About us']);
  expect(findRecords(page, '.absent')).toEqual([]);
  expect(() => findRecords(page, 'li[')).toThrow(/not a CSS selector/);
});
