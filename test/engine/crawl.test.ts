import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { beginCrawl } from '../../src/engine/crawl/pass.js';
import { crawlShare } from '../../src/engine/crawl/session.js';
import { withRun } from '../../src/engine/run.js';
import { status } from '../../src/engine/status.js';
import { crawlOptions } from '../../src/input/crawl-options.js';
import { readLines } from '../folders.js';
import { BIRDS, layout } from '../sites/birds.js';
import { linkedResults, searchForm } from '../sites/html-fronts.js';
import { link, phrase, range } from '../sites/mazes.js';
import type { Answer, Handler } from '../sites/server.js';
import { DIALECTS, scratchLocation } from '../store/databases.js';
import { article, askedOf, crawled, keptIn, siteOf } from './crawling.js';

const redirect = (location: string, status = 301): Answer => ({ status, headers: { location } });
const canonical = (href: string) => `<link rel="canonical" href="${href}">`;
const hostOf = (site: { url: string }) => new URL(site.url).host;

/** A home page that links to `count` articles. */
const fan = (count: number): Record<string, Answer | undefined> => ({
  '/': article('home', ...range(count).map((n) => `/${n}`)),
  ...Object.fromEntries(range(count).map((n) => [`/${n}`, article(`page ${n}`)])),
});

describe.each(DIALECTS)('with %s', (dialect) => {
  test('every kind of address is classed, and only distinct pages are kept', async () => {
    const links = [
      '/a',
      '/a#top',
      '/a?utm_source=x',
      '/twin',
      '/moved',
      '/alias',
      '/hidden',
      '/gone',
      '/members',
      '/report.pdf',
    ];
    const site = await siteOf({
      '/robots.txt': { body: 'User-agent: *\nDisallow: /private' },
      '/': `${article('home', ...links, '/private', '/logout', 'https://other.example/')}<a rel="nofollow" href="/paid">Paid</a>`,
      '/a': article('a'),
      '/twin': article('a'),
      '/moved': redirect('/b'),
      '/b': article('b'),
      '/alias': canonical('/c') + article('nearly c'),
      '/c': article('c'),
      '/hidden': `<meta name="robots" content="noindex">${article('hidden', '/d')}`,
      '/d': article('d'),
      '/members': { status: 403 },
      '/report.pdf': { headers: { 'content-type': 'application/pdf' }, body: link('/inside', 'x') },
    });
    const location = await scratchLocation(dialect);
    const { paths, report } = await crawled(site, { ...location, order: 'bfs', concurrency: 1 });
    expect(paths).toEqual(['/', '/a', '/b', '/c', '/d']);
    expect(report).toMatchObject({
      stopped: 'finished',
      pageChanges: { added: 5 },
      crawl: { failures: 0, waiting: 0 },
    });
    expect(report.crawl.visited).toEqual({
      page: 5,
      copy: 1,
      redirect: 1,
      alias: 1,
      noindex: 1,
      'not-found': 1,
      refused: 1,
      file: 1,
    });
    expect(report.crawl.notQueued).toEqual({ robots: 1, unsafe: 1, nofollow: 1, 'out-of-scope': 1 });
    expect(await status(location)).toMatchObject({ ...report.crawl, pages: { fresh: 5, expired: 0 } });
  });

  test('a stopped crawl goes on, and the one after it finds what changed', async () => {
    const pages = fan(6);
    const site = await siteOf(pages);
    const location = await scratchLocation(dialect);
    expect((await crawled(site, { ...location, maxPages: 3 })).report).toMatchObject({
      stopped: 'limit',
      crawl: { pages: { fresh: 3 } },
    });
    expect((await crawled(site, location)).paths).toHaveLength(7);
    expect(askedOf(site)).toHaveLength(7);

    Object.assign(pages, {
      '/0': undefined,
      '/1': article('rewritten', '/new'),
      '/new': article('new'),
      '/2': { status: 500 },
    });
    const { paths, report } = await crawled(site, location);
    expect(report.pageChanges).toEqual({ added: 1, changed: 1, removed: 1, unchanged: 4 });
    expect(report.crawl.failed).toEqual([{ url: `${site.url}2`, reason: expect.stringContaining('500') }]);
    expect(paths).toEqual(['/', '/1', '/2', '/3', '/4', '/5', '/new']);
  });

  test("a site's share of the frontier leaves other sites alone, and names them", async () => {
    const other = await siteOf({ '/x': article('x'), '/y': article('y') });
    const site = await siteOf({ '/': article('home', '/out', `${other.url}x`), '/out': redirect(`${other.url}y`) });
    const given = { urls: [site.url], include: [hostOf(other)], delayMs: 0, forms: false };
    const settings = crawlOptions.parse({ ...given, ...(await scratchLocation(dialect)) });
    await withRun(settings, {}, async (run) => {
      expect(await beginCrawl(run.store, settings)).toEqual([hostOf(site)]);
      const named = new Set<string>();
      await crawlShare(run, settings, hostOf(site), (name) => named.add(name));
      expect([...named]).toEqual([hostOf(other)]);
      expect(other.requests).toEqual([]);
    });
    await withRun(settings, {}, (run) => crawlShare(run, settings, hostOf(other)));
    expect(askedOf(other).sort()).toEqual(['/x', '/y']);
  });
});

