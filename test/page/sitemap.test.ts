import { expect, test } from 'vitest';
import { readSitemap } from '../../src/page/sitemap.js';

const [A, B] = ['http://a.test/a', 'http://a.test/b'];

test.each([
  ['comments', `<urlset><!-- <url><loc>${B}</loc></url> --><url><loc>${A}</loc></url></urlset>`],
  ['prefixes', `<s:urlset><s:url><s:loc>${A}</s:loc><i:image><i:loc>${B}</i:loc></i:image></s:url></s:urlset>`],
  ['RSS', `<?xml version="1.0"?><rss><channel><link>${B}</link><item><link>${A}</link></item></channel></rss>`],
  ['Atom', `<feed><link href="${B}"/><entry><link rel="edit" href="${B}"/><link href="${A}"/></entry></feed>`],
])('a sitemap with %s gives its pages', (_, xml) => {
  expect(readSitemap(xml)).toEqual({ index: false, urls: [new URL(A)] });
});

test('an index gives further sitemaps', () => {
  const xml = `<sitemapindex><sitemap><loc>${A}</loc></sitemap></sitemapindex>`;
  expect(readSitemap(xml)).toEqual({ index: true, urls: [new URL(A)] });
});
