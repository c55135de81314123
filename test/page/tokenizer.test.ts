import fc from 'fast-check';
import { parse, Parser, serialize } from 'parse5';
import { expect, test } from 'vitest';
import { QuickTokenizer } from '../../src/page/tokenizer.js';

function quickly(html) {
  const parser = new Parser();
  parser.tokenizer = new QuickTokenizer({}, parser);
  parser.tokenizer.write(html, true);
  return serialize(parser.document);
}

const NAMES = `a b p li div table tr td colgroup select option pre textarea title script style noscript template svg
  foreignobject math br input form head body html plaintext x-card DIV h1`.split(/\s+/);
const TEXTS = [
  'word',
  'two words ',
  ' ',
  '\n',
  '\r\n',
  '\r',
  '\t',
  '\f',
  '\0',
  '&amp;',
  '&not',
  '&',
  '😀',
  '\ud83d',
  'é',
];
const SCRAPS = ['<', '</', '>', '/>', '<!-- a -->', '<!doctype html>', '<![CDATA[x]]>', '<?x?>', '"', '='];
const ATTRIBUTES = [
  ...[' id="a"', ' id="b"', '\nclass="a b"', ' href="?a=1&b=2"', ' title="a>b\n"', ' title="a\r\nb"', ' viewbox="0"'],
  ...[
    ' hidden',
    ' x=y',
    ' x=y/',
    " x='y'",
    ' X="y"',
    ' x = "y"',
    'x="y"',
    ' xlink:href="a"',
    ' type="hidden"',
    ' ',
    '/',
  ],
];

const tag = fc
  .tuple(
    fc.constantFrom('<', '<', '</'),
    fc.constantFrom(...NAMES),
    fc.array(fc.constantFrom(...ATTRIBUTES), { maxLength: 3 }),
  )
  .map(([start, name, attributes]) => `${start}${name}${attributes.join('')}>`);
const markup = fc
  .array(fc.oneof(tag, tag, fc.constantFrom(...TEXTS), fc.constantFrom(...TEXTS, ...SCRAPS)), {
    maxLength: 40,
    size: 'max',
  })
  .map((parts) => parts.join(''));

test("any markup gives the tree that parse5's own tokenizer gives", () => {
  fc.assert(
    fc.property(markup, (html) => {
      expect(quickly(html)).toBe(serialize(parse(html)));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('so does a page long enough for parse5 to drop what it has read', () => {
  const html = '<p class="a">Smith &amp; Sons 😀\r\n<a href="?a&b">more</a></p>'.repeat(4000);
  expect(quickly(html)).toBe(serialize(parse(html)));
});
