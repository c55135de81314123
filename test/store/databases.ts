import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { openStore, type StoreLocation } from '../../src/store/open.js';
import type { Dialect, Store } from '../../src/store/store.js';
import { scratchFolder } from '../folders.js';

/** A PostgreSQL server in which tests may create databases. `.ci/services` starts one. */
export const POSTGRES = process.env.DEEPTRAWL_TEST_POSTGRES;
export const DIALECTS: Dialect[] = POSTGRES ? ['sqlite', 'postgres'] : ['sqlite'];

export async function onServer(statement: string): Promise<void> {
  const client = new pg.Client(POSTGRES);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** Room for a store, which goes when the test ends. */
export async function scratchLocation(dialect: Dialect, settings = ''): Promise<StoreLocation> {
  const out = scratchFolder();
  if (dialect === 'sqlite') return { out };
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await onServer(`create database ${name} ${settings}`);
  onTestFinished(() => onServer(`drop database ${name} with (force)`));
  return { out, store: Object.assign(new URL(POSTGRES!), { pathname: name }).href };
}

export async function scratchStore(dialect: Dialect): Promise<Store> {
  const store = await openStore(await scratchLocation(dialect), { create: true });
  onTestFinished(() => store.close());
  return store;
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const list: T[] = [];
  for await (const item of items) list.push(item);
  return list;
}
