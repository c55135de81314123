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

const pages = (db: Database) =>
  db.selectFrom('pages').select(['id', 'url', 'title', 'text', 'importance', 'removed_at', 'revision']);

type RowOf<Select extends (db: Database) => { execute(): Promise<unknown[]> }> = Awaited<
  ReturnType<ReturnType<Select>['execute']>
>[number];

function fromRecord(row: RowOf<typeof withSource>, views: Views): RecordDocument {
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
  const recordRows = inBatches((last?: RowOf<typeof withSource>) =>
    afterRevision(last?.revision ?? mark, (comparison, revision) =>
      withSource(db)
        .where('revision', comparison, revision)
        .where('key', '>', comparison === '=' ? (last?.key ?? 0) : 0)
        .orderBy('revision')
        .orderBy('key')
        .limit(BATCH)
        .execute(),
    ),
  );
  for await (const rows of recordRows) yield rows.map((row) => fromRecord(row, views));

  const pageRows = inBatches((last?: RowOf<typeof pages>) =>
    afterRevision(last?.revision ?? mark, (comparison, revision) =>
      pages(db)
        .where('revision', comparison, revision)
        .where('id', '>', comparison === '=' ? (last?.id ?? 0) : 0)
        .orderBy('revision')
        .orderBy('id')
        .limit(PAGE_BATCH)
        .execute(),
    ),
  );
  for await (const rows of pageRows) yield rows.map(fromPage);
}

/** The rest of one revision, or else later ones. Given both as one tuple, SQLite would rescan the revision each time. */
async function afterRevision<Row>(
  revision: number,
  read: (comparison: '=' | '>', revision: number) => Promise<Row[]>,
): Promise<Row[]> {
  const rest = await read('=', revision);
  return rest.length > 0 ? rest : read('>', revision);
}

/** Removed ones too, in no particular order. */
export async function documentsNumbered(db: Database, numbers: readonly number[]): Promise<StoredDocument[]> {
  const halves = (parity: number): number[] =>
    numbers.filter((number) => number % 2 === parity).map((number) => Math.floor(number / 2));
  const [keys, ids] = [halves(0), halves(1)];
  const views = await readViews(db);
  return [
    ...(keys.length > 0 ? await withSource(db).where('key', 'in', keys).execute() : []).map((row) =>
      fromRecord(row, views),
    ),
    ...(ids.length > 0 ? await pages(db).where('id', 'in', ids).execute() : []).map(fromPage),
  ];
}
