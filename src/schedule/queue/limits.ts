import type { OrderRow, ShareRow } from '../../store/fleet/orders.js';
import { allot } from '../../store/fleet/turns.js';
import type { Database } from '../../store/store.js';
import type { Order } from './order.js';

/** A limit holds for an order as a whole, as it does for a command on one machine. */
export interface TurnLimits {
  maxRequests?: number;
  maxPages?: number;
  maxTimeMs?: number;
}

const COUNTED = [
  { what: 'requests', option: 'maxRequests' },
  { what: 'pages', option: 'maxPages' },
] as const;

export function limitsOf(order: Order) {
  const given: TurnLimits = order.options;
  return COUNTED.flatMap(({ what, option }) => {
    const limit = given[option];
    return limit === undefined ? [] : { what, option, limit };
  });
}

/** The clock starts when a worker first takes one of the order's sites. */
export function timeLeft({ started_at }: OrderRow, { options: { maxTimeMs } }: Order): number | undefined {
  const passed = started_at ? Date.now() - Date.parse(started_at) : 0;
  return maxTimeMs && Math.max(0, maxTimeMs - passed);
}

/** What a turn that is starting may use. */
export async function limitsForTurn(tx: Database, row: OrderRow, order: Order, share: ShareRow): Promise<TurnLimits> {
  const limits: TurnLimits = { maxTimeMs: timeLeft(row, order) };
  for (const { what, option, limit } of limitsOf(order)) limits[option] = await allot(tx, share, what, limit);
  return limits;
}
