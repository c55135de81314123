import { sql } from 'kysely';
import { countWhere, type Database } from '../store.js';
import { livePages } from './pages.js';

export const countUrls = (db: Database) =>
  db
    .selectFrom('urls')
    .select((row) => ['state', 'reason', row.fn.countAll<number>().as('count')])
    .where('kind', '!=', 'sitemap')
    .groupBy(['state', 'reason'])
    .orderBy('count', 'desc')
    .orderBy('reason')
    .execute();

export const countPages = (db: Database, now: string): Promise<{ fresh: number; expired: number }> =>
  livePages(db)
    .select([countWhere(sql`expires_at > ${now}`).as('fresh'), countWhere(sql`expires_at <= ${now}`).as('expired')])
    .executeTakeFirstOrThrow();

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
