import { expect, test } from 'vitest';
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
