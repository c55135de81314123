import { setTimeout } from 'node:timers/promises';
import type { CookieJar } from 'tough-cookie';
import { PageSkipped } from '../errors.js';
import type { Submission } from '../forms/model.js';
import { keepCookie } from './cookies.js';
import { redirectLoop } from './failures.js';
import { LIMITS } from './limits.js';
import { escapeOctets, headersWhere, withoutCredentials } from './request-headers.js';
import type { Reply } from './traffic.js';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** A page that moves on later than this is meant to be read, and often moves on only to end a session. */
const LONGEST_REFRESH_S = 5;

/** Parses an address that is about to be requested. */
export function fetchableUrl(address: string, base?: string): URL {
  const url = URL.parse(address, base);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const what = url ? `A ${url.protocol} address` : 'A malformed address';
  throw new PageSkipped('unsupported-scheme', `${what} was skipped: only http and https are fetched.`);
}

/** Sends `first` and follows its redirects as a browser would, with `jar` supplying and keeping cookies. */
export async function followRedirects(
  first: Submission,
  jar: CookieJar,
  send: (request: Submission) => Promise<Reply>,
  follow?: (url: string) => boolean,
): Promise<Reply> {
  let request = first;
  for (let hops = 0; hops <= LIMITS.redirects; hops++) {
    const cookie = jar.getCookieStringSync(fetchableUrl(request.url).href);
    const reply = await send(cookie ? { ...request, headers: { ...request.headers, cookie } } : request);
    for (const header of reply.cookies) keepCookie(jar, header, reply.url);
    const { location, seconds } = onwardFrom(reply);
    const target = location === undefined ? undefined : fetchableUrl(escapeOctets(location), reply.url);
    if (!target || follow?.(target.href) === false) return reply;
    if (seconds) await setTimeout(seconds * 1000);
    request = redirected(request, reply, target);
  }
  throw redirectLoop(first.url);
}

function onwardFrom({ status, headers, url }: Reply): { location?: string; seconds?: number } {
  if (REDIRECTS.has(status)) return { location: headers.location };
  const [, seconds, location = ''] =
    /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(headers.refresh ?? '') ?? [];
  const leaves = Number(seconds) <= LONGEST_REFRESH_S && (URL.parse(location, url)?.href ?? url) !== url;
  return leaves ? { location, seconds: Number(seconds) } : {};
}

function redirected({ method, body, headers }: Submission, { status, url }: Reply, target: URL): Submission {
  const carried = target.origin === new URL(url).origin ? headers : withoutCredentials(headers);
  const becomesGet =
    status === 301 || status === 302 ? method === 'POST' : status !== 307 && status !== 308 && method !== 'HEAD';
  if (!becomesGet) return { method, url: target.href, headers: carried, body };
  return {
    method: 'GET',
    url: target.href,
    headers: headersWhere(carried, (name) => !/^(content-|origin$)/.test(name)),
  };
}
