import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { layoutSchema } from '../../src/extract/layout.js';
import { learnLayout, looksLikeResults, ResultReader } from '../../src/extract/reader.js';
import { findRecords } from '../../src/extract/single-page.js';
import { blank, cards, each, type Firm, firms, html, readerFor, recordsIn } from './site.js';

type Draw = (rows: readonly Firm[]) => string;

const inThrees = (rows: readonly Firm[]): Firm[][] =>
  rows.flatMap((_, i) => (i % 3 === 0 ? [rows.slice(i, i + 3)] : []));
const cells = (firm: Firm): string => `<td>${firm.name}</td><td>${firm.town}</td><td>${firm.fee}</td>`;
const columns = (firm: Firm) => ({ Name: firm.name, Town: firm.town, Fee: firm.fee });
const titled = (firm: Firm) => ({ title: firm.name, description: firm.trade });

const priced = (firm: Firm) => ({ ...titled(firm), price: firm.fee, date: firm.since });
const link = (firm: Firm): string => `<a href="/firm/${firm.code}">${firm.name}</a>`;
const entries =
  (body: (firm: Firm) => string): Draw =>
  (rows) =>
    `<ul class="out">${each(rows, (firm) => `<li><h3>${link(firm)}</h3>${body(firm)}`)}</ul>`;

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
  'a grid without rows': [
    (rows) =>
      `<div><div>Name</div><div>Town</div><div>Fee</div>${each(rows, (firm) => cells(firm).replaceAll('td>', 'div>'))}</div>`,
    columns,
  ],
  'plain headings that come again': [
    (rows) =>
      `<table>${inThrees(rows)
        .map(
          (group) => `<tr><td><b>Name</b><td><b>Town</b><td><b>Fee</b>${each(group, (firm) => `<tr>${cells(firm)}`)}`,
        )
        .join('')}</table>`,
    columns,
  ],
  'paragraphs with a rule after each record': [
    (rows) =>
      `<div>${each(rows, (firm) => `<p>${firm.name}</p><p>${firm.trade}</p>${firm.town === 'Ayr' ? `<p>${firm.fee}</p>` : ''}<hr>`)}</div>`,
    (firm) => ({ text: firm.name, description: firm.trade, ...(firm.town === 'Ayr' && { price: firm.fee }) }),
  ],
  'two tables for each record': [
    (rows) =>
      `<div>${each(rows, (firm) => `<table width="90%"><tr><td>${link(firm)}</table><table width="80%"><tr><td>${firm.trade}<td>${firm.fee}<td>${firm.since}</table>`)}</div>`,
    priced,
  ],
  'values in boxes that cannot be edited': [
    (rows) =>
      `<table><tr><th>Name<th>Town<th>Fee${each(rows, (firm) => `<tr><td>${firm.name}<td><input readonly value="${firm.town}"><td>${firm.fee}`)}</table>`,
    columns,
  ],
  'a table within each row': [
    (rows) =>
      `<table>${each(rows, (firm) => `<tr><td><table><tr><td>${link(firm)}<td>${firm.fee}<tr><td colspan="2">${firm.trade}<tr><td>Town:<td>${firm.town}</table>`)}</table>`,
    (firm) => ({ ...titled(firm), price: firm.fee, Town: firm.town }),
  ],
  'a hidden row under each row': [
    (rows) =>
      `<table><tr><th>Name<th>Town<th>Fee${each(rows, (firm) => `<tr>${cells(firm)}<tr hidden><td colspan="3">${firm.trade}`)}</table>`,
    (firm) => ({ ...columns(firm), description: firm.trade }),
  ],
  'two columns with names of their own': [
    (rows) => {
      const half = Math.ceil(rows.length / 2);
      return `<div><div class="left">${cards(rows.slice(0, half))}</div><div class="right">${cards(rows.slice(half))}</div></div>`;
    },
    (firm) => ({ ...titled(firm), town: firm.town }),
  ],
  'entries of two kinds': [
    (rows) =>
      `<div>${each(rows, (firm) =>
        firm.town < 'C'
          ? `<div class="premium"><section><h3>${link(firm)}</h3><blockquote>${firm.trade}</blockquote></section></div>`
          : `<div class="basic">${link(firm)}<p>${firm.trade}</p></div>`,
      )}</div>`,
    titled,
  ],
  'a first record outside the container of the rest': [
    (rows) =>
      cards(rows)
        .replace(/<\/span><\/div>/, '$&<div class="more">')
        .concat('</div>'),
    (firm) => ({ ...titled(firm), town: firm.town }),
  ],
  'classes that come from the data': [
    (rows) =>
      `<ul>${each(rows, (firm) => `<li><h3>${link(firm)}</h3><p>${firm.trade}</p><span class="${firm.town}">${firm.town}</span>`)}</ul>`,
    (firm) => ({ ...titled(firm), text: firm.town }),
  ],
  'unlabelled lines': [
    (rows) =>
      `<div>${each(rows, (firm) => `<p>${link(firm)}<br>${firm.trade}<br>${firm.fee}<br>${firm.since}</p>`)}</div>`,
    priced,
  ],
  'preformatted lines': [
    (rows) => `<pre>${each(rows, (firm) => `${link(firm)}\n  ${firm.trade}\n  ${firm.fee}\n  ${firm.since}\n`)}</pre>`,
    priced,
  ],
  'values between bars': [entries((firm) => `<p>${firm.trade} | ${firm.fee} | ${firm.since}</p>`), priced],
  'values between bars of their own': [
    entries(
      (firm) => `<p><i>${firm.trade}</i><span>|</span><b>${firm.fee}</b><span>|</span><time>${firm.since}</time></p>`,
    ),
    priced,
  ],
  'values between dashes': [entries((firm) => `<p>${firm.trade} – ${firm.fee} – ${firm.since}</p>`), priced],
  'values in brackets and quotation marks': [
    entries((firm) => `<p>“${firm.trade}”</p><div>(${firm.fee})</div><time>[${firm.since}]</time>`),
    priced,
  ],
  'values within a sentence': [
    entries((firm) => `<p><span>${firm.trade}</span>, at <b>${firm.fee}</b> as of <i>${firm.since}</i>.</p>`),
    (firm) => ({ ...priced(firm), text: 'at', 'text 2': 'as of' }),
  ],
  'labels without a colon': [
    entries((firm) => `<p>${firm.trade}</p><div><b>Town</b> ${firm.town}<br><b>Fee</b> ${firm.fee}</div>`),
    (firm) => ({ ...titled(firm), Town: firm.town, Fee: firm.fee }),
  ],
  'several labels in one text': [
    entries((firm) => `<p>${firm.trade}</p><div>Town: ${firm.town}, Fee: ${firm.fee}</div>`),
    (firm) => ({ ...titled(firm), Town: firm.town, Fee: firm.fee }),
  ],
  'numbered titles, and a link that says the same in each': [
    (rows) =>
      `<div>${each(rows, (firm, i) => `<div><h3>${i + 1}. ${firm.name}</h3><p>${firm.trade}</p><a href="/firm/${firm.code}">Read more</a></div>`)}</div>`,
    titled,
  ],
  'a shortened text with a tooltip': [
    entries((firm) => `<p title="${firm.trade}">${firm.trade.slice(0, 20)}…</p>`),
    titled,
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
      inAyr.map((firm) => ({ ...titled(firm), text: 'Ayr', price: firm.fee })),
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
    expect(findRecords(html(page).page).map(({ fields }) => fields.title)).toEqual(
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
