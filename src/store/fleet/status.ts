import { sql } from 'kysely';
import type { Stopped } from '../../errors.js';
import { upsert } from '../batches.js';
import { countWhere, type Database } from '../store.js';
import { CLOSING } from './orders.js';

export const HEARTBEAT_MS = 2000;
/** A worker that has not been heard from for this long is shown only while it holds sites. */
const SILENT_MS = 5 * HEARTBEAT_MS;
const LISTED = 5;

export interface WorkerStatus {
  readonly name: string;
  /** False if it has died, is frozen or is cut off. Its sites are about to be taken over. */
  readonly alive: boolean;
  readonly sites: readonly { readonly site: string; readonly since: string; readonly requests: number }[];
}

export interface OrderStatus {
  readonly id: number;
  readonly command: 'harvest' | 'crawl';
  readonly queuedAt: string;
  /** Both null while it is under way. */
  readonly finishedAt: string | null;
  readonly stopped: Stopped | null;
  readonly sites: Readonly<Record<'waiting' | 'running' | 'done' | 'failed', number>>;
  readonly requests: number;
  /** The first few. */
  readonly errors: readonly { readonly site: string; readonly error: string }[];
}

export interface FleetStatus {
  readonly workers: readonly WorkerStatus[];
  /** Those under way, and the latest that have ended. */
  readonly orders: readonly OrderStatus[];
}

export const saveHeartbeat = (tx: Database, name: string): Promise<void> =>
  upsert(tx, 'workers', [{ name, seen_at: new Date().toISOString() }], { key: ['name'], replaced: ['seen_at'] });

const silentSince = (): string => new Date(Date.now() - SILENT_MS).toISOString();

/** Also forgets those that left without a word. */
export async function forgetWorker(tx: Database, name: string): Promise<void> {
  const workers = tx.deleteFrom('workers');
  await workers.where((row) => row.or([row('name', '=', name), row('seen_at', '<', silentSince())])).execute();
}

export async function workerStatuses(db: Database): Promise<WorkerStatus[]> {
  const heard = await db.selectFrom('workers').select('name').where('seen_at', '>=', silentSince()).execute();
  const alive = new Set(heard.map(({ name }) => name));
  const turns = await db.selectFrom('turns').selectAll().where('site', '!=', CLOSING).orderBy('site').execute();
  return [...new Set([...alive, ...turns.map(({ worker }) => worker)])].sort().map((name) => ({
    name,
    alive: alive.has(name),
    sites: turns
      .filter(({ worker }) => worker === name)
      .map(({ site, started_at, requests }) => ({ site, since: started_at, requests })),
  }));
}

export async function orderStatus(db: Database, id: number): Promise<OrderStatus> {
  const order = await db
    .selectFrom('orders')
    .select(['id', 'command', 'queued_at as queuedAt', 'finished_at as finishedAt', 'stopped'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  const shares = db.selectFrom('shares').where('shares.order_id', '=', id);
  const { requests, ...sites } = await shares
    .where('shares.site', '!=', CLOSING)
    .leftJoin('turns', (join) => join.onRef('turns.site', '=', 'shares.site').on('turns.order_id', '=', id))
    .select([
      countWhere(sql`state <> 'done' and token is null`).as('waiting'),
      countWhere(sql`state <> 'done' and token is not null`).as('running'),
      countWhere(sql`state = 'done' and error is null`).as('done'),
      countWhere(sql`state = 'done' and error is not null`).as('failed'),
      sql<number>`coalesce(sum(shares.requests + coalesce(turns.requests, 0)), 0)`.as('requests'),
    ])
    .executeTakeFirstOrThrow();
  const failed = shares.select(['site', 'error']).where('error', 'is not', null);
  const errors = await failed.$narrowType<{ error: string }>().orderBy('site').limit(LISTED).execute();
  return { ...order, sites, requests, errors };
}

/** Undefined for a store that has no queue. */
export async function fleetStatus(db: Database): Promise<FleetStatus | undefined> {
  const ids = db.selectFrom('orders').select('id');
  const ended = await ids.where('finished_at', 'is not', null).orderBy('id', 'desc').limit(LISTED).execute();
  const open = await ids.where('finished_at', 'is', null).orderBy('id').execute();
  const orders: OrderStatus[] = [];
  for (const { id } of [...ended.reverse(), ...open]) orders.push(await orderStatus(db, id));
  const workers = await workerStatuses(db);
  return workers.length + orders.length > 0 ? { workers, orders } : undefined;
}
