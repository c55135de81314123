// The browser is the reference: each form is filled in and sent by Chromium, and the bytes must be the same.
import iconv from 'iconv-lite';
import { type Browser, chromium, type Page as Tab } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findForms } from '../../src/forms/find.js';
import type { Query } from '../../src/forms/model.js';
import { buildSubmission } from '../../src/forms/submission.js';
import { parsePage } from '../../src/page/page.js';
import { findBrowser } from '../../src/web/browser/find.js';
import { serve, type TestSite } from '../sites/server.js';
import { list, webForm } from './pages.js';

const GO = '<button id="go">Search</button>';
const Q = '<input name="q">';
const form = (fields: string, attributes = '', button = GO) => `<form ${attributes}>${fields}${button}</form>`;
const POST = 'method="post"';
const MULTIPART = `${POST} enctype="multipart/form-data"`;
const MARKS = { q: ` a+b &=?#%20/~*'"<>\\é😀` };
const ticks = (type: string, ...states: string[]) =>
  states.map((state, n) => `<input type="${type}" name="t" value="v${n}" ${state}>`).join('');
const POST_BACK = `<script>function __doPostBack(target, argument) {
  const [form] = document.forms; form.__EVENTTARGET.value = target; form.__EVENTARGUMENT.value = argument; form.submit();
}</script>`;

const CASES: [name: string, html: string, query?: Query, charset?: string][] = [
  ['marks in a query', form(Q), MARKS],
  ['marks in a body', form(Q, POST), MARKS],
  ['an empty action, posted', form(Q, `${POST} action=""`)],
  ["an action's own query", form(Q, 'action="sub/../r?drop=1#top"')],
  ["a posted action's own query", form(Q, 'method="POST" action=" /r?keep=é "')],
  ['a base address', `<base href="/deep/er/">${form(Q, 'action="r"')}`],
  ['a base address and no action', `<base href="/deep/er/">${form(Q, POST)}`],
  ['an unknown method and enctype', form(Q, 'method="put" enctype="application/json"')],
  [
    'a named button among others',
    form(
      `${Q}<input type="submit" name="b" value="Clear"><input type="reset" name="r">`,
      '',
      '<button id="go" name="b" value="1 2">Search</button><input name="z">',
    ),
  ],
  ['a button without a value', form(Q, '', '<input id="go" type="submit" name="b">')],
  ['a picture for a button', form(Q, '', '<input id="go" type="image" name="b" alt="Search">')],
  ['a nameless picture', form(Q, '', '<input id="go" type="image" alt="Search">')],
  [
    "a button's own action and method",
    form(
      Q,
      'action="/a"',
      '<button id="go" formaction="/b?c" formmethod="post" formenctype="multipart/form-data">Search</button>',
    ),
    MARKS,
  ],
  ['plain text', form(Q, `${POST} enctype="text/plain"`), MARKS],
  [
    'fields outside their form',
    `<input form="f" name="a" value="1">${form(`${Q}<input form="other" name="b">`, 'id="f"')}<input form="f" name="c">`,
  ],
  [
    'a form between table rows',
    `<table><form action="/r"><tr><td>${Q}<tr><td>${GO}</td></tr></form></table>`,
    { q: 'a' },
  ],
  ['a form inside a form', form(`${Q}<div><form action="/inner"><input name="b"></div>`)],
  [
    'disabled fields',
    form(
      `${Q}<input name="a" disabled><select name="s" disabled><option>1</select><fieldset disabled><legend><input name="b"></legend><input name="c"></fieldset>`,
    ),
  ],
  [
    'nameless, read-only and unknown fields',
    form(
      `${Q}<input value="1"><input name="r" readonly value="2"><input name="u" type="odd" value="a&#10;b"><output name="o">3</output>`,
    ),
  ],
  [
    'a hidden twin, unticked',
    form(`${Q}<input type="hidden" name="t" value="0"><input type="checkbox" name="t" value="1">`),
  ],
  [
    'a hidden twin, ticked',
    form(`${Q}<input type="checkbox" name="t"><input type="hidden" name="t" value="0">`),
    { t: 'on' },
  ],
  ['two checked radios', form(Q + ticks('radio', 'checked', 'checked', ''))],
  ['a chosen radio', form(Q + ticks('radio', 'checked', '')), { t: 'v1' }],
  ['several ticks', form(Q + ticks('checkbox', 'checked', '', 'checked'))],
  ['one tick in place of several', form(Q + ticks('checkbox', 'checked', '', 'checked')), { t: 'v1' }],
  ['options without values', form(list('s', ' Red \n oak&nbsp;', 'Elm'))],
  [
    'a disabled first option',
    form(
      '<select name="a"><option disabled>1<option>2</select><select name="b"><option disabled selected>1<option>2</select>',
    ),
  ],
  [
    'lists with nothing or much chosen',
    form(
      '<select name="a" size="3"><option>1</select><select name="b"></select><select name="c" multiple><option selected>1<option>2<option selected>3</select><select name="d"><option selected>1<option selected>2</select>',
    ),
  ],
  ['a chosen option', form(list('s', 'Oak', 'Elm & ash')), { s: 'Elm & ash' }],
  [
    'line breaks',
    form(
      `${Q}<textarea name="t">\na\nb\r\nc</textarea><input type="hidden" name="h&#10;" value="a&#10;b&#13;c\td">`,
      POST,
    ),
  ],
  [
    'sliders, numbers and dates',
    form(
      `<input type="range" name="a"><input type="range" name="b" min="1" max="10" step="2"><input type="number" name="n" step="any"><input type="date" name="d">`,
    ),
    { n: '1.5', d: '2020-02-29' },
  ],
  [
    'values that do not fit their type',
    form(`${Q}<input type="number" name="n" value="any"><input type="date" name="d" value="dd/mm/yyyy">`),
  ],
  ['the direction of a box', form('<input name="q" dirname="q.dir">')],
  ['multipart', form(`${Q}<input type="hidden" name='a"b&#10;' value="1&#10;2">`, MULTIPART), MARKS],
  [
    'multipart with no file chosen',
    `<form ${MULTIPART}><footer><input type="file" name="f"></footer><main>${Q}${GO}</main></form>`,
  ],
  [
    'windows-1251',
    form(`${Q}<input type="hidden" name="_charset_"><input type="hidden" name="имя" value="ё">`, 'action="/r"'),
    { q: 'дуб é 木' },
    'windows-1251',
  ],
  ["windows-1251 in an action's query", form(Q, `${POST} action="/путь?к=я"`), { q: 'дуб' }, 'windows-1251'],
  ['windows-1252', form(Q), { q: 'é€œя' }, 'windows-1252'],
  ['GBK', form(`${Q}<input type="hidden" name="_charset_">`), { q: '君子€😀' }, 'gbk'],
  ['Shift_JIS', form(`${Q}<input type="hidden" name="_charset_">`, POST), { q: '表ソｱ' }, 'shift_jis'],
  ['EUC-KR', form(Q), { q: '검색똠' }, 'euc-kr'],
  ['Big5', form(Q), { q: '許功蓋' }, 'big5'],
  ['accept-charset', form(Q, 'accept-charset="bogus ISO-8859-1 utf-8"'), { q: 'é€' }],
  ['UTF-16 as accept-charset', form(Q, 'accept-charset="utf-16"'), { q: 'я' }, 'windows-1251'],
  [
    'a form around the page',
    webForm(
      `<header><input name="u"><input type="password" name="p"><input type="submit" name="in" value="Sign in"></header><div>${Q}<input id="go" type="submit" name="m$go" value="Search"></div>`,
    ),
    { q: 'a' },
  ],
  [
    'a link that posts back',
    POST_BACK + webForm(`<div>${Q}<a id="go" href="javascript:__doPostBack('m$go','')">Search</a></div>`),
    { q: 'a' },
  ],
];

