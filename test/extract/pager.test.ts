import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findNext } from '../../src/extract/pager/find.js';
import { caption, pageWith, webForm } from '../forms/pages.js';

const link = (text: string | number, href = `?page=${text}`, more = '') => `<a href="${href}" ${more}>${text}</a>`;
const links = (...numbers: number[]) => numbers.map((number) => link(number)).join(' ');
const next = (body: string, number?: number, path?: string) => findNext(pageWith(body, path), number);

test.each([
  ...'Next|Next ›|next 20|Next page »|Weiter|Nächste Seite|Nächste Seite (Müller-Lüdenscheidt, Wilhelm Friedrich)|Page suivante|Siguiente|Próxima|Volgende|Następna|Следующая|下一页|次へ|다음|التالي'.split(
    '|',
  ),
  ...'Load more|Show 20 more results|Mehr laden|Показать ещё|加载更多|もっと見る'.split('|'),
])('"%s" leads on, as a link or a button', (text) => {
  expect(caption(next(`<div>${link(text, '?x=2')}</div>`))).toBe(text);
  expect(caption(next(`<div><button>${text}</button></div>`))).toBe(text);
});

test('a caption in any language leads on if it asks for the next page of this list', () => {
  expect(caption(next(link('Mbele', '/find?q=a&page=2'), 1, '/find?q=a'))).toBe('Mbele');
  expect(caption(next('<form method="post"><button name="page" value="2">Mbele</button></form>', 1))).toBe('Mbele');
  expect(next(link('Habari', '/news?page=2'), 1, '/find?q=a')).toBeUndefined();
});

test('a record that ends in a number does not make the dots that lead back a next step', () => {
  const pager = `<div>${link('...', '?n=5')} ${link(6, '?n=6')} <span>7</span> ${link(8, '?n=8')}</div>`;
  expect(caption(next(`<div><p><span>x11</span></p>${pager}</div>`, 7))).toBe('8');
});

