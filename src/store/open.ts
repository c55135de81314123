import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely, sql } from 'kysely';
import { DeeptrawlError, messageOf, UsageError } from '../errors.js';
import { explainWriteError, StoreError } from './errors.js';
import { migrate, versionOf } from './migrate.js';
import type { Schema } from './schema.js';
import { isLocked, sqliteDialect, tryLock } from './sqlite.js';
import { Store, selectValue } from './store.js';

const STORE_FILE = 'store.sqlite';
const LOCK_FILE = '.lock';

export interface StoreLocation {
  /** The output folder, which holds the store unless `store` names a PostgreSQL database. */
  readonly out: string;
  readonly store?: string;
}

/** Opens a store and brings its format up to date. Any number of processes may have it open. */
export async function openStore(location: StoreLocation, { create = false } = {}): Promise<Store> {
  const name = location.store ? withoutSecrets(location.store) : join(location.out, STORE_FILE);
  const missing = (): Error =>
    new UsageError(`There is no store at ${name}. Give the --out or --store of an earlier harvest or crawl.`);
  if (!location.store && !create && !existsSync(name)) throw missing();
  let store: Store | undefined;
  try {
    store = await connect(location, name);
    const isNew = (await versionOf(store.db, store.dialect)) === 0;
    if (isNew && !create) throw missing();
    if (isNew && location.store) await checkEncoding(store);
    await migrate(store);
    return store;
  } catch (error) {
    await store?.close();
    if (error instanceof DeeptrawlError) throw error;
    const cause = messageOf(error) || 'the server does not answer';
    const advice = cause.includes('certificate') ? ' To trust its issuer, add sslrootcert=FILE to the address.' : '';
    throw new StoreError(`Cannot open the store at ${name}: ${cause}.${advice}`);
  }
}

/** Opens an existing store for the length of `work`. */
export async function withStore<T>(location: StoreLocation, work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(location);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

async function connect({ out, store }: StoreLocation, name: string): Promise<Store> {
  if (store) {
    const { postgresDialect, withSslModeSettled } = await import('./postgres.js');
    const dialect = postgresDialect(await withSslModeSettled(store));
    return new Store(new Kysely<Schema>({ dialect }), 'postgres', name);
  }
  mkdirSync(out, { recursive: true });
  return new Store(new Kysely<Schema>({ dialect: sqliteDialect(name) }), 'sqlite', name);
}

/** SQL_ASCII keeps whatever bytes it is given. */
async function checkEncoding({ db, name }: Store): Promise<void> {
  const encoding = await selectValue(db, sql<string>`current_setting('server_encoding')`);
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return;
  throw new StoreError(
    `${name} is in ${encoding}, which lacks most letters. Create one with: createdb -E UTF8 -T template0 NAME`,
  );
}

/** A password can also be a parameter. */
function withoutSecrets(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

/** Claims an output folder for one run, and returns the release. */
export function lockFolder(out: string): () => void {
  let release: (() => void) | undefined;
  try {
    mkdirSync(out, { recursive: true });
    release = tryLock(join(out, LOCK_FILE));
  } catch (error) {
    const explained = explainWriteError(error, out);
    throw explained instanceof StoreError ? explained : new StoreError(`Cannot write to ${out}: ${messageOf(error)}`);
  }
  if (!release) throw new StoreError(`Another run is writing to ${out}. Wait for it to end, or give another --out.`);
  return release;
}

/** Whether a run is writing to an output folder at this moment. */
export const isFolderLocked = (out: string): boolean => isLocked(join(out, LOCK_FILE));
