import { sql } from 'kysely';
import type { Database, Dialect } from '../store.js';

/** The few column types that the two databases spell differently. */
const TYPES = {
  sqlite: { serial: 'integer primary key', bytes: 'blob' },
  postgres: { serial: 'bigint generated always as identity primary key', bytes: 'bytea' },
} as const;

/** The statements that take a store from the version before to this one. */
export type Migration = (types: (typeof TYPES)[Dialect], dialect: Dialect) => readonly string[];

export async function apply(migration: Migration, db: Database, dialect: Dialect): Promise<void> {
  for (const statement of migration(TYPES[dialect], dialect)) await sql.raw(statement).execute(db);
}
