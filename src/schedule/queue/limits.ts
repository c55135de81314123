import type { OrderRow, ShareRow } from '../../store/fleet/orders.js';
import { allot, type Usage, unspent } from '../../store/fleet/turns.js';
import type { Database } from '../../store/store.js';
import type { Order } from './order.js';

/** A limit holds for an order as a whole, as it does for a command on one machine. */
export type TurnLimits = Partial<Record<'maxRequests' | 'maxPages' | 'maxTimeMs', number>>;

const OPTIONS = { requests: 'maxRequests', pages: 'maxPages' } as const;

function countedLimits({ options }: { options: TurnLimits }): (readonly [keyof Usage, number])[] {
  return (['requests', 'pages'] as const).flatMap((what) => {
    const limit = options[OPTIONS[what]];
    return limit === undefined ? [] : [[what, limit] as const];
  });
}

/** The clock starts when a worker first takes one of the order's sites. */
function timeLeft({ started_at }: OrderRow, { options: { maxTimeMs } }: Order): number | undefined {
  const passed = started_at ? Date.now() - Date.parse(started_at) : 0;
  return maxTimeMs && Math.max(0, maxTimeMs - passed);
}

/** What a turn that is starting may use. */
export async function limitsForTurn(tx: Database, row: OrderRow, order: Order, share: ShareRow): Promise<TurnLimits> {
  const limits: TurnLimits = { maxTimeMs: timeLeft(row, order) };
  for (const [what, limit] of countedLimits(order)) limits[OPTIONS[what]] = await allot(tx, share, what, limit);
  return limits;
}

export async function isWithinLimits(db: Database, row: OrderRow, order: Order): Promise<boolean> {
  for (const [what, limit] of countedLimits(order)) if ((await unspent(db, row.id, what, limit)) === 0) return false;
  return timeLeft(row, order) !== 0;
}
