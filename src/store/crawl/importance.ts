import { sql } from 'kysely';
import { BATCH, chunks, inBatches } from '../batches.js';
import type { Database } from '../store.js';

export interface RankedPage {
  readonly id: number;
  readonly url: string;
  readonly hash: string | null;
  readonly importance: number;
}

export const readRankedPages = (db: Database): AsyncGenerator<RankedPage[]> =>
  inBatches((last?: RankedPage) =>
    db
      .selectFrom('pages')
      .select(['id', 'url', 'hash', 'importance'])
      .where('removed_at', 'is', null)
      .where('id', '>', last?.id ?? 0)
      .orderBy('id')
      .limit(BATCH)
      .execute(),
  );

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
  scores: readonly Pick<RankedPage, 'id' | 'importance'>[],
  revision: number,
): Promise<void> {
  for (const some of chunks(scores)) {
    const rows = some.map(
      ({ id, importance }) => sql`(cast(${id} as bigint), cast(${importance} as double precision))`,
    );
    await sql`
      with scores (id, importance) as (values ${sql.join(rows)})
      update pages set importance = scores.importance, revision = ${revision} from scores where pages.id = scores.id`.execute(
      tx,
    );
  }
}
