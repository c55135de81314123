import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_NESTING } from '../../src/page/page.js';
import { blockReason } from '../../src/extract/block.js';
import { readDetail } from '../../src/extract/detail.js';
import { layoutSchema } from '../../src/extract/layout.js';
import { learnLayout } from '../../src/extract/learn.js';
import type { View } from '../../src/extract/view.js';
import { ResultReader } from '../../src/extract/reader.js';
import { readPage } from '../../src/extract/single-page.js';
import { blank, cards, firms, html, json } from './site.js';

const tag = fc.constantFrom(...'div p a b span ul li dl dt dd table tr td th h2 img br mark button x:y svg'.split(' '));
const attribute = fc.constantFrom(
  '',
  'class="a"',
  'class="1 -- a:b"',
  'id="x"',
  'hidden',
  'colspan="-2"',
  'colspan="1e9"',
  'href="//["',
  'href="/f/%"',
  'href="?id=1"',
  'itemprop="__proto__"',
  'src="::"',
);
const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.constantFrom('Fee:', '__proto__:', 'constructor', '1-3 of 9', '£4', ' | ', '第'),
);
const piece = fc.oneof(
  text,
  fc.tuple(tag, attribute).map(([name, extra]) => `<${name} ${extra}>`),
  tag.map((name) => `</${name}>`),
);
const soup = fc.array(piece, { maxLength: 25, size: 'max' }).map((pieces) => pieces.join(''));

/** Learns from `view` if it can, and checks what the layout then reads there and in `other`. */
function learnsSoundly(view: View, other: View): boolean {
  const layout = learnLayout({
    answer: { view, query: { q: 'fee' } },
    repeat: view,
    others: [blank],
    drawn: undefined,
  });
  if (!layout) return false;
  const reader = new ResultReader(layoutSchema.parse(JSON.parse(JSON.stringify(layout))), blank.page);
  for (const { records, count } of [view, other].map((one) => reader.read(one, { q: 'fee' }, 1))) {
    expect(count.total ?? Infinity).toBeGreaterThanOrEqual(records.length);
    for (const { id, url, fields } of records) {
      expect(id).toMatch(/^[\da-f]{16}$/);
      expect(url ?? 'http:').toMatch(/^https?:/);
      expect(Object.getPrototypeOf(fields)).toBe(Object.prototype);
    }
  }
  return true;
}

test('any markup is read without an error', () => {
  let learned = 0;
  fc.assert(
    fc.property(soup, soup, (inside, outside) => {
      const view = html(outside + cards(firms.slice(0, 5)).replaceAll('<p>', () => `${inside}<p>`));
      learned += Number(learnsSoundly(view, html(inside + outside)));
      expect(readDetail(view.page)).toBeTypeOf('object');
      expect(blockReason(200, view.page)).toBeUndefined();
    }),
    { seed: 4, numRuns: 200 },
  );
  expect(learned).toBeGreaterThan(100);
});

test('any JSON is read without an error', () => {
  const value = fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' });
  fc.assert(
    fc.property(value, value, soup, (extra, other, markup) => {
      const items = [...firms.slice(0, 4).map((firm) => ({ ...firm, extra, markup })), other];
      expect(learnsSoundly(json({ items, other }), json(other))).toBe(true);
    }),
    { seed: 5, numRuns: 150 },
  );
});

test('the deepest page and a very long list are read', () => {
  const deep = html(`${'<div>x'.repeat(MAX_NESTING - 20)}${cards(firms.slice(0, 5))}`).page;
  expect(readPage(deep).records).toHaveLength(5);
  const many = Array.from({ length: 5000 }, (_, i) => ({ ...firms[i % 60]!, code: `N${i * 3}` }));
  expect(readPage(html(cards(many)).page).records).toHaveLength(5000);
});
