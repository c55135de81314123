import type { Lesson } from '../../frontier/lessons.js';
import { TIERS } from '../../frontier/states.js';
import { PASS_TOPICS } from '../../frontier/traps.js';
import { siteOf } from '../../page/canonical.js';
import { inChunks, upsert } from '../batches.js';
import type { Database } from '../store.js';
import { livePages } from './pages.js';

export async function crawlSites(db: Database): Promise<{ site: string; finished: boolean }[]> {
  const rows = await db.selectFrom('crawl_sites').selectAll().orderBy('site').execute();
  return rows.map(({ site, finished_at }) => ({ site, finished: finished_at !== null }));
}

export function saveStarts(tx: Database, urls: readonly string[]): Promise<void> {
  const rows = urls.map((url) => ({ url }));
  return upsert(tx, 'crawl_starts', rows, { key: ['url'] });
}

/** What users gave to `crawl` and `harvest`, without the forms that a crawl met by itself. */
export async function namedAddresses(db: Database): Promise<string[]> {
  const crawled = new Set((await crawlSites(db)).map(({ site }) => site));
  const starts = await db.selectFrom('crawl_starts').select('url').execute();
  const sources = await db.selectFrom('sources').select('url').execute();
  return [...starts, ...sources.filter(({ url }) => !crawled.has(siteOf(new URL(url))))].map(({ url }) => url);
}

/** Notes that the crawl of a site is under way. */
export const openSite = (tx: Database, site: string): Promise<void> =>
  upsert(tx, 'crawl_sites', [{ site, finished_at: null }], { key: ['site'], replaced: ['finished_at'] });

/** Begins another pass over a site. Its pages wait for a visit, and its other addresses for a link. */
export async function restartSite(tx: Database, site: string): Promise<void> {
  const urls = tx.updateTable('urls').where('site', '=', site);
  const kept = livePages(tx).select('id').where('site', '=', site);
  await urls
    .set({ state: 'dormant', note: null, gists: null })
    .where((row) => row.or([row('reason', 'is', null), row('reason', '!=', 'unsafe')]))
    .execute();
  const pages = urls.where('state', '=', 'dormant').where('id', 'in', kept);
  await pages.set({ state: 'doubtful', reason: null }).where('reason', '=', 'barren').execute();
  await pages.set({ state: 'waiting', reason: null }).execute();
  await tx.deleteFrom('crawl_lessons').where('site', '=', site).where('topic', 'in', PASS_TOPICS).execute();
  await tx.deleteFrom('crawl_forms').where('site', '=', site).where('state', '=', 'unusable').execute();
  await tx.updateTable('crawl_forms').set({ state: 'dormant' }).where('site', '=', site).execute();
  await openSite(tx, site);
}

/** Gives the addresses that failed in an earlier run of this pass another chance. */
export async function retryFailures(tx: Database, site: string): Promise<void> {
  const failed = tx.updateTable('urls').where('site', '=', site).where('state', '=', 'failed');
  await failed.set({ state: 'waiting', reason: null, note: null }).execute();
}

/** Ends a pass over a site, and forgets the addresses that nothing links to any more. */
export async function closeSite(tx: Database, site: string): Promise<void> {
  await tx
    .deleteFrom('urls')
    .where('site', '=', site)
    .where('state', '=', 'dormant')
    .where('id', 'not in', tx.selectFrom('pages').select('id').where('site', '=', site))
    .execute();
  await tx.updateTable('crawl_sites').set({ finished_at: new Date().toISOString() }).where('site', '=', site).execute();
}

/** The sites that have links or forms waiting. Demoted links count only in a `full` crawl. */
export async function sitesWithWork(
  db: Database,
  { full, forms }: { full: boolean; forms: boolean },
): Promise<string[]> {
  const states = full ? TIERS : TIERS.filter((tier) => tier !== 'demoted');
  const withLinks = db.selectFrom('urls').select('site').distinct().where('state', 'in', states);
  const withForms = db.selectFrom('crawl_forms').select('site').where('state', '=', 'waiting');
  return (await (forms ? withLinks.union(withForms) : withLinks).execute()).map(({ site }) => site);
}

/** The sites to which these start URLs were found to redirect. */
export async function redirectedSites(db: Database, keys: readonly string[]): Promise<string[]> {
  const targets = db
    .selectFrom('urls as start')
    .innerJoin('urls as target', 'target.id', 'start.same_as')
    .select('target.site')
    .where('target.depth', '=', 0);
  return (await inChunks(keys, (some) => targets.where('start.key', 'in', some).execute())).map(({ site }) => site);
}

export const readLessons = (db: Database, site: string): Promise<Lesson[]> =>
  db.selectFrom('crawl_lessons').select(['topic', 'subject', 'value']).where('site', '=', site).execute();

export function saveLessons(tx: Database, site: string, lessons: readonly Lesson[]): Promise<void> {
  const rows = lessons.map((lesson) => ({ site, ...lesson }));
  return upsert(tx, 'crawl_lessons', rows, { key: ['site', 'topic', 'subject'], replaced: ['value'] });
}
