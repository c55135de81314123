import { type Selectable, sql } from 'kysely';
import type { Stopped } from '../../errors.js';
import { chunks, upsert } from '../batches.js';
import { type Database, selectValue } from '../store.js';
import type { FleetTables } from './tables.js';

export type OrderRow = Selectable<FleetTables['orders']>;
export type ShareRow = Selectable<FleetTables['shares']>;

/** The last share of every order, which ends it. No site has this name. */
export const CLOSING = '';

/** Written out, so that the partial indexes apply. */
export const IS_OPEN = sql<boolean>`state <> 'done'`;

const KEPT_MS = 7 * 86_400_000;

export const orderById = (db: Database, id: number): Promise<OrderRow> =>
  db.selectFrom('orders').selectAll().where('id', '=', id).executeTakeFirstOrThrow();

export const orderByKey = async (db: Database, key: string): Promise<number | undefined> =>
  (await db.selectFrom('orders').select('id').where('key', '=', key).executeTakeFirst())?.id;

/** Every change to an order's shares starts here, so that exactly one worker sees the last of them end. */
export const lockOrder = (tx: Database, id: number): Promise<Pick<OrderRow, 'finished_at'> | undefined> =>
  tx.selectFrom('orders').select('finished_at').where('id', '=', id).forUpdate().executeTakeFirst();

/** Returns the order's id. If the same one was added meanwhile, it is that one's. */
export async function addOrder(
  tx: Database,
  order: Pick<OrderRow, 'command' | 'key' | 'content'>,
  urlsBySite: ReadonlyMap<string, readonly string[]>,
): Promise<number> {
  const old = tx.selectFrom('orders').select('id');
  const expired = old.where('finished_at', '<', new Date(Date.now() - KEPT_MS).toISOString());
  await tx.deleteFrom('shares').where('order_id', 'in', expired).execute();
  await tx.deleteFrom('orders').where('id', 'in', expired).execute();

  const { id } = await tx
    .insertInto('orders')
    .values({ ...order, queued_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ key: order.key }))
    .returning('id')
    .executeTakeFirstOrThrow();
  const shares = [...urlsBySite].map(([site, urls]) => ({ ...waitingShare(id, site), urls: JSON.stringify(urls) }));
  await upsert(tx, 'shares', shares, { key: ['order_id', 'site'] });
  await closeIfDone(tx, id);
  return id;
}

const waitingShare = (order_id: number, site: string) => ({ order_id, site, urls: '[]', state: 'waiting' as const });

/** Gives sites another turn, or their first. One that has blocked the run gets none. */
export async function reopenShares(tx: Database, orderId: number, sites: readonly string[]): Promise<void> {
  if ((await lockOrder(tx, orderId))?.finished_at !== null) return;
  for (const some of chunks(sites)) {
    await tx
      .insertInto('shares')
      .values(some.map((site) => waitingShare(orderId, site)))
      .onConflict((conflict) =>
        conflict
          .columns(['order_id', 'site'])
          .doUpdateSet({ state: 'waiting' })
          .where('shares.stopped', 'is distinct from', 'blocked'),
      )
      .execute();
  }
}

/** Opens the closing share if no other is open. Returns whether it did. */
export async function closeIfDone(tx: Database, orderId: number): Promise<boolean> {
  const shares = tx.selectFrom('shares').select('site').where('order_id', '=', orderId);
  if (await shares.where(IS_OPEN).limit(1).executeTakeFirst()) return false;
  await reopenShares(tx, orderId, [CLOSING]);
  return true;
}

/** Ends an order, whatever is left of it, and erases its secrets. Returns false if it had ended before. */
export async function finishOrder(tx: Database, id: number, stopped: Stopped): Promise<boolean> {
  if ((await lockOrder(tx, id))?.finished_at !== null) return false;
  const ending = { stopped, finished_at: new Date().toISOString(), key: null, content: null };
  await tx.updateTable('orders').set(ending).where('id', '=', id).execute();
  await tx.updateTable('shares').set({ state: 'done', stopped }).where('order_id', '=', id).where(IS_OPEN).execute();
  return true;
}

export const sharesOf = (db: Database, orderId: number): Promise<ShareRow[]> =>
  db.selectFrom('shares').selectAll().where('order_id', '=', orderId).where('site', '!=', CLOSING).execute();

/** The sites that some order is waiting for, oldest order first. */
export async function openSites(db: Database): Promise<string[]> {
  const rows = await db.selectFrom('shares').select('site').where(IS_OPEN).orderBy('order_id').execute();
  return [...new Set(rows.map(({ site }) => site))];
}

export const nextShare = (db: Database, site: string): Promise<ShareRow | undefined> =>
  db.selectFrom('shares').selectAll().where('site', '=', site).where(IS_OPEN).orderBy('order_id').executeTakeFirst();

/** The PostgreSQL schema that holds the store. */
export const schemaOf = (db: Database): Promise<string> => selectValue(db, sql<string>`current_schema()`);
