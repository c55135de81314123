import { inBatches } from '../batches.js';
import type { Database } from '../store.js';
import { livePages, PAGE_BATCH, type StoredPage } from './pages.js';

const TIMES = ['first_seen', 'last_seen', 'changed_at', 'missed_at'] as const;
const HISTORY = ['id', 'site', 'route', 'importance', 'revisits', 'changes', ...TIMES] as const;
export type PageHistory = Pick<StoredPage, (typeof HISTORY)[number]>;

export const readPageHistories = (db: Database): AsyncGenerator<PageHistory[]> =>
  inBatches(livePages(db).select(HISTORY), ['id']);

/** A visit got neither the page nor word that it is gone. */
export async function noteMiss(tx: Database, id: number): Promise<void> {
  await tx.updateTable('pages').set({ missed_at: new Date().toISOString() }).where('id', '=', id).execute();
}

/** The most frequent of the searches logged since `since`, each with its number. */
export async function frequentSearches(db: Database, since: string, most: number): Promise<Map<string, number>> {
  const rows = await db
    .selectFrom('searches')
    .select((row) => ['query', row.fn.countAll<number>().as('times')])
    .where('at', '>=', since)
    .groupBy('query')
    .orderBy('times', 'desc')
    .orderBy('query')
    .limit(most)
    .execute();
  return new Map(rows.map(({ query, times }) => [query, times]));
}

/** Each page's earlier versions, the oldest first. */
export function readPageVersions(db: Database) {
  const versions = db.selectFrom('page_versions').select(['id', 'page_id', 'page_id as pageId', 'title', 'text']);
  return inBatches(versions, ['page_id', 'id'], PAGE_BATCH);
}

export function readRecordChanges(db: Database) {
  const changes = db
    .selectFrom('changes')
    .innerJoin('records', 'records.key', 'changes.record_key')
    .select(['harvest_id', 'record_key', 'change', 'changes.fields', 'before', 'source_id', 'query']);
  return inBatches(changes, ['harvest_id', 'record_key']);
}