describe('bounds', () => {
  test('what other options left out is taken in when they change', async () => {
    const other = await siteOf({ '/docs/x': article('x', '/shop') });
    const site = await siteOf({
      '/': article('home', '/forum/1', '/a', '/b', `${other.url}docs/x`),
      '/forum/1': article('forum'),
      '/a': article('a', '/deep'),
      '/b': article('b'),
      '/deep': article('deep'),
    });
    const first = await crawled(site, { exclude: ['/for*/'], maxDepth: 1, maxPages: 2, order: 'bfs' });
    expect(first.report.crawl.notQueued).toEqual({ excluded: 1, 'beyond-max-depth': 1, 'out-of-scope': 1 });
    const { paths } = await crawled(site, { out: first.out, include: [`${hostOf(other)}/docs/`] });
    expect(paths).toEqual(['/', '/a', '/b', '/deep', '/docs/x', '/forum/1']);
    expect(askedOf(other)).toEqual(['/docs/x']);
  });

  test('depth is that of the shortest way, whichever way is found first', async () => {
    const pages: Record<string, string> = {
      '/': article('home', '/long', '/short'),
      '/long': article('long', '/way'),
      '/way': article('way', '/hub'),
      '/short': article('short', '/hub'),
      '/hub': article('hub', '/leaf'),
      '/leaf': article('leaf', '/too-far'),
    };
    const { promise: hubWasRead, resolve } = withResolvers();
    const site = await siteOf(async ({ url }) => {
      if (url === '/hub') setTimeout(resolve, 50);
      if (url === '/short') await hubWasRead;
      return pages[url];
    });
    expect((await crawled(site, { maxDepth: 3 })).paths).toEqual(Object.keys(pages).sort());
    expect(askedOf(site)).not.toContain('/too-far');
  });

  test("a start URL's redirect brings its site into scope, and no other redirect does", async () => {
    const outside = await siteOf({ '/': article('outside') });
    const moved = await siteOf({
      '/': article('home', '/a', '/out', '/bye'),
      '/a': article('a'),
      '/out': redirect(outside.url),
      '/bye': redirect('/logout'),
    });
    const site = await siteOf({ '/': redirect(moved.url) });
    const { out } = await crawled(site, { maxPages: 1 });
    expect((await crawled(site, { out })).paths).toEqual(['/', '/a']);
    expect(outside.requests).toEqual([]);
    expect(askedOf(moved)).not.toContain('/logout');
  });

  test('a slow host holds up no other', async () => {
    const { promise: otherIsDone, resolve } = withResolvers();
    const pages = fan(80);
    const slow = await siteOf(async ({ url }) => (/\d/.test(url) && (await otherIsDone), pages[url]));
    const quick = await siteOf(({ url }) => (askedOf(quick).length > 80 && resolve(), pages[url]));
    expect((await crawled(slow, { urls: [slow.url, quick.url], order: 'bfs' })).paths).toHaveLength(162);
  });
});

