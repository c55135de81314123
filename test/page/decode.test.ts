import { expect, test } from 'vitest';
import { urlEncoded } from '../../src/forms/encoding.js';
import { decodeBody } from '../../src/page/decode.js';

const bytes = (text: string) => Buffer.from(text, 'latin1');
const RUSSIAN = '\xcf\xf0\xe8';
const LONG_SCRIPT = `<script>${' '.repeat(5000)}'<meta charset="koi8-r">'</script>`;

test.each([
  ['the header', bytes(`<meta charset="koi8-r">${RUSSIAN}`), 'text/html; charset=windows-1251', 'При'],
  ['a meta element', bytes('<meta charset="gb2312">\xb2\xe9\x95\x32\x82\x36'), 'text/html', '查𠀀'],
  ['a byte order mark', Buffer.from('\uFEFF<meta charset="koi8-r">é'), '', 'é'],
  ['no comment', Buffer.from('<!-- <meta charset="latin1"> --><meta charset="utf-8">café'), '', 'café'],
  ['a late meta element', bytes(`${LONG_SCRIPT}<meta charset="windows-1251">${RUSSIAN}`), '', 'При'],
  ['an XML declaration', bytes(`<?xml version="1.0" encoding="windows-1251"?>${RUSSIAN}`), '', 'При'],
  ['the header, for ISO-2022-JP', bytes('\x1b$BF|K\\\x1b(B'), 'text/html;charset="iso-2022-jp"', '日本'],
])('the charset comes from %s', (_, body, type, text) => {
  expect(decodeBody(body, type)).toMatchObject({ text: expect.stringContaining(text), declared: true });
});

test.each([
  [bytes(RUSSIAN), 'windows-1251', 'При'],
  [bytes('caf\xe9'), undefined, 'café'],
  [Buffer.from('café'), undefined, 'café'],
  [Buffer.from(`{"html": "<meta charset='latin1'>café"}`), 'windows-1251', 'café'],
])('text that declares nothing is read as the browser read the site (%#)', (body, ofBrowser, text) => {
  expect(decodeBody(body, 'text/html', ofBrowser)).toMatchObject({
    text: expect.stringContaining(text),
    declared: false,
  });
});

test.each([
  ['euc-jp', '～', '%A1%C1'],
  ['shift_jis', '¥−', '%5C%81%7C'],
  ['iso-2022-jp', '日本', '%1B%24BF%7CK%5C%1B%28B'],
  ['windows-1251', 'я é', '%FF+%26%23233%3B'],
])('a form in %s sends %s as %s', (charset, value, sent) => {
  expect(urlEncoded([{ name: 'q', value }], charset)).toBe(`q=${sent}`);
});
