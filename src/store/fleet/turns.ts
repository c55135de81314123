import { sql, type Updateable } from 'kysely';
import { type Database, selectValue } from '../store.js';
import { closeIfDone, IS_OPEN, lockOrder, nextShare, type ShareRow } from './orders.js';
import type { FleetTables } from './tables.js';

/** A transaction that needs both locks a site's turn first and its order second. */
export interface TurnKey {
  readonly site: string;
  readonly token: string;
}

export interface Usage {
  requests: number;
  pages: number;
}

export type TurnEnding = Pick<Updateable<FleetTables['shares']>, 'stopped' | 'error' | 'unharvested'>;

const shareAt = (tx: Database, { order_id, site }: Pick<ShareRow, 'order_id' | 'site'>) =>
  tx.updateTable('shares').where('order_id', '=', order_id).where('site', '=', site);

const spend = ({ requests, pages }: Usage) => ({
  requests: sql<number>`requests + ${requests}`,
  pages: sql<number>`pages + ${pages}`,
});

/**
 * Starts a turn at the site's oldest open share, and returns that share. The site's last worker loses its right to
 * write. `checkLease` runs once the locks are held, since this worker may itself have been frozen and replaced.
 */
export async function startTurn(
  tx: Database,
  { site, token, worker }: TurnKey & { readonly worker: string },
  checkLease: () => Promise<void>,
): Promise<ShareRow | undefined> {
  const lost = await tx.deleteFrom('turns').where('site', '=', site).returningAll().executeTakeFirst();
  const orderId = (await nextShare(tx, site))?.order_id;
  const now = new Date().toISOString();
  if (orderId !== undefined) {
    await tx.insertInto('turns').values({ site, token, worker, order_id: orderId, started_at: now }).execute();
    await lockOrder(tx, orderId);
  }
  await checkLease();
  if (lost)
    await shareAt(tx, lost)
      .set({ ...spend(lost), takeovers: sql`takeovers + 1` })
      .execute();
  if (orderId === undefined) return undefined;
  const started = { started_at: sql<string>`coalesce(started_at, ${now})` };
  await tx.updateTable('orders').set(started).where('id', '=', orderId).execute();
  const share = shareAt(tx, { order_id: orderId, site }).where(IS_OPEN);
  const running = await share
    .set({ ...started, state: 'running' })
    .returningAll()
    .executeTakeFirst();
  if (!running) await tx.deleteFrom('turns').where('site', '=', site).execute();
  return running;
}

/** What is left of an order's `limit`, after what its turns have spent and what those under way may spend. */
export async function unspent(db: Database, orderId: number, what: keyof Usage, limit: number): Promise<number> {
  const taken = sql<number>`
    (select coalesce(sum(${sql.ref(what)}), 0) from shares where order_id = ${orderId}) +
    (select coalesce(sum(${sql.ref(`max_${what}`)}), 0) from turns where order_id = ${orderId})`;
  return Math.max(0, limit - (await selectValue(db, taken)));
}

/** Sets aside, for a turn that is starting, an even part of what is left of its order's `limit`. */
export async function allot(tx: Database, share: ShareRow, what: keyof Usage, limit: number): Promise<number> {
  const count = sql<number>`(select count(*) from shares where order_id = ${share.order_id} and state = 'waiting')`;
  const waiting = await selectValue(tx, count);
  const part = Math.ceil((await unspent(tx, share.order_id, what, limit)) / (waiting + 1));
  await tx.updateTable('turns').set(`max_${what}`, part).where('site', '=', share.site).execute();
  return part;
}

/** False if the turn has been taken away. Otherwise nobody can take it away until `tx` ends. */
export async function holdTurn(tx: Database, { site, token }: TurnKey, usage: Usage): Promise<boolean> {
  const turn = tx.updateTable('turns').where('site', '=', site).where('token', '=', token);
  return (await turn.set(usage).executeTakeFirst()).numUpdatedRows > 0n;
}

/** An interrupted share waits for its next turn. Returns whether the order is ready to be closed. */
export async function endTurn(tx: Database, share: ShareRow, usage: Usage, ending: TurnEnding): Promise<boolean> {
  await tx.deleteFrom('turns').where('site', '=', share.site).execute();
  const order = await lockOrder(tx, share.order_id);
  await shareAt(tx, share).set(spend(usage)).execute();
  if (order?.finished_at !== null) return false;
  const unlessReopened = sql<ShareRow['state']>`case state when 'running' then 'done' else state end`;
  const state = ending.stopped === 'interrupted' ? 'waiting' : ending.stopped === 'blocked' ? 'done' : unlessReopened;
  await shareAt(tx, share)
    .set({ ...ending, state, advanced: usage.pages > 0 ? 1 : 0 })
    .execute();
  return closeIfDone(tx, share.order_id);
}

/** Stops the workers of an order at their next write. */
export async function revokeTurns(tx: Database, orderId: number): Promise<void> {
  await tx.deleteFrom('turns').where('order_id', '=', orderId).execute();
}