function withResolvers() {
  let resolve!: () => void;
  return { promise: new Promise<void>((settle) => (resolve = settle)), resolve };
}

test('sitemaps are read through robots.txt, an index and gzip', async () => {
  const site = await siteOf(({ url, headers }) => {
    const at = (path: string) => `<loc>http://${headers.host}${path}</loc>`;
    return {
      '/robots.txt': { body: `Sitemap: http://${headers.host}/maps.xml` },
      '/maps.xml': { body: `<sitemapindex><sitemap>${at('/one.xml.gz')}${at('/broken.xml')}</sitemap></sitemapindex>` },
      '/one.xml.gz': { body: gzipSync(`<urlset><url>${at('/orphan?a=1&amp;b=2')}</url></urlset>`) },
      '/broken.xml': { status: 500 },
      '/': article('home'),
      '/orphan?a=1&b=2': article('orphan'),
    }[url];
  });
  const { paths, report } = await crawled(site);
  expect(paths).toEqual(['/', '/orphan?a=1&b=2']);
  expect(report.crawl.failures).toBe(0);
});

test('a sitemap is read when a page links to it, and a redirect in its place costs no page', async () => {
  const site = await siteOf(
    ({ url, headers }) =>
      ({
        '/': article('home', '/news-sitemap.xml'),
        '/sitemap.xml': redirect('/welcome'),
        '/news-sitemap.xml': { body: `http://${headers.host}/listed` },
        '/listed': article('listed', '/welcome'),
        '/welcome': article('welcome'),
      })[url],
  );
  expect((await crawled(site, { order: 'bfs', concurrency: 1 })).paths).toEqual(['/', '/listed', '/welcome']);
});

test('a later pass keeps a page that moved, and no second copy of one that stayed', async () => {
  const pages = { '/': article('home', '/a', '/b'), '/a': article('a', '/c'), '/b': article('b'), '/c': article('c') };
  const site = await siteOf(pages);
  const { out } = await crawled(site);
  Object.assign(pages, {
    '/': article('home', '/twin', '/new'),
    '/twin': pages['/b'],
    '/new': pages['/c'],
    '/c': undefined,
  });
  expect((await crawled(site, { out, concurrency: 1 })).paths).toEqual(['/', '/a', '/b', '/new']);
});

test('a canonical address that is wrong costs no page', async () => {
  const site = await siteOf({
    '/': article('home', '/to-home', '/to-nothing', '/ping'),
    '/to-home': canonical('/') + article('one'),
    '/to-nothing': canonical('/nothing') + article('two'),
    '/ping': canonical('/pong') + article('three'),
    '/pong': canonical('/ping') + article('three'),
  });
  expect((await crawled(site)).paths).toEqual(['/', '/pong', '/to-home', '/to-nothing']);
});

test('importance follows links, reposts and the home page', async () => {
  const pages = Object.fromEntries(range(5).map((n) => [`/${n}`, article(`page ${n}`, '/popular')]));
  const site = await siteOf({
    ...pages,
    '/': article('home', ...Object.keys(pages), '/reposted', '/again', '/x/y/z'),
    '/popular': article('popular'),
    '/reposted': article('reposted'),
    '/again': article('reposted'),
    '/x/y/z': article('deep'),
  });
  const { out } = await crawled(site, { order: 'bfs', concurrency: 1 });
  const score = Object.fromEntries(keptIn(out).map(({ title, importance }) => [title, importance]));
  for (const better of ['home', 'popular', 'reposted']) expect(score[better]).toBeGreaterThan(score['page 0']);
  expect(score.deep).toBeLessThan(score['page 0']);
});

