import { setTimeout } from 'node:timers/promises';
import { unescape } from 'node:querystring';
import { codeOf } from '../store/errors.js';
import { DEFAULT_USER_AGENT } from '../version.js';
import { retryAfterMs } from '../web/pace.js';
import { fetchThrough, proxyHint } from '../web/proxy.js';

const RETRY_WAITS_MS = [500, 2000, 5000];
const LONGEST_WAIT_MS = 30_000;
const REPLY_TIMEOUT_MS = 15_000;

/** No `reason` quotes the address: its path is often the secret. */
type Delivery =
  | { readonly state: 'delivered' }
  /** `refused`: sending it again would not help. */
  | { readonly state: 'pending' | 'refused'; readonly reason: string; readonly waitMs?: number };

export const isWebhookUrl = (url: string): boolean => /^https?:$/.test(URL.parse(url)?.protocol ?? '');

/** Posts `body` as JSON, and tries again after faults that may pass. `id` lets a receiver drop repeats. */
export async function postWebhook(
  url: string,
  id: string,
  body: object,
  signal?: AbortSignal,
  proxy?: string,
): Promise<Delivery> {
  let delivery = await post(new URL(url), id, body, signal, proxy);
  for (const usualMs of RETRY_WAITS_MS) {
    if (delivery.state !== 'pending') break;
    const waitMs = Math.max(usualMs, delivery.waitMs ?? 0);
    if (waitMs > LONGEST_WAIT_MS) break;
    await setTimeout(waitMs, undefined, { signal }).catch(() => undefined);
    if (signal?.aborted) break;
    delivery = await post(new URL(url), id, body, signal, proxy);
  }
  return delivery;
}

async function post(url: URL, id: string, body: object, stop?: AbortSignal, proxy?: string): Promise<Delivery> {
  const login = url.username || url.password ? unescape(`${url.username}:${url.password}`) : undefined;
  const timeout = AbortSignal.timeout(REPLY_TIMEOUT_MS);
  try {
    const reply = await fetchThrough(proxy, url.origin + url.pathname + url.search, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': DEFAULT_USER_AGENT,
        'idempotency-key': id,
        ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
      },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: stop ? AbortSignal.any([stop, timeout]) : timeout,
    });
    await reply.body?.cancel();
    if (reply.ok) return { state: 'delivered' };
    const mayPass = reply.status >= 500 || reply.status === 408 || reply.status === 429;
    const waitMs = retryAfterMs(Object.fromEntries(reply.headers));
    return { state: mayPass ? 'pending' : 'refused', reason: `HTTP ${reply.status}`, waitMs };
  } catch (error) {
    const cause = codeOf(error instanceof Error && error.cause) || 'no reply';
    return { state: 'pending', reason: `${cause}${proxyHint(proxy).replace(/^ (.*)\.$/, '. $1')}` };
  }
}
