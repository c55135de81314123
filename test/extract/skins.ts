// Ways in which sites draw a list, each with the fields that a record should get.
import { cards, each, type Firm } from './site.js';

export type Draw = (rows: readonly Firm[]) => string;

const inThrees = (rows: readonly Firm[]): Firm[][] =>
  rows.flatMap((_, i) => (i % 3 === 0 ? [rows.slice(i, i + 3)] : []));
export const cells = (firm: Firm): string => `<td>${firm.name}</td><td>${firm.town}</td><td>${firm.fee}</td>`;
export const columns = (firm: Firm) => ({ Name: firm.name, Town: firm.town, Fee: firm.fee });
export const titled = (firm: Firm) => ({ title: firm.name, description: firm.trade });

const priced = (firm: Firm) => ({ ...titled(firm), price: firm.fee, date: firm.since });
export const link = (firm: Firm): string => `<a href="/firm/${firm.code}">${firm.name}</a>`;
export const entries =
  (body: (firm: Firm) => string): Draw =>
  (rows) =>
    `<ul class="out">${each(rows, (firm) => `<li><h3>${link(firm)}</h3>${body(firm)}`)}</ul>`;

export const SKINS: Record<string, [Draw, (firm: Firm) => object]> = {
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
    (firm) => ({ name: firm.name, price: firm.fee, date: firm.since }),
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
    (firm) => ({ name: firm.name, description: firm.trade, ...(firm.town === 'Ayr' && { price: firm.fee }) }),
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
    (firm) => ({ ...titled(firm), category: firm.town }),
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
