import { type Compilable, type InferResult, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { BATCH, inChunks } from './batches.js';
import { readViews, type Views } from './columns.js';
import { PAGE_BATCH } from './crawl/pages.js';
import { fieldsOf, withSource } from './records.js';
import type { Database } from './store.js';

/**
 * What can be searched and published: a record or a page. Its `number` is unique among both: twice a record's key, or
 * twice a page's id plus one.
 */
export type StoredDocument = ReturnType<typeof fromRecord | typeof fromPage>;

const recordRows = (db: Database) => withSource(db).select(['removed_at', 'revision']);
const pages = (db: Database) =>
  db.selectFrom('pages').select(['id', 'url', 'title', 'text', 'importance', 'removed_at', 'revision']);

type RowOf<Select extends (db: Database) => Compilable> = InferResult<ReturnType<Select>>[number];

function fromRecord(row: RowOf<typeof recordRows>, views: Views) {
  const { key, id, source, url, removed_at } = row;
  const fields = views(source).fields(fieldsOf(row));
  return { kind: 'record', number: 2 * key, removed: removed_at !== null, id, source, url, fields } as const;
}

function fromPage({ id, url, title, text, importance, removed_at }: RowOf<typeof pages>) {
  return { kind: 'page', number: 2 * id + 1, removed: removed_at !== null, url, title, text, importance } as const;
}

/** What was added, changed or removed since `mark`. See `Store.mark`. */
export async function* documentsSince(db: Database, mark: number): AsyncGenerator<StoredDocument[]> {
  const views = await readViews(db);
  for await (const rows of sinceRevision(recordRows(db), 'key', mark, BATCH)) {
    yield rows.map((row) => fromRecord(row, views));
  }
  for await (const rows of sinceRevision(pages(db), 'id', mark, PAGE_BATCH)) yield rows.map(fromPage);
}

/** Walks a table by revision and then by `key`. Given both as one tuple, SQLite would rescan a revision for each batch. */
async function* sinceRevision<DB, Table extends keyof DB, Row extends { revision: number }>(
  query: SelectQueryBuilder<DB, Table, Row>,
  key: keyof Row & string,
  mark: number,
  size: number,
): AsyncGenerator<Row[]> {
  const column = sql.ref(key);
  const ordered = query.orderBy(sql`revision, ${column}`).limit(size);
  for (let last: Row | undefined; ; ) {
    const revision = last?.revision ?? mark;
    const rest = await ordered
      .where(sql<SqlBool>`revision = ${revision} and ${column} > ${last?.[key] ?? 0}`)
      .execute();
    const rows = (
      rest.length > 0 ? rest : await ordered.where(sql<SqlBool>`revision > ${revision}`).execute()
    ) as Row[];
    last = rows.at(-1);
    if (!last) return;
    yield rows;
  }
}

/** Removed ones too, in no particular order. */
export async function documentsNumbered(db: Database, numbers: readonly number[]): Promise<StoredDocument[]> {
  const halves = (parity: number): number[] =>
    numbers.filter((number) => number % 2 === parity).map((number) => Math.floor(number / 2));
  const views = await readViews(db);
  const records = await inChunks(halves(0), (keys) => recordRows(db).where('key', 'in', keys).execute());
  const pageRows = await inChunks(halves(1), (ids) => pages(db).where('id', 'in', ids).execute());
  return [...records.map((row) => fromRecord(row, views)), ...pageRows.map(fromPage)];
}
