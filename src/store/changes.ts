import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../extract/answer.js';
import { answerId } from '../extract/single/answer.js';
import type { Query } from '../forms/model.js';
import { inBatches, upsert } from './batches.js';
import { readViews, type Views } from './columns.js';
import { latestPassIds } from './harvests.js';
import { fromJson } from './json.js';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

type ChangeRow = Schema['changes'];
type SourcedChange = ChangeRow & Pick<Change, 'id' | 'source' | 'url'> & { readonly query: string };
export type NewChange = Omit<ChangeRow, 'harvest_id'>;
export type ChangeCounts = Readonly<Record<ChangeRow['change'], number>>;

/** One line of changes.jsonl. */
export interface Change {
  readonly change: 'added' | 'changed' | 'removed';
  readonly id: string;
  readonly source: string;
  readonly url: string | null;
  /** For a removed record, as it was last seen. */
  readonly fields: Fields;
  readonly at: string;
  /** Only for an answer that is no list: its question. */
  readonly query?: Query;
  /** Only for a changed record. */
  readonly before?: Fields;
}

/** A second change to a record in one harvest extends the first: it stays `added`, or keeps its `before`. */
export function saveChanges(tx: Database, harvestId: number, changes: readonly NewChange[]): Promise<void> {
  const rows = changes.map((change) => ({ ...change, harvest_id: harvestId }));
  return upsert(tx, 'changes', rows, { key: ['harvest_id', 'record_key'], replaced: ['fields'] });
}

export async function dropChanges(tx: Database, harvestId: number): Promise<void> {
  await tx.deleteFrom('changes').where('harvest_id', '=', harvestId).execute();
}

export const firstChanges = (db: Database, harvestId: number, change: Change['change'], count: number) =>
  changesWithRecords(db)
    .where('harvest_id', '=', harvestId)
    .where('change', '=', change)
    .orderBy('record_key')
    .limit(count)
    .execute();

export async function countChanges(db: Database, harvestId: number): Promise<ChangeCounts> {
  const rows = await db
    .selectFrom('changes')
    .select((row) => ['change', row.fn.countAll<number>().as('count')])
    .where('harvest_id', '=', harvestId)
    .groupBy('change')
    .execute();
  return { added: 0, changed: 0, removed: 0, ...Object.fromEntries(rows.map(({ change, count }) => [change, count])) };
}

const changesWithRecords = (db: Database) =>
  db
    .selectFrom('changes')
    .innerJoin('records', 'records.key', 'changes.record_key')
    .innerJoin('sources', 'sources.id', 'records.source_id')
    .selectAll('changes')
    .select(['records.id', 'records.url', 'records.query', 'sources.name as source']);

export const changesOf = (db: Database, harvestId: number) =>
  inBatches(changesWithRecords(db).where('harvest_id', '=', harvestId), ['record_key']);

/** As their sources' columns show them. A change in hidden columns alone is left out. */
export const shownChanges = (rows: readonly SourcedChange[], views: Views): Change[] =>
  rows.flatMap(({ change, id, source, url, fields, at, before, ...row }): Change[] => {
    const query = fromJson<Query>(row.query);
    const view = views(source);
    const question = id === answerId(query) && { query };
    const shown = { change, id, source, url, fields: view.fields(fromJson(fields)), at, ...question };
    if (before === null) return [shown];
    const earlier = view.fields(fromJson(before));
    return view.hidesAny && isDeepStrictEqual(earlier, shown.fields) ? [] : [{ ...shown, before: earlier }];
  });

/** The last ones of the last harvests, the newest first. */
export async function latestChanges(db: Database, most: number): Promise<Change[]> {
  const last = changesWithRecords(db).orderBy('harvest_id', 'desc').orderBy('record_key', 'desc').limit(most);
  return shownChanges(await last.execute(), await readViews(db)).sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}

/** Those of each source's latest harvest, or all that were found at or after `since` (ISO 8601 in UTC). */
export async function* readChanges(db: Database, since?: string): AsyncGenerator<Change[]> {
  const views = await readViews(db);
  const harvests = since
    ? db.selectFrom('changes').select('harvest_id as id').where('at', '>=', since).distinct()
    : latestPassIds(db);
  for (const harvestId of (await harvests.execute()).map(({ id }) => id).sort((a, b) => a - b)) {
    for await (const rows of changesOf(db, harvestId)) {
      yield shownChanges(rows, views).filter(({ at }) => at >= (since ?? ''));
    }
  }
}

/** Forgets a source's versions from before `time`. Those of its latest harvest stay. */
export async function forgetChanges(tx: Database, sourceId: number, latestId: number, time: string): Promise<void> {
  const earlier = tx.selectFrom('harvests').select('id').where('source_id', '=', sourceId).where('id', '<', latestId);
  await tx.deleteFrom('changes').where('harvest_id', 'in', earlier).where('at', '<', time).execute();
}