let browser: Browser;
let tab: Tab;
let site: TestSite;
let served = { body: Buffer.alloc(0) as Buffer, charset: 'utf-8' };

beforeAll(async () => {
  site = await serve(() => ({
    body: served.body,
    headers: { 'content-type': `text/html; charset=${served.charset}` },
  }));
  browser = await chromium.launch({ executablePath: await findBrowser() });
  tab = await browser.newPage();
});

afterAll(async () => {
  await browser.close();
  await site.close();
});

/** Runs in the page. */
function fillAndSend(query: Query): void {
  for (const [name, value] of Object.entries(query)) {
    for (const field of document.querySelectorAll<HTMLInputElement>(`[name="${name}"]:not([type=hidden])`)) {
      if (field.type === 'radio' || field.type === 'checkbox') field.checked = field.value === value;
      else field.value = value;
    }
  }
  document.getElementById('go')?.click();
}

/** Boundaries are drawn at random. */
function comparable(method: string, url: string, type = '', body = '') {
  const [kind, boundary] = type.split('; boundary=');
  return { method, url, kind, body: boundary ? body.replaceAll(boundary, '') : body };
}

test.each(CASES)('%s', async (_, markup, query = {}, charset = 'utf-8') => {
  const html = `<!doctype html><link rel="icon" href="data:,">${markup}`;
  const url = `${site.url}dir/page?from=here`;
  served = { body: iconv.encode(html, charset), charset };
  await tab.goto(url);
  await Promise.all([tab.waitForEvent('load'), tab.evaluate(fillAndSend, query)]);
  const seen = site.requests.at(-1);
  const expected =
    seen && comparable(seen.method, site.url + seen.url.slice(1), seen.headers['content-type'], seen.body);

  const page = parsePage(html, url, charset);
  const found = findForms(page).find(({ index }) => index === 0);
  const initial = Object.fromEntries(found?.controls.map(({ input }) => [input.name, input.initial]) ?? []);
  // Giving an input its initial value is the same as leaving it alone.
  for (const values of [query, { ...initial, ...query }]) {
    const built = found && buildSubmission(page, found, values);
    expect(
      built && comparable(built.method, built.url, built.headers?.['content-type'], built.body?.toString()),
    ).toEqual(expected);
  }
});