describe('the next page', () => {
  test.each([
    ['a relation', link('Mbele', '/b', 'id="x" rel="next" class="next"')],
    ['a spoken label', '<button id="x" aria-label="Go to next page"><svg></svg></button>'],
    ["a picture's text", '<a id="x" href="?o=10"><img src="r.gif" alt="Next"></a>'],
    ["an icon's name", '<div class="pagination"><a id="x" href="?o=10"><i class="icon-next"></i></a></div>'],
    ['an arrow before the same one twice', `<div>${link('→', '?n=20', 'id="x"')} ${link('→→', '?n=90')}</div>`],
    [
      'a single arrow before a double one',
      `<div>${link('‹')} ${link('›', '?start=20', 'id="x"')} ${link('»', '?start=90')}</div>`,
    ],
    ['a bold current number', `<p>${link(1)} | <b>2</b> | ${link(3, '?n=3', 'id="x"')} | ${link(4)}</p>`],
    ['a current number in a text', `<p>Pages: 1 ${link(2, '?n=2', 'id="x"')} ${link(3)}</p>`],
    [
      'a current number with a hint',
      `<ul><li class="active"><a href="#">1 <span>(current)</span></a><li>${link(2, '#', 'id="x"')}</ul>`,
    ],
    ['aria-current', `<nav><button aria-current="page">1</button><button id="x">2</button></nav>`],
    ['ranges of records', `<p><b>1-20</b> ${link('21-40', '?o=20', 'id="x"')} ${link('41-47', '?o=40')}</p>`],
    ['other digits', `<p><b>۱</b> ${link('۲', '?n=2', 'id="x"')} ${link('۳')}</p>`],
    ['thousands', `<p>${link('1,419')} <b>1,420</b> ${link('1,421', '?n=1', 'id="x"')}</p>`],
    ["a window's end", `<p>${link('...', '?n=3')} ${link(4)} <span>5</span> ${link('...', '?n=6', 'id="x"')}</p>`],
    [
      'submit buttons',
      '<form><input type="submit" name="p" value="1" disabled><input id="x" type="submit" name="p" value="2"></form>',
    ],
    [
      'a postback',
      webForm(
        `<input type="password"><table><tr><td><span>1</span><td><a id="x" href="javascript:__doPostBack('g','Page$2')">2</a></table>`,
      ),
    ],
    ['a utility class for the disabled look', '<button id="x" class="disabled:opacity-50">Next</button>'],
    ['a handler', '<div id="x" onclick="more()"><i></i><span>Load more</span></div>'],
    ['older entries', `<div>${link('Older posts', '/page/2', 'id="x"')}</div>`],
  ])('by %s', (_, body) => {
    expect(next(body)?.attribs.id).toBe('x');
  });

  test('by its address, in an unknown language', () => {
    const body = `<div>${link('Nyuma', '?pagesize=9&page=1')} ${link('Mbele', '?pagesize=9&page=3')}</div>`;
    expect(caption(next(body, 2, '/find?pagesize=9&page=2'))).toBe('Mbele');
  });

  test('by counting, where no number is marked', () => {
    expect(caption(next(`<p>${links(1, 2, 3)}</p>`, 2))).toBe('3');
    expect(caption(next(`<p>${links(2, 3)}</p>`, 1))).toBe('2');
    expect(next(`<p>${links(1, 2, 3)}</p>`, 3)).toBeUndefined();
  });

  test('from any page of any window', () => {
    const window = (page: number, pages: number, width: number): string => {
      const first = page - ((page - 1) % width);
      const numbers = Array.from({ length: Math.min(width, pages - first + 1) }, (_, i) => first + i);
      const gap = (to: number) => (to >= 1 && to <= pages ? link('…', `?n=${to}`) : '');
      return (
        gap(first - 1) +
        numbers.map((n) => (n === page ? `<span>${n}</span>` : link(n, `?n=${n}`))).join(' ') +
        gap(first + width)
      );
    };
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(12), fc.integer({ min: 2, max: 10 }), (page, left, width) => {
        const found = next(`<div>${window(page, page + left, width)}</div>`, page);
        expect(found?.attribs.href).toBe(left > 0 ? `?n=${page + 1}` : undefined);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('the last page', () => {
  test.each([
    '<span>Next</span>',
    '<button disabled>Next</button>',
    link('Next', '?page=4', 'aria-disabled="true"'),
    `<ul><li class="page-item disabled">${link('Next', '?page=4')}</ul>`,
    link('Next', '?page=4', 'style="pointer-events: none"'),
    '<input type="submit" title="Next page" onclick="return false;">',
    '<a>Next</a>',
    link('Next', '#'),
    link('Next', '?page=3'),
    link('Next', '?page=1'),
    '<button style="display:none">Load more</button>',
    link('Last', '?page=4'),
  ])('may show %s', (step) => {
    expect(
      next(
        `<div class="pager">${link('Previous', '?page=2')} ${links(1, 2)} <b>3</b> ${step}</div>`,
        3,
        '/find?page=3',
      ),
    ).toBeUndefined();
  });
});

describe('no pager', () => {
  const thread = (n: number) =>
    `<li>${link('A thread', `/topic/${n}`)} <span>${link(1, `/topic/${n}?page=1`)} ${link(2, `/topic/${n}?page=2`)}</span></li>`;
  const week = (from: number) =>
    `<tr><td>${from}${[1, 2, 3].map((day) => `<td>${link(from + day, `?day=${from + day}`)}`).join('')}`;

  test.each([
    ['a carousel', '<div class="carousel"><button>Next</button></div>'],
    ['a calendar', `<table>${week(1)}${week(5)}</table>`],
    ['a rating', `<div class="star-rating">${[1, 2, 3].map((n) => link(n, `?give=${n}`)).join('')}</div>`],
    ["threads' own pages", `<ul>${thread(1)}${thread(2)}</ul>`],
    ['a record called Next', `<h3>${link('Next', '/item/next')}</h3><p>A framework</p>`],
    ['more filters', '<aside><button>Show more</button></aside>'],
    ['more of a text', '<button aria-expanded="false">Show more</button>'],
    ['more of another section', `<div>${link('See more jobs', '/jobs')}</div>`],
    ['a registration', '<form method="post"><input type="email" name="e"><button>Next</button></form>'],
    [
      'a command',
      `<div class="pager">${link('Next', '?action=delete&page=2')}<button class="next" rel="next">Save and next</button></div>`,
    ],
  ])('%s', (_, body) => {
    expect(next(body, 1)).toBeUndefined();
  });
});
