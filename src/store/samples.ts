import { sql } from 'kysely';
import { type Change, type ChangeCounts, changesOf, shownChanges } from './changes.js';
import type { Views } from './columns.js';
import { livePages } from './crawl/pages.js';
import type { HarvestRow } from './harvests.js';
import { fieldsOf, type HarvestedRecord, recordsOf } from './records.js';
import type { Database } from './store.js';

const BEGINNING = 160;

export type RecordSample = Pick<HarvestedRecord, 'url' | 'fields'>;

export type PageSample = Readonly<Record<'url' | 'title' | 'beginning', string>>;

export interface ChangeSample {
  readonly counts: ChangeCounts;
  readonly first: readonly Change[];
}

const idOf = (db: Database, source: string) => db.selectFrom('sources').select('id').where('name', '=', source);

export async function recordSample(db: Database, views: Views, source: string, most: number): Promise<RecordSample[]> {
  const first = recordsOf(db, idOf(db, source)).select(['url', 'fields', 'details']).orderBy('key').limit(most);
  return (await first.execute()).map((row) => ({ url: row.url, fields: views(source).fields(fieldsOf(row)) }));
}

export const pageSample = (db: Database, most: number): Promise<PageSample[]> =>
  livePages(db)
    .select(['url', 'title', sql<string>`substr(text, 1, ${sql.lit(BEGINNING)})`.as('beginning')])
    .orderBy('id')
    .limit(most)
    .execute();

/** Of the source's latest harvest or refresh, or its latest of one `kind`. Undefined if that had nothing to compare with. */
export async function changeSample(
  db: Database,
  views: Views,
  source: string,
  ofEach: number,
  kind?: HarvestRow['kind'],
): Promise<ChangeSample | undefined> {
  const latest = await db
    .selectFrom('harvests')
    .select(['id', 'baseline'])
    .where('source_id', '=', idOf(db, source))
    .where('kind', 'in', kind ? [kind] : ['harvest', 'refresh'])
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!latest?.baseline) return undefined;
  const counts = { added: 0, changed: 0, removed: 0 };
  const first: Change[] = [];
  for await (const rows of changesOf(db, latest.id)) {
    first.push(...shownChanges(rows, views).filter(({ change }) => counts[change]++ < ofEach));
  }
  return { counts, first: first.sort((a, b) => a.change.localeCompare(b.change)) };
}
