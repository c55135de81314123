import { expect, test } from 'vitest';
import { linkFilters } from '../../src/forms/link-filters.js';
import { pageWith } from './pages.js';

const links = (...items: [href: string, text: string][]) =>
  `<ul>${items.map(([href, text]) => `<li><a href="${href}">${text}</a></li>`).join('')}</ul>`;
const REGIONS = `<h3>By region</h3>${links(['?q=oak', 'All'], ['?q=oak&r=n', 'North'], ['?r=s+e&q=oak', 'South-east'])}`;

test('links that differ from the page in one parameter are a list', () => {
  expect(linkFilters(pageWith(`<nav>${REGIONS}</nav>`, '/find?q=oak&page=1'), [])).toMatchObject([
    {
      name: 'r',
      label: 'By region',
      kind: 'list',
      initial: '',
      options: [{ value: '' }, { value: 'n', label: 'North' }, { value: 's e' }],
    },
  ]);
});

test('a parameter that the form sets is not offered twice', () => {
  const page = pageWith(REGIONS, '/find?q=oak');
  expect(linkFilters(page, linkFilters(page, []))).toEqual([]);
});

test("values are read in the page's charset", () => {
  const page = pageWith(links(['?c=%E4%F3%E1', 'Дуб'], ['?c=ель', 'Ель']), '/find', 'windows-1251');
  expect(linkFilters(page, [])[0]?.options.map(({ value }) => value)).toEqual(['', 'дуб', 'ель']);
});

test('years are no page numbers', () => {
  expect(linkFilters(pageWith(links(['?y=2020', '2020'], ['?y=2021', '2021'])), [])).toHaveLength(1);
});

test.each([
  ['a pager', links(['?p=2', '2'], ['?p=3', '3'], ['?p=2', 'Next'])],
  ['orders', links(['?sort=a', 'Name'], ['?sort=b', 'Price'])],
  ['column headings', '<table><tr><th><a href="?o=1">Name</a><th><a href="?o=2">Price</a></table>'],
  ['records', links(['?id=1', 'Oak'], ['?id=2', 'Elm'])],
  ["records' buttons", links(['?n=1', 'Details'], ['?n=2', 'Details'])],
  ['commands', links(['?remove=1', 'Oak'], ['?remove=2', 'Elm'])],
  ['links to another page', links(['/other?r=n', 'North'], ['/other?r=s', 'South'])],
  ['links in prose', `<p><a href="?t=a">Oak</a> ${'and much more text '.repeat(9)} <a href="?t=b">Elm</a></p>`],
])('%s: no filter', (_, body) => {
  expect(linkFilters(pageWith(body), [])).toEqual([]);
});
