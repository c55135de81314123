import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LIMITS } from '../../src/web/limits.js';
import { parseRobots } from '../../src/web/robots-rules.js';

const ORIGIN = 'https://site.test';
const parse = (text: string, agents = ['deeptrawl/1.0']) => parseRobots(ORIGIN, Buffer.from(text), agents);
const allows = (text: string, path: string) => parse(text).allows(new URL(ORIGIN + path));

it.each([
  ['Disallow: /a\nAllow: /a/b', '/a/b/c', true],
  ['Allow: /a\nDisallow: /a/b', '/a/b/c', false],
  ['Disallow: /a\nAllow: /a', '/a', true],
  ['Disallow: /*.pdf$', '/x/y.pdf', false],
  ['Disallow: /*.pdf$', '/x/y.pdf?z', true],
  ['Disallow: /*?', '/search?q', false],
  ['Disallow: /A', '/a', true],
  ['Disallow:', '/a', true],
  ['Disallow: /', '/robots.txt', true],
  ['Disallow: /caf\u00e9', '/caf%c3%a9', false],
  ['Disallow: /%7Ejo', '/~jo', false],
  ['Disallow: /a/b', '/a%2Fb', true],
  ['Disallow: /file-%2A.html', '/file-*.html', false],
  ['Disallow: /file-%2A.html', '/file-a.html', true],
  ['Disallow: /foo-%24', '/foo-$', false],
  ['Disallow: /foo$bar', '/foo%24bar', false],
  ['Disallow: /a?baz=https://foo.bar', '/a?baz=https%3A%2F%2Ffoo.bar', false],
  ['Disallow: /a?baz=https%3A%2F%2Ffoo.bar', '/a?baz=https://foo.bar', false],
  ['Disallow: /*=https://', '/a?baz=https%3A%2F%2Ffoo.bar', false],
  ['Disallow: /*/print', '/a/print', false],
  ['Disallow: /\nUser-agent: deeptrawl', '/a', true],
  ['Disallow: /a # not /b', '/a#b', false],
])('under %j, %s is allowed: %s', (rules, path, allowed) => {
  expect(allows(`User-agent: *\n${rules}`, path)).toBe(allowed);
});

it('joins the groups that name the crawler, and then ignores the general one', () => {
  const text =
    '\ufeffUser-agent: DeepTrawl/2\rSitemap: /map.xml\r\nUser-agent: other\nDisallow: /a\nCrawl-delay: 2.5\n' +
    'User-agent: *\nDisallow: /\nUser-agent: deeptrawl\nDisallow: /b';
  expect(['/a', '/b', '/c'].map((path) => allows(text, path))).toEqual([false, false, true]);
  expect(parse(text)).toMatchObject({ crawlDelayMs: 2500, sitemaps: [`${ORIGIN}/map.xml`] });
});

it('keeps to the rules for deeptrawl under a user agent that the file does not name', () => {
  const rules = parse('User-agent: deeptrawl\nDisallow: /', ['Mozilla/5.0', 'deeptrawl/1.0']);
  expect(rules.allows(new URL(ORIGIN))).toBe(false);
});

it.each([
  'Mozilla/5.0 (compatible; AcmeBot/0.1; https://www.example.com/bot.html)',
  'Mozilla/5.0 (compatible; AcmeBot)',
  'Mozilla/5.0 (X11; Linux) AppleWebKit/537.36 AcmeBot/2',
])('finds the name of the bot in %s', (agent) => {
  const rules = parse('User-agent: Mozilla\nAllow: /\nUser-agent: AcmeBot\nDisallow: /', [agent]);
  expect(rules.allows(new URL(ORIGIN))).toBe(false);
});

it('reads up to the size limit, and not half a rule', () => {
  const head = 'User-agent: *\nDisallow: /a\n'.padEnd(LIMITS.robotsBytes - '\nDisallow: /'.length, '#');
  expect(['/a', '/b'].map((path) => allows(`${head}\nDisallow: /b\n`, path))).toEqual([false, true]);
});

it('gives an answer for any file, agent and path', () => {
  const piece = fc.oneof(
    fc.constantFrom('*', '$', '/', '%', '%e9', '#', ':', '-1', '1e999', 'constructor', '__proto__', '//', 'http://'),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const text = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
  const key = fc.constantFrom('User-agent', 'Allow', 'Disallow', 'Crawl-delay', 'Sitemap', '');
  const file = fc.array(fc.tuple(key, text).map((line) => line.join(': '))).map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(file, text, text, (body, agent, path) => {
      const rules = parse(`User-agent: ${agent}\n${body}`, [agent]);
      expect(rules.allows(new URL(`${ORIGIN}/${path}`))).toBeTypeOf('boolean');
      expect(rules.crawlDelayMs).toBeGreaterThanOrEqual(0);
      expect(rules.sitemaps.every((url) => URL.canParse(url))).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
