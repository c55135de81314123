import type { Selectable } from 'kysely';
import type { Exchange } from '../web/traffic.js';
import { inBatches } from './batches.js';
import type { Schema } from './schema.js';
import type { Database, Store } from './store.js';

export type ExchangeRow = Selectable<Schema['exchanges']>;

/** Each row holds a whole reply, which may be a download. */
const EXCHANGES_AT_ONCE = 8;

/** Any other header may carry a credential: a page's script can put a login token under a name of its own. */
const HARMLESS = /^(accept(-.+)?|content-type|user-agent|origin|referer|x-requested-with|if-.+)$/;

/** Keeps one request with its reply, without credentials or the headers named in `secret`. */
export async function archiveExchange(store: Store, exchange: Exchange, secret: readonly string[]): Promise<void> {
  const { request, reply } = exchange;
  const hidden = new Set(secret.map((name) => name.toLowerCase()));
  const headers = Object.entries(request.headers ?? {}).filter(([name]) => HARMLESS.test(name) && !hidden.has(name));
  const row = {
    at: new Date().toISOString(),
    method: request.method,
    url: request.url,
    request_headers: JSON.stringify(Object.fromEntries(headers)),
    request_body: request.body ?? null,
    status: reply.status,
    headers: JSON.stringify(reply.headers),
    body: reply.body,
  };
  await store.write((tx) => tx.insertInto('exchanges').values(row).execute());
}

export const readExchanges = (db: Database): AsyncGenerator<ExchangeRow[]> =>
  inBatches(db.selectFrom('exchanges').selectAll(), ['id'], EXCHANGES_AT_ONCE);
