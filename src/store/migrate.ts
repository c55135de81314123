import { sql } from 'kysely';
import { StoreError } from './errors.js';
import { firstVersion } from './migrations/001.js';
import { sourceColumns } from './migrations/002.js';
import { cachedReplies } from './migrations/003.js';
import { apply } from './migrations/statements.js';
import type { Database, Dialect, Store } from './store.js';

/** Append only: a released migration never changes. */
const MIGRATIONS = [firstVersion, sourceColumns, cachedReplies];
export const STORE_VERSION = MIGRATIONS.length;

/** 0 for a database that holds no store. */
export async function versionOf(db: Database, dialect: Dialect): Promise<number> {
  const { rows } = await (dialect === 'sqlite'
    ? sql`select 1 from sqlite_master where name = 'store_info'`
    : sql`select 1 from pg_tables where tablename = 'store_info' and schemaname = current_schema()`
  ).execute(db);
  if (rows.length === 0) return 0;
  return (await db.selectFrom('store_info').select('version').executeTakeFirstOrThrow()).version;
}

export async function migrate(store: Store): Promise<void> {
  const { dialect } = store;
  const found = await versionOf(store.db, dialect);
  if (found > STORE_VERSION) {
    throw new StoreError(
      `The store at ${store.name} has format version ${found}, and this deeptrawl reads up to ${STORE_VERSION}. Upgrade deeptrawl.`,
    );
  }
  if (found === STORE_VERSION) return;
  await store.write(async (tx) => {
    // Workers that start together take turns, and all but the first find nothing left to do.
    if (dialect === 'postgres') await sql`select pg_advisory_xact_lock(hashtext('deeptrawl'))`.execute(tx);
    const pending = MIGRATIONS.slice(await versionOf(tx, dialect));
    for (const migration of pending) await apply(migration, tx, dialect);
    if (pending.length > 0) await tx.updateTable('store_info').set({ version: STORE_VERSION }).execute();
  });
}
