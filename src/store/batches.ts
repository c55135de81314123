// Reading and writing many rows, a bounded number in each statement.
import { type Insertable, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { chunksOf } from '../collections.js';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

/** Rows read at a time. Short reads keep memory flat, and let writes in between them. */
export const BATCH = 1000;

/** Splits rows so that no statement binds more parameters than a database allows. */
export const chunks = <T>(items: readonly T[], size = BATCH): T[][] => chunksOf(items, size);

/** Runs a statement for each chunk of `items`, and gathers the rows. For no items it runs none. */
export async function inChunks<T, Row>(items: readonly T[], run: (some: T[]) => Promise<Row[]>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const some of chunks(items)) rows.push(...(await run(some)));
  return rows;
}

/** Walks the rows of a query in the order of `keys`, which together must be unique. */
export async function* inBatches<DB, Table extends keyof DB, Row>(
  query: SelectQueryBuilder<DB, Table, Row>,
  keys: readonly (keyof Row & string)[],
  size = BATCH,
): AsyncGenerator<Row[]> {
  const columns = sql.join(keys.map((key) => sql.ref(key)));
  const first = query.orderBy(columns).limit(size);
  for (let next = first; ; ) {
    const rows = (await next.execute()) as Row[];
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    next = first.where(sql<SqlBool>`(${columns}) > (${sql.join(keys.map((key) => last[key]))})`);
  }
}

/** Inserts rows. If one with the same `key` is there already, only its `replaced` columns change. */
export async function upsert<Table extends keyof Schema>(
  tx: Database,
  table: Table,
  rows: readonly Insertable<Schema[Table]>[],
  { key, replaced = [] }: { key: ColumnOf<Table>[]; replaced?: ColumnOf<Table>[] },
): Promise<void> {
  const update = Object.fromEntries(replaced.map((column) => [column, sql.ref(`excluded.${column}`)]));
  const insert = tx
    .insertInto(table)
    .onConflict((on) =>
      replaced.length > 0 ? on.columns(key).doUpdateSet(update as never) : on.columns(key).doNothing(),
    );
  for (const some of chunks(rows)) await insert.values(some).execute();
}

type ColumnOf<Table extends keyof Schema> = keyof Schema[Table] & string;
