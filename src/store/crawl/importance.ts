import { sql } from 'kysely';
import { chunks, inBatches } from '../batches.js';
import type { Database } from '../store.js';
import { livePages } from './pages.js';

export const readRankedPages = (db: Database) =>
  inBatches(livePages(db).select(['id', 'url', 'hash', 'importance']), ['id']);

/** For each content that several pages have, their number. */
export async function sharedContents(db: Database): Promise<Map<string | null, number>> {
  const rows = await db
    .selectFrom('pages')
    .select((row) => ['hash', row.fn.countAll<number>().as('pages')])
    .where('hash', 'is not', null)
    .groupBy('hash')
    .having((row) => row.fn.countAll(), '>', 1)
    .execute();
  return new Map(rows.map(({ hash, pages }) => [hash, pages]));
}

export async function setImportances(
  tx: Database,
  scores: readonly { id: number; importance: number }[],
  revision: number,
): Promise<void> {
  for (const some of chunks(scores)) {
    const rows = some.map((page) => sql`(cast(${page.id} as bigint), cast(${page.importance} as double precision))`);
    await sql`
      with scores (id, importance) as (values ${sql.join(rows)})
      update pages set importance = scores.importance, revision = ${revision}
      from scores where pages.id = scores.id`.execute(tx);
  }
}
