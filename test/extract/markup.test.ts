import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Layout, layoutSchema } from '../../src/extract/layout.js';
import { learnLayout, looksLikeResults } from '../../src/extract/learn.js';
import { ResultReader } from '../../src/extract/reader.js';
import { readPage } from '../../src/extract/single-page.js';
import { blank, cards, each, type Firm, firms, html, readerFor, recordsIn } from './site.js';
import { cells, columns, type Draw, entries, link, SKINS, titled } from './skins.js';

describe.each(Object.entries(SKINS))('%s', (_, [draw, fieldsOf]) => {
  let layout: Layout;
  beforeAll(() => void ({ layout } = readerFor(draw)));

  test('is read whole, whichever records a page lists', () => {
    const reader = new ResultReader(layout, blank.page);
    fc.assert(
      fc.property(fc.shuffledSubarray(firms, { maxLength: 12 }), (rows) => {
        expect(recordsIn(reader, draw(rows)).map(({ fields }) => fields)).toEqual(rows.map(fieldsOf));
      }),
      { seed: 1, numRuns: 15 },
    );
  });

  test('is read alike by a layout that went through JSON', () => {
    const reader = new ResultReader(layout, blank.page);
    const later = new ResultReader(layoutSchema.parse(JSON.parse(JSON.stringify(reader.layout))), blank.page);
    const view = html(draw(firms));
    expect(later.read(view, {}, 1).records).toEqual(reader.read(view, {}, 1).records);
  });

  test('is not taken apart when it lists one record', () => {
    expect(looksLikeResults(html(draw(firms.slice(0, 1))), [blank])).toBeLessThanOrEqual(1);
  });

  test('is found on one page alone', () => {
    expect(readPage(html(draw(firms.slice(0, 9))).page).records).toHaveLength(9);
  });
});

describe('values', () => {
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

  test('a value that equals the query is not taken for a highlight', () => {
    const draw = entries((firm) => `<p><span>${firm.trade}</span><span>${firm.town}</span><b>${firm.fee}</b></p>`);
    const inAyr = firms.filter(({ town }) => town === 'Ayr');
    expect(recordsIn(readerFor(draw), draw(inAyr), { town: 'Ayr' }).map(({ fields }) => fields)).toEqual(
      inAyr.map((firm) => ({ ...titled(firm), category: 'Ayr', price: firm.fee })),
    );
  });

  test('a cell that spans rows belongs to each', () => {
    const byTown = (rows: readonly Firm[]) => rows.toSorted((a, b) => a.town.localeCompare(b.town));
    const draw: Draw = (rows) =>
      `<table><tr><th>Town<th>Name<th>Fee${each(byTown(rows), (firm) => {
        const group = rows.filter(({ town }) => town === firm.town);
        return `<tr>${group[0] === firm ? `<td rowspan="${group.length}">${firm.town}` : ''}<td>${firm.name}<td>${firm.fee}`;
      })}</table>`;
    expect(recordsIn(readerFor(draw), draw(firms)).map(({ fields }) => fields)).toEqual(byTown(firms).map(columns));
  });

  test('a record in markup that the sample did not have is read by its link', () => {
    const draw = entries(
      (firm) => `<p>${firm.trade}</p><b>${firm.fee}</b><time>${firm.since}</time><hr><address>${firm.town}</address>`,
    );
    const closed = `<li class="closed"><del>${link(firms[9]!)}</del><div>${firms[9]!.trade}</div>`;
    const advert = '<li><div><a href="/offers">Offers</a></div><div>This week only</div>';
    const page = draw(firms.slice(0, 3)).replace('</ul>', `${closed}${advert}</ul>`);
    expect(recordsIn(readerFor(draw), page).map(({ fields }) => fields.title)).toEqual(
      [0, 1, 2, 9].map((i) => firms[i]!.name),
    );
  });

  test('what only resembles records is not read under "no results"', () => {
    const offers = '<ul class="out"><li><h3><a href="/offers/1">Vouchers</a></h3><p>This week only</p></ul>';
    expect(recordsIn(readerFor(entries((firm) => `<p>${firm.trade}</p>`)), `<p>No results.</p>${offers}`)).toEqual([]);
  });

  test('a longer list that is on offer is not the answer', () => {
    const page = `${cards(firms.slice(0, 3))}<section><h2>You may also like</h2>${cards(firms.slice(10, 16)).replaceAll('"firm', '"tip')}</section>`;
    expect(readPage(html(page).page).records.map(({ fields }) => fields.title)).toEqual(
      firms.slice(0, 3).map(({ name }) => name),
    );
  });

  test('a position in the links is no part of an id, in whatever order they are listed', () => {
    const draw: Draw = (rows) =>
      cards(rows.toReversed(), (firm) => `/firm/${firm.code}?n=${2 * rows.indexOf(firm) + 1}`);
    const reader = readerFor(draw);
    const ids = [firms.slice(0, 8), firms.slice(4, 12)].flatMap((rows) =>
      recordsIn(reader, draw(rows)).map(({ id }) => id),
    );
    expect(new Set(ids).size).toBe(12);
  });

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
    expect(noFee?.fields).toEqual({ title: firm.name, category: firm.town, date: firm.since });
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
    expect(readPage(blank.page).records).toEqual([]);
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
  expect(readPage(page, 'header li').records.map(({ fields }) => Object.values(fields))[0]).toEqual(['About us']);
  expect(() => readPage(page, '.absent').records).toThrow(/matches nothing[^]*div\.firms > div\.firm \(8 records\)/);
  expect(() => readPage(page, 'li[').records).toThrow(/not a CSS selector/);
});

test("a format in a record's title does not make its own link a file", () => {
  const titles = ['XML parser', 'libnice-doc', 'Minutes (PDF)', 'Zip tools', 'Garden hose'];
  const list = titles.map(
    (title, i) => `<li><a href="/item/${100 + i}">${title}</a> <p>About thing number ${i} here</p></li>`,
  );
  const { records } = readPage(html(`<ul>${list.join('')}</ul>`).page);
  expect(records.map(({ fields }) => 'files' in fields)).toEqual([false, false, true, false, false]);
});
