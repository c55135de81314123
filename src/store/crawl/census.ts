import type { UrlReason, UrlState } from '../../frontier/states.js';
import type { Database } from '../store.js';

export const countUrls = (db: Database): Promise<{ state: UrlState; reason: UrlReason | null; count: number }[]> =>
  db
    .selectFrom('urls')
    .select((row) => ['state', 'reason', row.fn.countAll<number>().as('count')])
    .where('kind', '!=', 'sitemap')
    .groupBy(['state', 'reason'])
    .orderBy('count', 'desc')
    .orderBy('reason')
    .execute();

export async function countPages(db: Database, now: string): Promise<{ fresh: number; expired: number }> {
  const count = async (expiry: '>' | '<='): Promise<number> => {
    const pages = db.selectFrom('pages').where('removed_at', 'is', null).where('expires_at', expiry, now);
    return (await pages.select((row) => row.fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count;
  };
  return { fresh: await count('>'), expired: await count('<=') };
}

/** The largest groups of demoted addresses. */
export const largestTraps = (db: Database, most: number) =>
  db
    .selectFrom('urls')
    .select(['site', 'reason', 'note'])
    .select((row) => [row.fn.countAll<number>().as('addresses'), row.fn.min('url').as('example')])
    .where('state', '=', 'demoted')
    .groupBy(['site', 'reason', 'note'])
    .orderBy('addresses', 'desc')
    .orderBy('example')
    .limit(most)
    .execute();

export const firstFailures = (db: Database, most: number): Promise<{ url: string; note: string | null }[]> =>
  db.selectFrom('urls').select(['url', 'note']).where('state', '=', 'failed').orderBy('id').limit(most).execute();
