import { describe, expect, test } from 'vitest';
import { actionAt, mayPress, rowActions } from '../../src/forms/links.js';
import { findElements } from '../../src/page/dom.js';
import { readLinks } from '../../src/page/links.js';
import { elementById, pageWith } from './pages.js';

const IDS = [1, 2, 3, 4, 5];
const NAMES = ['Oak', 'Ash', 'Elm', 'Yew', 'Fir'];
const table = (cell: (id: number, name: string) => string) =>
  `<table>${IDS.map((id, i) => `<tr><td>${id}<td>${cell(id, NAMES[i]!)}`).join('')}</table>`;

describe('a link in every row', () => {
  test.each<[string, boolean, (id: number, name: string) => string]>([
    ['a verb', true, (id) => `<a href="/r?id=${id}">Reserve</a>`],
    ['an unknown verb', true, (id) => `<a href="/r?id=${id}">Hifadhi</a>`],
    ['one of two verbs', true, (id) => `<a href="/r?id=${id}">${id % 2 ? 'Hifadhi' : 'Subiri'}</a>`],
    ['a verb with the name', true, (id, name) => `<a href="/r?id=${id}">Reserve ${name}</a>`],
    ['an icon', true, (id) => `<a href="/r?id=${id}"><i class="fa fa-lock"></i></a>`],
    ['a name, but asks for confirmation', true, (id, name) => `<a href="/r?id=${id}" data-confirm="Sure?">${name}</a>`],
    ['the name', false, (id, name) => `<a href="/r?id=${id}">${name}</a>`],
    ['the key', false, (id) => `<a href="/r?id=${id}">${id}</a>`],
    ['a picture of the record', false, (id) => `<a href="/r?id=${id}"><img src="/${id}.jpg"></a>`],
    ['"details"', false, (id) => `<a href="/r?id=${id}">Подробнее »</a>`],
    ['an eye', false, (id) => `<a href="/r?id=${id}"><i class="bi bi-eye"></i></a>`],
    ['a verb beside the name', false, (id, name) => `<a href="/r?id=${id}">${name}</a> <a href="/r?id=${id}">Book</a>`],
  ])('that shows %s is an action: %s', (_, isAction, cell) => {
    const page = pageWith(table(cell));
    const addresses = IDS.map((id) => `http://shop.test/r?id=${id}`);
    expect(typeof actionAt(page, addresses) === 'string').toBe(isAction);
    expect(rowActions(page, readLinks(page).links).size).toBe(isAction ? IDS.length : 0);
  });
});

test('a crawl tells the actions of a handler from its pages, and from captions that only recur', () => {
  const months = [2020, 2021].flatMap((year) => NAMES.map((name, i) => `<a href="/${year}/${i}">${name}</a>`));
  const rows = table(
    (id, name) =>
      `<a href="/i?do=view&id=${id}">${name}</a> <a href="/i?do=hifadhi&id=${id}">Hifadhi</a> <a href="/tag/7">Trees</a>`,
  );
  const page = pageWith(
    `${rows}${months.join('')}<a href="/x?_wpnonce=f00">Sawa</a><a href="/books/7/r">Borrow</a><a href="/book">Book</a>`,
  );
  const { links } = readLinks(page);
  const actions = rowActions(page, links);
  expect([...new Set(links.filter(({ element }) => actions.has(element)).map(({ text }) => text))]).toEqual([
    'Hifadhi',
    'Sawa',
    'Borrow',
  ]);
});

test.each([
  [true, '<a id="x" href="?l=2">Mbele</a>'],
  [true, '<a id="x" href="/find/kusini">Kusini</a>'],
  [true, '<button id="x"><i class="icon-a"></i></button>'],
  [true, '<button id="x">Load more</button>'],
  [true, '<a id="x" href="/groups/7">See all 12</a>'],
  [true, '<button id="x" role="tab">Closed</button>'],
  [true, '<ul><li><button id="x">Book (12)</button><li><button>Film (3)</button></ul>'],
  [true, '<p><a id="x" href="?type=1">Book</a><a href="?type=2">Film</a></p>'],
  [false, '<p><a id="x" href="?do=reserve">Hifadhi</a><a href="?do=print">Print</a></p>'],
  [false, '<button id="x">Hifadhi</button>'],
  [false, '<button id="x"><i class="fa fa-trash"></i></button>'],
  [false, '<button id="x">♥</button>'],
  [false, '<a id="x" href="/elsewhere">Hifadhi</a>'],
  [false, '<a id="x" href="?all=1">Reserve all</a>'],
  [false, '<a id="x" href="?save=1">Hifadhi</a>'],
  [false, '<a id="x" href="?l=2" data-method="post">2</a>'],
  [false, '<a id="x" href="http://other.test/find?l=2">Next</a>'],
  [false, '<p><button id="x">Delete (3)</button><button>Archive (3)</button></p>'],
  [false, '<article><a id="x" href="?l=2">2</a></article>'],
])('may be pressed beside a list: %s for %s', (expected, body) => {
  const page = pageWith(body);
  expect(
    mayPress(
      elementById(page, 'x'),
      page,
      findElements(page.root, ({ name }) => name === 'article'),
    ),
  ).toBe(expected);
});
