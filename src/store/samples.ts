import { sql } from 'kysely';
import type { Fields } from '../extract/answer.js';
import { type Change, type ChangeCounts, countChanges, firstChanges } from './changes.js';
import { fromJson } from './json.js';
import { fieldsOf, type HarvestedRecord } from './records.js';
import type { Database } from './store.js';

const BEGINNING = 160;

export type RecordSample = Pick<HarvestedRecord, 'url' | 'fields'>;

export interface PageSample {
  readonly url: string;
  readonly title: string;
  readonly beginning: string;
}

export interface ChangeSample {
  readonly counts: ChangeCounts;
  readonly first: readonly Pick<Change, 'change' | 'url' | 'fields' | 'before'>[];
}

const idOf = (db: Database, source: string) => db.selectFrom('sources').select('id').where('name', '=', source);

export async function recordSample(db: Database, source: string, most: number): Promise<RecordSample[]> {
  const rows = await db
    .selectFrom('records')
    .select(['url', 'fields', 'details'])
    .where('source_id', '=', idOf(db, source))
    .where('removed_at', 'is', null)
    .orderBy('key')
    .limit(most)
    .execute();
  return rows.map((row) => ({ url: row.url, fields: fieldsOf(row) }));
}

export const pageSample = (db: Database, most: number): Promise<PageSample[]> =>
  db
    .selectFrom('pages')
    .select(['url', 'title', sql<string>`substr(text, 1, ${sql.lit(BEGINNING)})`.as('beginning')])
    .where('removed_at', 'is', null)
    .orderBy('id')
    .limit(most)
    .execute();

/** Of the source's latest harvest or refresh. Undefined if that had nothing to compare with. */
export async function changeSample(db: Database, source: string, ofAKind: number): Promise<ChangeSample | undefined> {
  const latest = await db
    .selectFrom('harvests')
    .select(['id', 'baseline'])
    .where('source_id', '=', idOf(db, source))
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!latest?.baseline) return undefined;
  const counts = await countChanges(db, latest.id);
  const kinds = (['added', 'changed', 'removed'] as const).filter((kind) => counts[kind] > 0);
  const rows = (await Promise.all(kinds.map((kind) => firstChanges(db, latest.id, kind, ofAKind)))).flat();
  const first = rows.map(({ change, url, fields, before }) => ({
    ...{ change, url, fields: fromJson<Fields>(fields) },
    before: before === null ? undefined : fromJson<Fields>(before),
  }));
  return { counts, first };
}
