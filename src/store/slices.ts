import { sql } from 'kysely';
import type { Query } from '../forms/model.js';
import { latestPassIds } from './harvests.js';
import { fromJson } from './json.js';
import { queryJson } from './records.js';
import type { Database } from './store.js';

/** A query that was read to its end, with its history. */
export type StoredSlice = Awaited<ReturnType<typeof listSlices>>[number];

export interface SliceVisit extends Pick<StoredSlice, 'sourceId' | 'query' | 'pages' | 'records'> {
  readonly digest: number;
  /** Whether any of its records was added or changed. */
  readonly changed: boolean;
}

/** A harvest that began at `began` counts once, however often it reads the slice. */
export async function saveSliceVisit(tx: Database, visit: SliceVisit, began: string): Promise<void> {
  const { sourceId, query, pages, records, digest, changed } = visit;
  const now = new Date().toISOString();
  await sql`
    insert into slices (source_id, query, pages, records, digest, visits, changes, first_visit, last_visit)
    values (${sourceId}, ${queryJson(query)}, ${pages}, ${records}, ${digest}, 1, 0, ${now}, ${now})
    on conflict (source_id, query) do update set
      pages = excluded.pages, records = excluded.records, digest = excluded.digest, last_visit = excluded.last_visit,
      visits = slices.visits + 1,
      changes = slices.changes + case when slices.digest = excluded.digest then ${Number(changed)} else 1 end
    where slices.last_visit < ${began}`.execute(tx);
}

/** Keeps only the slices that a finished harvest read, and that stay under the cap. */
export async function pruneSlices(tx: Database, sourceId: number, began: string, cap: number | null): Promise<void> {
  const slices = tx.deleteFrom('slices').where('source_id', '=', sourceId);
  await slices.where('last_visit', '<', began).execute();
  if (cap !== null) await slices.where('records', '>=', cap).execute();
}

/** A source in the middle of a harvest has none to refresh. */
export async function listSlices(db: Database) {
  const latest = db.selectFrom('harvests').where('id', 'in', latestPassIds(db).where('kind', '=', 'harvest'));
  const finished = latest.select('source_id').where('finished_at', 'is not', null);
  const rows = await db
    .selectFrom('slices')
    .innerJoin('sources', 'sources.id', 'slices.source_id')
    .select(['source_id as sourceId', 'url', 'query', 'pages', 'records', 'visits', 'changes'])
    .select(['first_visit as firstVisit', 'last_visit as lastVisit'])
    .where('source_id', 'in', finished)
    .orderBy('source_id')
    .orderBy('query')
    .execute();
  return rows.map((row) => ({ ...row, query: fromJson<Query>(row.query) }));
}
