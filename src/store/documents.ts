import { type Compilable, type InferResult, type RawBuilder, type SqlBool, sql } from 'kysely';
import type { Fields } from '../extract/answer.js';
import { BATCH, inBatches } from './batches.js';
import { readViews, type Views } from './columns.js';
import { PAGE_BATCH } from './crawl/pages.js';
import { fieldsOf, withSource } from './records.js';
import type { Database } from './store.js';

interface Common {
  /** Unique among records and pages: twice a record's key, or twice a page's id plus one. */
  readonly number: number;
  readonly removed: boolean;
}

export interface RecordDocument extends Common {
  readonly kind: 'record';
  readonly id: string;
  readonly source: string;
  readonly url: string | null;
  readonly fields: Fields;
}

export interface PageDocument extends Common {
  readonly kind: 'page';
  readonly url: string;
  readonly title: string;
  readonly text: string;
  readonly importance: number;
}

/** What can be searched and published. */
export type StoredDocument = RecordDocument | PageDocument;

const recordRows = (db: Database) => withSource(db).select(['removed_at', 'revision']);
const pages = (db: Database) =>
  db.selectFrom('pages').select(['id', 'url', 'title', 'text', 'importance', 'removed_at', 'revision']);

type RowOf<Select extends (db: Database) => Compilable> = InferResult<ReturnType<Select>>[number];

function fromRecord(row: RowOf<typeof recordRows>, views: Views): RecordDocument {
  const { key, id, source, url, removed_at } = row;
  const fields = views(source).fields(fieldsOf(row));
  return { kind: 'record', number: 2 * key, removed: removed_at !== null, id, source, url, fields };
}

function fromPage({ id, url, title, text, importance, removed_at }: RowOf<typeof pages>): PageDocument {
  return { kind: 'page', number: 2 * id + 1, removed: removed_at !== null, url, title, text, importance };
}

/** What was added, changed or removed since `mark`. See `Store.mark`. */
export async function* documentsSince(db: Database, mark: number): AsyncGenerator<StoredDocument[]> {
  const views = await readViews(db);
  const records = sinceRevision(mark, 'key', (where, order) => recordRows(db).where(where).orderBy(order).limit(BATCH));
  for await (const rows of records) yield rows.map((row) => fromRecord(row, views));
  const pageRows = sinceRevision(mark, 'id', (where, order) => pages(db).where(where).orderBy(order).limit(PAGE_BATCH));
  for await (const rows of pageRows) yield rows.map(fromPage);
}

/** Walks a table by revision and then by `key`. Given both as one tuple, SQLite would rescan a revision for each batch. */
function sinceRevision<Key extends string, Row extends Record<Key | 'revision', number>>(
  mark: number,
  key: Key,
  select: (where: RawBuilder<SqlBool>, order: RawBuilder<unknown>) => { execute(): Promise<Row[]> },
): AsyncGenerator<Row[]> {
  const order = sql`revision, ${sql.ref(key)}`;
  return inBatches(async (last) => {
    const revision = last?.revision ?? mark;
    const rest = await select(sql`revision = ${revision} and ${sql.ref(key)} > ${last?.[key] ?? 0}`, order).execute();
    return rest.length > 0 ? rest : select(sql`revision > ${revision}`, order).execute();
  });
}

/** Removed ones too, in no particular order. */
export async function documentsNumbered(db: Database, numbers: readonly number[]): Promise<StoredDocument[]> {
  const halves = (parity: number): number[] =>
    numbers.filter((number) => number % 2 === parity).map((number) => Math.floor(number / 2));
  const [keys, ids] = [halves(0), halves(1)];
  const views = await readViews(db);
  return [
    ...(keys.length > 0 ? await recordRows(db).where('key', 'in', keys).execute() : []).map((row) =>
      fromRecord(row, views),
    ),
    ...(ids.length > 0 ? await pages(db).where('id', 'in', ids).execute() : []).map(fromPage),
  ];
}
