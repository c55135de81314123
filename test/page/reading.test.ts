import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RecentContent } from '../../src/frontier/novelty.js';
import { canonicalUrl, webUrl } from '../../src/page/canonical.js';
import { parsePage } from '../../src/page/page.js';
import { SignatureIndex, signatureOf } from '../../src/page/signature.js';
import { readSitemap } from '../../src/page/sitemap.js';
import { viewOf } from '../../src/page/view.js';
import { contentHash, findVolatile, stablePrints } from '../../src/page/volatile.js';
import { phrase } from '../sites/mazes.js';

const HOME = 'https://site.example/';
const view = (html: string, header?: string) => viewOf(parsePage(html, HOME), header);
const keyOf = (href: string) => canonicalUrl(webUrl(href, HOME)!);

test.each([
  ['HTTPS://SITE.example:443/a/../b#top', '/b'],
  ['/b?y=2&x=1&utm_source=news', '/b?x=1&y=2'],
  ['/%7euser/%c3%a9', '/~user/é'],
  ['/b;jsessionid=12AB?', '/b'],
])('%s names the same page as %s', (one, other) => {
  expect(keyOf(one)).toBe(keyOf(other));
});

test('a canonical address is its own canonical form, and a long one stays short and distinct', () => {
  const url = fc.webUrl({ withQueryParameters: true, withFragments: true });
  fc.assert(
    fc.property(url, (href) => keyOf(keyOf(href)) === keyOf(href)),
    { seed: 1 },
  );
  const [one, other] = ['a', 'b'].map((end) => keyOf(`/${'x'.repeat(5000)}${end}`));
  expect(one).not.toBe(other);
  expect(one!.length).toBeLessThan(2100);
});

test('content leaves out what the markup sets apart', () => {
  const { content } = view(
    '<header>Shop</header><nav>Menu</nav><article><header>Title</header><p>One <b>two</b><table><tr><td>a<td>b</table></article><aside>Advert</aside>',
  );
  expect(content.sections.map(({ text }) => text)).toEqual(['Title', 'One two', 'a b']);
});

test.each([
  ['<meta name="ROBOTS" content="NONE">', '', true, true],
  ['<meta name="robots" content="max-image-preview: none, nofollow">', '', false, true],
  ['<meta name="otherbot" content="noindex">', 'otherbot: noindex, nofollow', false, false],
  ['', 'otherbot: nofollow, deeptrawl: noindex', true, false],
])('%s with the header "%s"', (meta, header, noindex, nofollow) => {
  expect(view(`${meta}<a href="/a">A</a><a href="mailto:x@site.example">B</a>`, header)).toMatchObject({
    noindex,
    links: [{ nofollow }],
  });
});

test('a sitemap gives its own locations, and not those of its pictures', () => {
  const xml = `<urlset><url><loc><![CDATA[${HOME}a?x&y]]></loc><image:loc>${HOME}a.png</image:loc></url><url><loc> ${HOME}b?x&amp;y </loc></url></urlset>`;
  expect(readSitemap(xml).urls.map(String)).toEqual([`${HOME}a?x&y`, `${HOME}b?x&y`]);
  expect(readSitemap(`${HOME}a\r\nnonsense\n`).urls.map(String)).toEqual([`${HOME}a`]);
});

test('signatures are near for nearly the same text only', () => {
  const index = new SignatureIndex<string>();
  index.add(signatureOf([phrase('one', 600)])!, 'one');
  expect(index.find(signatureOf([phrase('one', 600), 'Printed'])!)).toBe('one');
  expect(index.find(signatureOf([phrase('two', 600)])!)).toBeUndefined();
});

test('two views of one page show the advert and the clock of every other', () => {
  const page = (name: string, n: number) =>
    view(`<p>Welcome</p><p>${phrase(`advert ${n}`)}</p><h1>${name}</h1><p>${phrase(name)}</p><p>Built in ${n} ms</p>`)
      .prints;
  const marks = new Set(findVolatile(page('a', 1), page('a', 2)));
  const hashOf = (name: string, n: number) => contentHash(stablePrints(page(name, n), marks));
  expect(hashOf('b', 3)).toBe(hashOf('b', 4));
  expect(stablePrints(page('b', 3), marks)).toHaveLength(4);
});

test('any markup can be read as a page and as a sitemap', () => {
  const pieces = [
    '<a href="',
    '">',
    '?',
    '&',
    '%',
    '=',
    '/',
    '<p>',
    '<img src="',
    '<loc>',
    '</loc>',
    '&#x',
    ';',
    '<urlset>',
    'May 2024',
    '\0',
    '<html lang="',
    'http://',
  ];
  const markup = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 4 })), {
    maxLength: 40,
  });
  const property = fc.property(markup, fc.webPath(), (parts, path) => {
    const { content, links } = view(parts.join(''));
    const [recent, url] = [new RecentContent(2025), new URL(`${HOME}.${path}`)];
    recent.observe({ id: 1, url, content, links });
    expect(recent.observe({ id: 2, url, content, links }).isNew).toBe(false);
    const found = [...links.map((link) => link.url), ...readSitemap(parts.join('')).urls];
    expect(found.filter((one) => !canonicalUrl(one).startsWith('http'))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
