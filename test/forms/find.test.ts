import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/errors.js';
import { findForms, formLeftAlone, pickSearchForm, rankForms } from '../../src/forms/find.js';
import { languageOf, textAround } from '../../src/forms/page-form.js';
import { parsePage } from '../../src/page/page.js';
import { caption, list, pageWith, searchFormOn, webForm } from './pages.js';

const LISTS = list('a', 'Any', 'Oak') + list('b', 'Any', 'North');
const SIGN_IN = '<input name="u"><input name="p" type="password"><input type="submit" name="in" value="Sign in">';
const SITE_SEARCH = '<form action="/search" role="search"><input name="q" type="search"><button>Search</button></form>';

function picked(body: string, selector?: string) {
  const { controls, submit } = searchFormOn(pageWith(body), selector);
  return { inputs: controls.map(({ input }) => input.name), button: caption(submit) };
}

describe('a search form', () => {
  test.each([
    ['a keyword box', '<form><input name="q"></form>'],
    ['a posted form with opaque names', '<form method="post"><input name="f1"><button>Search</button></form>'],
    ['lists in an unknown language', `<form>${LISTS}<button>Wiita</button></form>`],
    ['posted lists that offer "any"', `<form method="post">${LISTS}<button>Submit</button></form>`],
    [
      'a picture for a button',
      '<form method="post"><input name="f"><input type="image" src="/i/btn_search.gif"></form>',
    ],
    [
      'a posted range of dates in an unknown language',
      '<form method="post" action="/results"><input name="a" placeholder="gg.aa.yyyy"><input name="b" placeholder="gg.aa.yyyy"><button>Wiita</button></form>',
    ],
    ['a search of a register', '<form method="post"><input name="f"><button>Search the register</button></form>'],
    ['a search of subscribers', '<form><input name="s"><button>Search subscribers</button></form>'],
    ['filters that are updated', `<form>${LISTS}<button>Update</button></form>`],
    [
      'a result page for an alarming word',
      '<form method="post"><input name="q" value="email password"><button>Search</button></form>',
    ],
    ...['Suchen', 'Rechercher', 'Buscar', 'Найти', '查询', '検索', '검색', 'بحث'].map((word) => [
      word,
      `<form method="post"><input name="f"><button>${word}</button></form>`,
    ]),
  ])('%s is one', (_, body) => {
    expect(findForms(pageWith(body))).toMatchObject([{ index: 0, search: true }]);
  });

  test.each([
    ['a language menu', `<form>${list('language', 'English', 'Deutsch')}</form>`],
    ['a jump menu', '<form><select onchange="location=this.value"><option>Go<option value="/a">A</select></form>'],
    ['a box for a page number', '<form><input name="page"><button>Go</button></form>'],
    [
      'settings, one of which is about filters',
      `<form method="post">${['a', 'b', 'c', 'd', 'filterSize'].map((name) => list(name, '1', '2')).join('')}<input name="e"></form>`,
    ],
    ['a step of a wizard', `<form method="post">${LISTS}<button>Next</button></form>`],
    [
      'a poll',
      '<form method="post"><input type="radio" name="a"><input type="radio" name="a"><button>OK</button></form>',
    ],
  ])('%s is none', (_, body) => {
    expect(pickSearchForm(pageWith(body))).toBeUndefined();
  });

  test('with no known word is left alone, however it is sent, until the user vouches for it', () => {
    const page = pageWith('<p>Intro</p><form><input name="neno"><button>Wiita</button></form>');
    expect(pickSearchForm(page)).toBeUndefined();
    expect(formLeftAlone(page)).toBe(
      'A form was left alone: nothing shows that its button "Wiita" only reads. If sending it changes nothing, pass --form ":root > :nth-child(2) > :nth-child(2)".',
    );
    expect(caption(pickSearchForm(page, rankForms(page)[0]?.selector)?.submit)).toBe('Wiita');
  });

  test('is vouched for by an earlier harvest, which vouches for no other', () => {
    const unknown = (inner: string) => `<form method="post">${inner}<button>Wiita</button></form>`;
    const page = pageWith(SITE_SEARCH + unknown(LISTS) + unknown('<input name="neno">'));
    const inputs = (harvested: string[]) =>
      pickSearchForm(page, undefined, harvested)?.controls.map(({ input }) => input.name);
    expect([inputs([]), inputs(['neno']), inputs(['gone'])]).toEqual([['q'], ['neno'], ['q']]);
  });

  test('may begin with a step that chooses from one list', () => {
    expect(
      picked(`<form method="post">${list('county', 'Please choose', 'Ayr')}<button>Continue</button></form>`).inputs,
    ).toEqual(['county']);
  });

  test("may be posted with no word of its own where the page's heading speaks of a search", () => {
    const form = '<form method="post"><input name="no"><button>Submit</button></form>';
    expect(picked(`<h1>Licence search</h1>${form}`).inputs).toEqual(['no']);
    expect(pickSearchForm(pageWith(`<h1>Licences</h1>${form}`))).toBeUndefined();
  });

  test('names the features that it won by', () => {
    expect(searchFormOn(pageWith(SITE_SEARCH)).reasons).toEqual(
      expect.arrayContaining(['search button', 'keyword box']),
    );
  });
});

