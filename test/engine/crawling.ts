import { onTestFinished } from 'vitest';
import { crawl } from '../../src/engine/crawl.js';
import type { CrawlOptions } from '../../src/input/crawl-options.js';
import { readLines, scratchFolder } from '../folders.js';
import { link, phrase } from '../sites/mazes.js';
import { type Answer, type Handler, serve, type TestSite } from '../sites/server.js';

/** A site that closes when the test ends. It can be given as its pages by address, which the test may change. */
export async function siteOf(pages: Handler | Record<string, Answer | undefined>): Promise<TestSite> {
  const site = await serve(typeof pages === 'function' ? pages : ({ url }) => pages[url]);
  onTestFinished(site.close);
  return site;
}

/** A page with words of its own. */
export const article = (name: string, ...hrefs: string[]) =>
  `<title>${name}</title><p>${phrase(name, 12)}</p>${hrefs.map((href) => link(href, 'More')).join(' ')}`;

export const keptIn = (out: string) => readLines(out, 'pages.jsonl');
export const pathsIn = (out: string): string[] =>
  keptIn(out)
    .map(({ url }) => url.replace(/^http:\/\/[^/]+/, ''))
    .sort();

/** What a site was asked for, less what a crawler asks of its own accord. */
export const askedOf = ({ requests }: TestSite) =>
  requests.map(({ url }) => url).filter((url) => url !== '/robots.txt' && url !== '/sitemap.xml');

export async function crawled(site: TestSite, options: Partial<CrawlOptions> = {}) {
  const { out = scratchFolder() } = options;
  const report = await crawl({ urls: [site.url], delayMs: 0, forms: false, ...options, out });
  return { out, report, paths: pathsIn(out) };
}
