// Conditional requests: a site that tags its result pages need not send those that are as they were.
import { hash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fromJson } from '../../store/json.js';
import { cachedReply, keepCached, saveReply, touchReply } from '../../store/replies.js';
import type { Reply, Traffic } from '../../web/traffic.js';
import type { Run } from '../run.js';
import { type FormOrder, isSignedIn } from './source.js';

/** A page that no harvest has asked for in this time is forgotten. */
const KEPT_MS = 40 * 24 * 3600_000;

/** Only an ETag is trusted. On a search page, Last-Modified is often the age of its template. */
const isCacheable = ({ status, headers, body }: Reply): boolean =>
  status === 200 && body.length > 0 && 'etag' in headers && !/no-store/i.test(headers['cache-control'] ?? '');

/** `order` with traffic in which a 304 is answered from the store. */
export async function withConditionalRequests({ store, options }: Run, order: FormOrder): Promise<FormOrder> {
  const { traffic, url: form } = order;
  // A member's pages may hold tokens, and an archive is to have every reply whole.
  if (isSignedIn(options) || options.archive) return order;
  const now = new Date().toISOString();
  const hasAny = await store.write((tx) => keepCached(tx, form, new Date(Date.now() - KEPT_MS).toISOString()));
  const fetch: Traffic['fetch'] = async (request, jar, how) => {
    if (request.method !== 'GET') return traffic.fetch(request, jar, how);
    const entry = { form, key: hash('sha1', request.url), used_at: now };
    const cached = hasAny ? await cachedReply(store.db, entry) : undefined;
    const headers = cached && fromJson<Reply['headers']>(cached.headers);
    const asked = headers?.etag
      ? { ...request, headers: { ...request.headers, 'if-none-match': headers.etag } }
      : request;
    const reply = await traffic.fetch(asked, jar, how);
    // After a redirect, the tag is not that of the page that answered.
    if (reply.url !== request.url) return reply.status === 304 ? traffic.fetch(request, jar, how) : reply;
    if (cached && headers && reply.status === 304) {
      await store.write((tx) => touchReply(tx, entry));
      const fresh = { ...headers, ...reply.headers, 'content-type': headers['content-type'] ?? '' };
      return { ...reply, status: 200, headers: fresh, body: gunzipSync(cached.body) };
    }
    if (isCacheable(reply)) {
      const content = { headers: JSON.stringify(reply.headers), body: gzipSync(reply.body, { level: 1 }) };
      await store.write((tx) => saveReply(tx, { ...entry, ...content }));
    }
    return reply;
  };
  return { ...order, traffic: Object.assign(Object.create(traffic) as Traffic, { fetch }) };
}
