import { BATCH, inBatches } from '../batches.js';
import type { Database } from '../store.js';
import { PAGE_BATCH, type StoredPage } from './pages.js';

const HISTORY = [
  'id',
  'site',
  'route',
  'importance',
  'revisits',
  'changes',
  'first_seen',
  'last_seen',
  'changed_at',
  'missed_at',
] as const;
export type PageHistory = Pick<StoredPage, (typeof HISTORY)[number]>;

export const readPageHistories = (db: Database): AsyncGenerator<PageHistory[]> =>
  inBatches((last?: PageHistory) =>
    db
      .selectFrom('pages')
      .select(HISTORY)
      .where('removed_at', 'is', null)
      .where('id', '>', last?.id ?? 0)
      .orderBy('id')
      .limit(BATCH)
      .execute(),
  );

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

interface PageVersion {
  readonly id: number;
  readonly pageId: number;
  readonly title: string;
  readonly text: string;
}

/** Each page's earlier versions, the oldest first. */
export const readPageVersions = (db: Database): AsyncGenerator<PageVersion[]> =>
  inBatches((last?: PageVersion) =>
    db
      .selectFrom('page_versions')
      .select(['id', 'page_id as pageId', 'title', 'text'])
      .where((row) => row(row.refTuple('page_id', 'id'), '>', row.tuple(last?.pageId ?? 0, last?.id ?? 0)))
      .orderBy('page_id')
      .orderBy('id')
      .limit(PAGE_BATCH)
      .execute(),
  );

export const readRecordChanges = (db: Database) =>
  inBatches((last?: { harvest_id: number; record_key: number }) =>
    db
      .selectFrom('changes')
      .innerJoin('records', 'records.key', 'changes.record_key')
      .select(['harvest_id', 'record_key', 'change', 'changes.fields', 'before', 'source_id', 'query'])
      .where((row) =>
        row(row.refTuple('harvest_id', 'record_key'), '>', row.tuple(last?.harvest_id ?? 0, last?.record_key ?? 0)),
      )
      .orderBy('harvest_id')
      .orderBy('record_key')
      .limit(BATCH)
      .execute(),
  );
