import type { Query } from '../../src/forms/model.js';
import { parsePage } from '../../src/page/page.js';
import type { Json } from '../../src/extract/answer.js';
import type { Layout } from '../../src/extract/layout.js';
import { learnLayout } from '../../src/extract/learn.js';
import { ResultReader } from '../../src/extract/reader.js';

export interface Firm {
  readonly code: string;
  readonly name: string;
  readonly trade: string;
  readonly town: string;
  readonly fee: string;
  readonly since: string;
}

const NAMES = 'Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Larch Maple'.split(' ');
const KINDS = ['Joinery', 'Roofing', 'Masonry', 'Glazing', 'Plumbing'];
const TOWNS = ['Ayr', 'Bath', 'Cork', 'Derby'];

export const firms: Firm[] = Array.from({ length: 60 }, (_, i) => ({
  code: `GB-${(i * 7919 + 10007) % 99991}`,
  name: `${NAMES[i % 12]} ${KINDS[i % 5]}`,
  trade: `Repairs and new work in ${KINDS[i % 5]!.toLowerCase()}, with ${i + 3} people on the books`,
  town: TOWNS[i % 4]!,
  fee: `£${40 + ((i * 37) % 211)}.50`,
  since: `${1960 + ((i * 7) % 60)}-0${1 + (i % 9)}-1${i % 10}`,
}));

export const each = (rows: readonly Firm[], draw: (firm: Firm, i: number) => string): string =>
  rows.map(draw).join('\n');

export const cards = (
  rows: readonly Firm[],
  href: (firm: Firm, i: number) => string = (firm) => `/firm/${firm.code}`,
): string =>
  `<div class="firms">${each(rows, (firm, i) => `<div class="firm"><h3><a href="${href(firm, i)}">${firm.name}</a></h3><p>${firm.trade}</p><span class="town">${firm.town}</span></div>`)}</div>`;

const menu = ['About us', 'Fees', 'Complaints', 'Guidance', 'Contact']
  .map((item, i) => `<li><a href="/info/${i}">${item}</a></li>`)
  .join('');

/** A page of the register, with `main` below its search form. */
export const html = (main: string, path = '/search') =>
  ({
    kind: 'html',
    page: parsePage(
      `<title>Register</title><header><h1>Trade register</h1><ul>${menu}</ul></header>
      <div id="page"><form><input name="q"><button>Search</button></form>${main}</div><footer>Updated daily</footer>`,
      `https://register.test${path}`,
    ),
  }) as const;

export const json = (value: unknown) =>
  ({ kind: 'json', value: value as Json, url: 'https://register.test/api' }) as const;

export const blank = html('');

/** A reader that has learned from the first eight firms as `draw` shows them, twice. */
export function readerFor(
  draw: (rows: readonly Firm[]) => string,
  query: Query = {},
  edits: Partial<Layout> = {},
): ResultReader {
  const view = () => html(draw(firms.slice(0, 8)));
  const layout = learnLayout({ answer: { view: view(), query }, repeat: view(), others: [blank] });
  if (!layout) throw new Error('No records were found.');
  return new ResultReader({ ...layout, ...edits }, blank.page);
}

export const recordsIn = (reader: ResultReader, main: string, query: Query = {}) =>
  reader.read(html(main), query, 1).records;
