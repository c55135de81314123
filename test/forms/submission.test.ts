import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildSubmission, submissionFor, withParameters } from '../../src/forms/submission.js';
import { elementById, list, pageWith, searchFormOn, webForm } from './pages.js';

const built = (body: string, query: Record<string, string>, path?: string) => {
  const page = pageWith(body, path);
  return buildSubmission(page, searchFormOn(page), query);
};
const pressed = (body: string, values?: Record<string, string>) => {
  const page = pageWith(body);
  return submissionFor(page, elementById(page, 'x'), values);
};

test('any text arrives as it was given', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (q) => {
      const url = built('<form><input name="q"></form>', { q })?.url ?? '';
      expect(new URL(url).searchParams.get('q')).toBe(q);
    }),
    { seed: 1 },
  );
});

test('filters go into the address, in place of their copies there', () => {
  const address = 'http://shop.test/find?q=%E4&r=old';
  expect(withParameters(address, { r: 'ель' }, 'windows-1251')).toBe('http://shop.test/find?q=%E4&r=%E5%EB%FC');
  expect(withParameters(address, { r: '' }, 'utf-8')).toBe('http://shop.test/find?q=%E4');
});

test('a dependent list is sent once it has a value', () => {
  const form = `<form>${list('region', 'N')}<select name="town" disabled><option value="">Any</select><button>Search</button></form>`;
  expect(built(form, { town: '' })?.url).toMatch(/\?region=N$/);
  expect(built(form, { town: '7' })?.url).toMatch(/\?region=N&town=7$/);
});

test.each([
  '<div><input name="q"><button>Search</button></div>',
  '<form action="javascript:find()"><input name="q"></form>',
  '<form method="dialog"><input name="q"></form>',
])('only a browser can send %s', (body) => {
  expect(built(body, { q: 'a' })).toBeUndefined();
});

test.each([
  `<a id="x" href="javascript:__doPostBack('m$grid','Page$2')">2</a>`,
  '<a id="x" href="javascript:__doPostBack(%27m$grid%27,%27Page$2%27)">2</a>',
  `<input id="x" type="button" name="b" value="Next" onclick="__doPostBack('m$grid','Page$2')">`,
  `<a id="x" href='javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("m$grid", "Page$2", true, "", "", false, true))'>2</a>`,
])('%s posts back, and presses no button', (step) => {
  const body = pressed(webForm(`<input type="submit" name="in" value="Sign in">${step}`))?.body?.toString();
  expect(body).toBe('__EVENTTARGET=m%24grid&__EVENTARGUMENT=Page%242&__VIEWSTATE=c3RhdGU%3D');
});

test('a list posts back with its new value', () => {
  const select = String.raw`<select id="x" name="r" onchange="setTimeout('__doPostBack(\'r\',\'\')', 0)"><option>N<option>S</select>`;
  expect(pressed(webForm(select), { r: 'S' })?.body?.toString()).toMatch(/^__EVENTTARGET=r&.*&r=S$/);
});

test('a link is followed without its fragment, and a script is not', () => {
  expect(pressed('<a id="x" href="?page=2#top">2</a>')).toEqual({ method: 'GET', url: 'http://shop.test/find?page=2' });
  expect(pressed('<a id="x" href="javascript:go(2)">2</a>')).toBeUndefined();
});