describe('among several', () => {
  const finder = `<form id="finder" method="post">${LISTS}<button>Show</button></form>`;
  const page = `<header>${SITE_SEARCH}<form method="post">${SIGN_IN}</form></header><main>${finder}</main>`;

  test("the page's own finder beats the header's box", () => {
    expect(picked(page)).toEqual({ inputs: ['a', 'b'], button: 'Show' });
    expect(findForms(pageWith(page)).map(({ search }) => search)).toEqual([true, false, true]);
  });

  test('a selector overrides the guess', () => {
    expect(picked(page, 'header form').inputs).toEqual(['q']);
    expect(pickSearchForm(pageWith(page), '#missing')).toBeUndefined();
    expect(() => pickSearchForm(pageWith(page), 'form[')).toThrow(UsageError);
  });

  test('a hidden copy, or a form for another site, comes second', () => {
    const box = (attributes: string, name: string) =>
      `<form ${attributes}><input name="${name}"><button>Search</button></form>`;
    expect(picked(box('hidden', 'a') + box('action="http://other.test/"', 'b') + box('', 'c')).inputs).toEqual(['c']);
  });

  test('stray lists from all over a page do not outrank a form', () => {
    expect(picked(`<header>${SITE_SEARCH}</header><p>${list('x', '1')}</p><p>${LISTS}</p>`).inputs).toEqual(['q']);
  });
});

describe('its button', () => {
  test.each([
    ['<button>Save search</button><button>Search</button>', 'Search'],
    ['<button>Follow this search</button><button>Go</button>', 'Go'],
    ['<button>Clear search</button><input type="submit" value="Find">', 'Find'],
    ['<button>Suche löschen</button><button>Suchen</button>', 'Suchen'],
    ['<button disabled>Search all</button><button>Search</button>', 'Search'],
    ['<button formaction="/items/delete">Search</button><button>Go</button>', 'Go'],
    ['<input type="submit" value="Next"><input type="submit" value="Search">', 'Search'],
    ['<button type="button" aria-expanded="false">Search options</button><button>Go</button>', 'Go'],
    ['<a href="javascript:send()">Search</a>', 'Search'],
    ['<img src="b.gif" alt="Search" onclick="send()">', 'Search'],
    ['<input name="r"><input type="button" value="Wiita">', 'Wiita'],
    ['<button>»</button>', '»'],
    ['<button formmethod="post">Hifadhi</button><button>Wiita</button>', 'Wiita'],
    ['<button name="h">Hifadhi</button><button>Wiita</button>', 'Wiita'],
    ['<button>Suche anheften</button><button>Anzeigen</button>', 'Anzeigen'],
    ['<button>Search and pester</button><button>OK</button>', 'OK'],
    ['<button>Clear</button>', undefined],
  ])('of %s is %s', (buttons, expected) => {
    expect(picked(`<form action="/search"><input name="q">${buttons}</form>`).button).toBe(expected);
  });

  test('may stand outside it', () => {
    expect(picked('<form id="f"></form><input form="f" name="q"><button form="f">Find</button>')).toEqual({
      inputs: ['q'],
      button: 'Find',
    });
  });
});

