import type { Exchange } from '../web/traffic.js';
import type { Store } from './store.js';

const CREDENTIALS = ['cookie', 'authorization', 'proxy-authorization'];

/** Keeps one request with its reply, without credentials or the headers named in `secret`. */
export async function archiveExchange(store: Store, exchange: Exchange, secret: readonly string[]): Promise<void> {
  const { request, reply } = exchange;
  const hidden = new Set([...CREDENTIALS, ...secret.map((name) => name.toLowerCase())]);
  const headers = Object.entries(request.headers ?? {}).filter(([name]) => !hidden.has(name));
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
