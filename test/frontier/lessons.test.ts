import { expect, test } from 'vitest';
import { FormSpotter } from '../../src/frontier/form-spotter.js';
import { Scope } from '../../src/frontier/scope.js';
import { routeOf, shapeOf } from '../../src/frontier/shape.js';
import { SiteLessons } from '../../src/frontier/site-lessons.js';
import { parsePage } from '../../src/page/page.js';

const at = (path: string) => new URL(path, 'https://site.example/');

test('a parameter that never names a page is ignored, also after a restart', () => {
  const lessons = new SiteLessons();
  const learned = [1, 2, 3].map((id) =>
    lessons.parameters.observeCopy(at(`/read?id=${id}&v=a${id}`), at(`/read?id=${id}&v=b${id}`)),
  );
  expect(learned).toEqual([[], [], ['v']]);
  const { parameters } = new SiteLessons(lessons.takeUnsaved());
  expect(parameters.keyOf(at('/read?v=zz&id=9'))).toBe('https://site.example/read?id=9');
  expect(parameters.keyOf(at('/watch?v=zz'))).toBe('https://site.example/watch?v=zz');
});

test('a parameter is kept if many of its values lead to one page, or if it once named a page', () => {
  const { parameters } = new SiteLessons();
  parameters.observeDistinct(at('/list?of=a&page=1'));
  parameters.observeDistinct(at('/list?of=a&page=2'));
  for (let n = 10; n < 40; n += 2) {
    expect(parameters.observeCopy(at(`/item?id=${n}`), at('/item?id=0'))).toEqual([]);
    expect(parameters.observeCopy(at(`/list?of=${n}&page=${n}`), at(`/list?of=${n}&page=${n + 1}`))).toEqual([]);
  }
});

test.each([
  ['/news/2024/a-long-title.html?b=1&a=2', '/news/*/*.html', '/news/*/*.html?a&b'],
  ['/posts/7/print', '/posts/*/print', '/posts/*/print'],
  ['/index.php?f1=x&f2=y', '/index.php', '/index.php?f*'],
])('the route and shape of %s', (path, route, shape) => {
  expect([routeOf(at(path)), shapeOf(at(path))]).toEqual([route, shape]);
});

test.each([
  ['https://www.site.example/a', undefined],
  ['https://docs.other.example/guide/1', undefined],
  ['https://docs.other.example/shop', 'out-of-scope'],
  ['https://elsewhere.example/x.other.example/guide/', 'out-of-scope'],
  ['https://site.example:8443/', 'out-of-scope'],
  ['https://site.example/forum/7?sort=new', 'excluded'],
])('%s is %s', (url, objection) => {
  const scope = new Scope(['site.example'], { include: ['*.other.example/guide/'], exclude: ['/forum/*sort='] });
  expect(scope.objection(new URL(url), 1)).toBe(objection);
});

const box = (action: string, name = 'q') =>
  `<form action="${action}"><input type="search" name="${name}"><button>Search</button></form>`;
const spotted = (path: string, html: string) => new FormSpotter().spot(parsePage(html, at(path).href));
const fingerprint = (path: string, html: string) => spotted(path, html)[0]!.fingerprint;

test('a form is the same wherever it stands, and differs by its target', () => {
  expect(fingerprint('/a', box('/find'))).toBe(fingerprint('/find?q=x', box('')));
  expect(fingerprint('/a', `<header>${box('')}</header>`)).toBe(fingerprint('/b', `<header>${box('')}</header>`));
  expect(fingerprint('/books', box(''))).not.toBe(fingerprint('/films', box('')));
  expect(fingerprint('/a', box('/catalog1/find'))).not.toBe(fingerprint('/a', box('/catalog2/find')));
});

test("a page's second search form gets a selector, and a box for another site is none of its forms", () => {
  const forms = spotted(
    '/',
    `<header>${box('/find')}</header><main>${box('/parts', 'part')}${box('https://engine.example/')}</main>`,
  );
  expect(forms.map(({ selector }) => selector)).toEqual([
    ':root > :nth-child(2) > :nth-child(1) > :nth-child(1)',
    null,
  ]);
});
