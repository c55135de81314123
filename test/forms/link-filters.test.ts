import { expect, test } from 'vitest';
import { addressFilters, linkTargets } from '../../src/forms/link-filters.js';
import { pageWith } from './pages.js';

const filtersOn = (page) => addressFilters(page, () => true);
const links = (...items: [href: string, text: string][]) =>
  `<ul>${items.map(([href, text]) => `<li><a href="${href}">${text}</a></li>`).join('')}</ul>`;
const REGIONS = `<h3>By region</h3>${links(['?q=oak', 'All'], ['?q=oak&r=n', 'North'], ['?r=s+e&q=oak', 'South-east'])}`;

test('links that differ from the page in one parameter are a list', () => {
  expect(filtersOn(pageWith(`<nav>${REGIONS}</nav>`, '/find?q=oak&page=1'))).toMatchObject([
    {
      name: 'r',
      label: 'By region',
      kind: 'list',
      initial: '',
      options: [{ value: '' }, { value: 'n', label: 'North' }, { value: 's e' }],
    },
  ]);
});

test("values are read in the page's charset", () => {
  const page = pageWith(links(['?c=%E4%F3%E1', 'Дуб'], ['?c=ель', 'Ель']), '/find', 'windows-1251');
  expect(filtersOn(page)[0]?.options.map(({ value }) => value)).toEqual(['дуб', 'ель']);
});

test('tabs start on the value that the other links carry', () => {
  const link = (state: string, label: string, text: string): [string, string] => [
    `?state=${state}&label=${label}&type=all`,
    text,
  ];
  const tabs = links(link('open', '', '12 Open'), link('closed', '', '3 Closed'));
  const labels = links(link('open', '1', 'Bug'), link('open', '2', 'Idea'), link('open', '', 'All'));
  expect(filtersOn(pageWith(tabs + labels))).toMatchObject([
    { name: 'state', initial: 'open', counted: true, options: [{ label: 'Open' }, { value: 'closed' }] },
    { name: 'label', initial: '', options: [{ value: '1' }, { value: '2' }, { value: '' }] },
  ]);
});

test('links with counts that lead deeper are a list, and other menus are not', () => {
  const brands = `<h3>Brand</h3>${links(['/b/acme/', 'Acme <b>12</b>'], ['/b/dune/', 'Dune 2 (7)'])}`;
  const page = pageWith(brands + links(['/about', 'About'], ['/help', 'Help']), '/');
  expect(linkTargets(page, filtersOn(page))).toEqual([
    ['Brand', 'Acme', 'http://shop.test/b/acme/'],
    ['Brand', 'Dune 2', 'http://shop.test/b/dune/'],
  ]);
});

test('years are no page numbers', () => {
  expect(filtersOn(pageWith(links(['?y=2020', '2020'], ['?y=2021', '2021'])))).toHaveLength(1);
});

test.each([
  ['a pager', links(['?p=2', '2'], ['?p=3', '3'], ['?p=2', 'Next'])],
  ['column headings', '<table><tr><th><a href="?o=1">Name</a><th><a href="?o=2">Price</a></table>'],
  ['records', links(['?id=1', 'Oak'], ['?id=2', 'Elm'])],
  ["records' buttons", links(['?n=1', 'Details'], ['?n=2', 'Details'])],
  ['commands', links(['?remove=1', 'Oak'], ['?remove=2', 'Elm'])],
  ['links to another page', links(['/other?r=n', 'North'], ['/other?r=s', 'South'])],
  ['links in prose', `<p><a href="?t=a">Oak</a> ${'and much more text '.repeat(9)} <a href="?t=b">Elm</a></p>`],
])('%s: no filter', (_, body) => {
  expect(filtersOn(pageWith(body))).toEqual([]);
});

test("links to a site's other pages are no filter, though one parameter names the page", () => {
  const tools = links(['?run=recent', 'Recent changes'], ['?run=media', 'Media'], ['?run=map', 'Site map']);
  expect(filtersOn(pageWith(tools, '/wiki?run=search&q=oak'))).toEqual([]);
  expect(filtersOn(pageWith(tools.replaceAll('?', '?q=oak&'), '/wiki?run=search&q=oak'))).toHaveLength(1);
});