describe('trouble', () => {
  test.each([
    ['blocks', 403, 'blocked'],
    ['goes down', 500, 'finished'],
  ])('a site that %s is left, and the next run gets the rest', async (_, status, stopped) => {
    const pages = fan(40);
    let allowance = 6;
    const site = await siteOf(({ url }) => (url !== '/robots.txt' && allowance-- <= 0 ? { status } : pages[url]));
    const { out, report } = await crawled(site);
    expect(report.stopped).toBe(stopped);
    expect(report.crawl.failures).toBeGreaterThan(0);
    expect(report.crawl.waiting).toBeGreaterThan(20);
    allowance = Infinity;
    expect((await crawled(site, { out })).report).toMatchObject({
      pageChanges: { unchanged: 0 },
      crawl: { pages: { fresh: 41 }, failures: 0 },
    });
  });

  test('a run of broken links does not end the crawl of a healthy site', async () => {
    const site = await siteOf({ ...fan(10), ...Object.fromEntries(range(7).map((n) => [`/${n}`, { status: 500 }])) });
    expect((await crawled(site, { order: 'bfs' })).paths).toEqual(['/', '/7', '/8', '/9']);
  });

  test.each([
    [{}, /does not exist/],
    [{ '/robots.txt': 'User-agent: *\nDisallow: /' }, /robots\.txt forbids/],
    [{ '/': redirect('/') }, /keeps redirecting/],
  ])('a start URL that gives nothing is an error: %j', async (pages, message) => {
    await expect(crawled(await siteOf(pages))).rejects.toThrow(message);
  });
});

describe('in the browser', () => {
  test('pages are rendered only where that adds something, without a second request', async () => {
    const draw = (html: string) => `<div id="app"></div><script>app.innerHTML = ${JSON.stringify(html)}</script>`;
    const site = await siteOf(({ path }) => {
      if (path === '/') return article('home', '/app/0', ...range(8).map((n) => `/plain/${n}`));
      if (path === '/ran') return { json: {} };
      if (path.startsWith('/plain/')) return `${article(path)}<script>fetch('/ran'); fetch('/logout')</script>`;
      const n = Number(/^\/app\/([0-2])$/.exec(path)?.[1]);
      return n >= 0 ? draw(`<p>${phrase(path, 12)}</p>${link(`/app/${n + 1}`, 'Next')}`) : undefined;
    });
    const { out, paths } = await crawled(site, { concurrency: 1 });
    expect(paths).toHaveLength(12);
    expect(keptIn(out).find(({ url }) => url.endsWith('/app/2')).text).toContain(phrase('/app/2', 12));
    const times = (path: string) => askedOf(site).filter((asked) => asked === path).length;
    expect(['/ran', '/app/0', '/logout'].map(times)).toEqual([2, 1, 0]);
  });

  test('a form on every page is harvested once a pass, and its records bring their own pages', async () => {
    const register: Handler = ({ path, params }) => {
      const bird = BIRDS.find(({ ring }) => path === `/bird/${ring}`);
      if (path === '/robots.txt' || path === '/sitemap.xml') return undefined;
      if (bird) return layout(`<h1>${bird.name}</h1><p>${phrase(bird.ring)}</p>${link('/methods', 'Methods')}`);
      return layout(searchForm() + (path === '/find' ? linkedResults(params) : `<p>${phrase(path)}</p>`));
    };
    const site = await siteOf(register);
    const { out, report, paths } = await crawled(site, { forms: true, details: true });
    expect(report).toMatchObject({ stopped: 'finished', records: BIRDS.length, sources: [{ url: site.url }] });
    expect(paths).toEqual(expect.arrayContaining(['/methods', ...BIRDS.map(({ ring }) => `/bird/${ring}`)]));
    expect(askedOf(site).filter((url) => url.startsWith('/bird/')).length).toBeLessThan(BIRDS.length + 5);
    expect((await status({ out })).forms).toMatchObject({ waiting: 0, records: BIRDS.length });

    const again = await crawled(site, { out, forms: true, details: true, urls: [`${site.url}news`] });
    expect(again.report.sources).toMatchObject([{ url: site.url, changes: { added: 0, changed: 0, removed: 0 } }]);
    expect(readLines(out, 'records.jsonl')).toHaveLength(BIRDS.length);
  });

  test('a form that robots.txt closes is no failure', async () => {
    const site = await siteOf({ '/robots.txt': 'User-agent: *\nDisallow: /find', '/': layout(searchForm()) });
    const { report } = await crawled(site, { forms: true });
    expect(report).toMatchObject({
      stopped: 'finished',
      sources: [{ failures: 0, error: expect.stringContaining('robots.txt') }],
    });
  });
});
