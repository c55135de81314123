import { DeeptrawlError } from '../../errors.js';
import { Scope } from '../../frontier/scope.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import { siteOf } from '../../page/canonical.js';
import { chunks } from '../../store/batches.js';
import { forgetPageVersions } from '../../store/crawl/pages.js';
import {
  closeSite,
  crawlSites,
  openSite,
  redirectedSites,
  restartSite,
  retryFailures,
  saveStarts,
  sitesWithWork,
} from '../../store/crawl/sites.js';
import { fateOf, readUrls, SET_ASIDE, updateUrls, writeOnSites } from '../../store/crawl/urls.js';
import type { Database, Store } from '../../store/store.js';
import { scorePages } from './score-pages.js';
import { type Share, StoredFrontier } from './stored-frontier.js';

const STARTS_AT_ONCE = 100;

/** The stored frontier within a crawl's scope. The queue of `share` gets the addresses that wait. */
export async function openFrontier(db: Database, settings: CrawlSettings, share?: Share): Promise<StoredFrontier> {
  const starts = settings.urls.map((url) => new URL(url));
  const frontier = new StoredFrontier(new Scope(starts.map(siteOf), settings), share, settings.trustLinks);
  const keys: string[] = [];
  for (const url of starts) keys.push(await frontier.keyOf(db, url));
  for (const site of await redirectedSites(db, keys)) frontier.scope.addSite(site);
  return frontier;
}

/** Goes on with each site's unfinished pass, or begins the next. Returns the sites that have work. */
export async function beginCrawl(store: Store, settings: CrawlSettings): Promise<string[]> {
  const frontier = await openFrontier(store.db, settings);
  const known = (await crawlSites(store.db)).filter(({ site }) => frontier.scope.touches(site));
  const starts = settings.urls.map((url) => ({ url: startUrlOf(url), tier: 'waiting', depth: 0 }) as const);
  // Each step is short, so that workers on a shared store are not held up. Doing one twice does no harm.
  for (const { site, finished } of known) {
    await writeOnSites(store, [site], (tx) => (finished ? restartSite(tx, site) : retryFailures(tx, site)));
  }
  for (const some of chunks(starts, STARTS_AT_ONCE)) {
    const sites = new Set(some.map(({ url }) => siteOf(url)));
    await writeOnSites(store, sites, async (tx) => {
      for (const site of sites) await openSite(tx, site);
      await saveStarts(tx, [...new Set(some.map(({ url }) => url.origin))]);
      await frontier.offer(tx, some);
    });
  }
  await readmit(store, frontier.scope, settings);
  return (await sitesWithWork(store.db, settings)).filter((site) => frontier.scope.touches(site));
}

function startUrlOf(address: string): URL {
  const url = new URL(address);
  url.hash = '';
  return url;
}

/** Queues what an earlier run left alone, and this one's options allow. */
async function readmit(store: Store, scope: Scope, { ignoreRobots, trustLinks }: CrawlSettings): Promise<void> {
  for await (const rows of readUrls(store.db, SET_ASIDE)) {
    const allowed = rows.filter(
      ({ url, site, depth, kind, reason }) =>
        scope.touches(site) &&
        (reason !== 'robots' || ignoreRobots) &&
        (reason !== 'action' || trustLinks) &&
        !scope.objection(new URL(url), depth, kind),
    );
    const ids = allowed.map(({ id }) => id);
    if (ids.length > 0) await store.write((tx) => updateUrls(tx, ids, { state: 'waiting', reason: null, note: null }));
  }
}

/**
 * Scores the pages and applies the retention. Unless the crawl was cut short, it ends the pass over each site that has
 * no work left. Returns the sites that still have some.
 */
export async function endCrawl(store: Store, settings: CrawlSettings, cutShort: boolean): Promise<string[]> {
  const { scope } = await openFrontier(store.db, settings);
  await scorePages(store);
  await applyRetention(store, settings.retainMs);
  const busy = new Set((await sitesWithWork(store.db, settings)).filter((site) => scope.touches(site)));
  if (cutShort && busy.size > 0) return [...busy];
  const done = (await crawlSites(store.db)).filter(
    ({ site, finished }) => !finished && scope.touches(site) && !busy.has(site),
  );
  await store.write(async (tx) => {
    for (const { site } of done) await closeSite(tx, site);
  });
  return [...busy];
}

export async function applyRetention(store: Store, retainMs?: number): Promise<void> {
  if (retainMs === undefined) return;
  await store.write((tx) => forgetPageVersions(tx, new Date(Math.max(0, Date.now() - retainMs)).toISOString()));
}

const DEAD_ENDS = new Map([
  ['not-found', 'does not exist. Check the address.'],
  ['refused', 'is refused by the site. Check the address.'],
  ['redirect-chain', 'keeps redirecting. If it needs a login, pass --storage-state or --header.'],
]);

/** Why the crawl could not even begin, if none of its start URLs gave anything. A block is told in the report instead. */
export async function startFailure(db: Database, settings: CrawlSettings): Promise<DeeptrawlError | undefined> {
  const frontier = await openFrontier(db, settings);
  let failure: DeeptrawlError | undefined;
  for (const address of settings.urls) {
    const row = await frontier.find(db, new URL(address));
    const { url, state, reason, note } = row ? await fateOf(db, row.id) : {};
    const deadEnd = DEAD_ENDS.get(reason ?? '');
    const message = deadEnd ? `${url} ${deadEnd}` : state === 'failed' || state === 'skipped' ? note : undefined;
    if (!message || reason === 'blocked') return undefined;
    failure ??= new DeeptrawlError(message);
  }
  return failure;
}
