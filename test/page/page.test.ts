import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeBody } from '../../src/page/decode.js';
import { textOf } from '../../src/page/dom.js';
import { MAX_NESTING, parsePage } from '../../src/page/page.js';

test('text joins inline parts, separates blocks and leaves out scripts', () => {
  const page = parsePage('<p>Li<b>bra</b>ry</p><p>card<script>hidden()</script></p>', 'http://a.test/');
  expect(textOf(page.root)).toBe('Library card');
});

test('links resolve against <base>', () => {
  expect(parsePage('<base href="/shop/">', 'http://a.test/x/y').base).toBe('http://a.test/shop/');
});

test('a page nested too deeply is refused by name', () => {
  expect(() => parsePage('<div>'.repeat(MAX_NESTING + 1), 'http://a.test/')).toThrow(/nests over/);
});

test.each([
  ['the header', iconv.encode('Поиск', 'windows-1251'), 'text/html; charset=windows-1251', 'Поиск'],
  ['a meta element', iconv.encode('<meta charset="gb2312">查询', 'gbk'), 'text/html', '查询'],
  ['a byte order mark', Buffer.from('\uFEFF<meta charset="koi8-r">é'), '', 'é'],
  ['bytes that are not UTF-8', Buffer.from([0x63, 0x61, 0x66, 0xe9]), '', 'café'],
])('the charset comes from %s', (_, body, type, text) => {
  expect(decodeBody(body, type).text).toContain(text);
});
