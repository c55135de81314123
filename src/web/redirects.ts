import type { CookieJar } from 'tough-cookie';
import { PageSkipped } from '../errors.js';
import type { Submission } from '../forms/model.js';
import { redirectLoop } from './failures.js';
import { LIMITS } from './limits.js';
import { headersWhere, withoutCredentials } from './request-headers.js';
import type { Reply } from './traffic.js';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Parses an address that is about to be requested. */
export function webUrl(address: string, base?: string): URL {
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
    const cookie = jar.getCookieStringSync(webUrl(request.url).href);
    const reply = await send(cookie ? { ...request, headers: { ...request.headers, cookie } } : request);
    for (const header of reply.cookies) jar.setCookieSync(header, reply.url, { ignoreError: true });
    const { location } = reply.headers;
    if (!REDIRECTS.has(reply.status) || location === undefined) return reply;
    const target = webUrl(escapeOctets(location), reply.url);
    if (follow?.(target.href) === false) return reply;
    request = redirected(request, reply, target);
  }
  throw redirectLoop(first.url);
}

function redirected({ method, body, headers }: Submission, { status, url }: Reply, target: URL): Submission {
  const carried = target.origin === new URL(url).origin ? headers : withoutCredentials(headers);
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
  if (!becomesGet) return { method, url: target.href, headers: carried, body };
  return {
    method: 'GET',
    url: target.href,
    headers: headersWhere(carried, (name) => !/^(content-|origin$)/.test(name)),
  };
}

/** Header values arrive as one character an octet. Escaping them keeps the server's encoding, whichever it is. */
const escapeOctets = (location: string): string =>
  location.replace(/[\x80-\xff]/g, (octet) => `%${octet.charCodeAt(0).toString(16).toUpperCase()}`);