describe('in a form around the whole page', () => {
  const newsletter = '<input name="address" placeholder="Your e-mail"><input type="submit" name="join" value="Join">';
  const finder = `${LISTS}<input type="submit" name="go" value="Search">`;

  test.each([
    ['landmarks', `<header>${SIGN_IN}</header><div>${finder}</div><footer>${newsletter}</footer>`],
    ['table cells', `<table><tr><td>${SIGN_IN}<td>${finder}<td>${newsletter}</table>`],
    ['nothing', SIGN_IN + finder + newsletter],
  ])('the finder is told from boxes that %s set apart', (_, body) => {
    expect(picked(webForm(body))).toEqual({ inputs: ['a', 'b'], button: 'Search' });
  });

  test('a link that posts back is a button', () => {
    const link = `<a href="javascript:__doPostBack('find','')">Search</a>`;
    expect(picked(webForm(`<div>${SIGN_IN}</div><div><input name="t">${link}</div>`))).toEqual({
      inputs: ['t'],
      button: 'Search',
    });
  });

  test("a date picker's own button is not the finder's", () => {
    const body =
      '<div><input name="from"><input type="image" name="cal" src="c.gif"></div><div><input name="t"><button>Search</button></div>';
    expect(picked(webForm(body))).toEqual({ inputs: ['from', 't'], button: 'Search' });
  });

  test('a box without a button is left alone where Enter would sign in', () => {
    expect(
      pickSearchForm(pageWith(webForm(`<header>${SIGN_IN}</header><main><input type="search" name="q"></main>`))),
    ).toBeUndefined();
  });
});

describe('without a form element', () => {
  test('controls go with their button', () => {
    const body = `<div><input id="name">${LISTS}<button type="button">Search</button></div>
      <footer><input type="email"><button>Subscribe</button></footer>`;
    expect(picked(body)).toEqual({ inputs: ['name', 'a', 'b'], button: 'Search' });
    expect(findForms(pageWith(body)).map(({ index }) => index)).toEqual([undefined, undefined]);
  });

  test('an "Apply" far below them is theirs, and a row\'s "View" is not', () => {
    const rows = `<p>${'A record with much to say. '.repeat(9)}<button type="button">View</button></p>`.repeat(3);
    expect(picked(`<div>${LISTS}${rows}</div>`).button).toBeUndefined();
    expect(picked(`<div>${LISTS}${rows}<button type="button">Apply</button></div>`).button).toBe('Apply');
  });

  test("a grid's filters need none, and its pager is none", () => {
    const body = `<div>${LISTS}</div><div><label>Search <input type="search"></label><table></table><button>1</button><button>Next</button></div>`;
    expect(picked(body)).toEqual({ inputs: ['a', 'b', 'Search'], button: undefined });
  });
});

test('a description has the language, and the text near the form first', () => {
  const page = parsePage(
    `<html lang="de"><title>Titel</title><p>Fern</p><div><p>Nah</p>${SITE_SEARCH}</div>`,
    'http://shop.test/',
  );
  const form = { page, found: searchFormOn(page), controls: [] };
  expect([languageOf(form), textAround(form)]).toEqual(['de', 'Search Nah Fern Titel']);
});

test("a column's sort button is not the button of the filters above it", () => {
  const table =
    '<table><thead><tr><th>Name <span role="button" class="order" aria-label="Activate to sort"></span></table>';
  const found = pickSearchForm(pageWith(`<div>${LISTS}<input type="search" aria-label="Search">${table}</div>`));
  expect(found?.controls).toHaveLength(3);
  expect(found?.submit).toBeUndefined();
});

test('a search form is found above thousands of other controls', () => {
  const rows = '<p><input name="qty"><input type="submit" value="Add to cart">'.repeat(3000);
  const body = webForm(`<div><input name="q"><input type="submit" name="go" value="Search"></div><div>${rows}</div>`);
  expect(picked(body)).toEqual({ inputs: ['q'], button: 'Search' });
});
