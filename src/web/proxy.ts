import { createRequire } from 'node:module';
import { unescape } from 'node:querystring';
import type { Duplex } from 'node:stream';
import type * as Undici from 'undici';
import { UsageError } from '../errors.js';
import { LIMITS } from './limits.js';

/** Loaded on first use, since the browser's start should not wait for it. */
const undici = (): typeof Undici => createRequire(import.meta.url)('undici') as typeof Undici;

const variable = (name: string): string => process.env[name.toLowerCase()] || process.env[name] || '';

/** The proxy for `url` under `--proxy`, which is an address or `env`. */
export function proxyFor(url: URL, setting?: string): URL | undefined {
  if (setting !== 'env') return setting ? new URL(setting) : undefined;
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = variable(name);
  if (!value || isExempt(url)) return undefined;
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  throw new UsageError(`--proxy env: ${name} must look like http://host:port.`);
}

/** As in curl, a name in NO_PROXY stands for its subdomains too. */
function isExempt({ hostname, port, protocol }: URL): boolean {
  const names = [hostname.replace(/^\[|\]$/g, ''), `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  const entries =
    variable('NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return entries.some(
    (entry) => entry === '*' || names.some((name) => `.${name}`.endsWith(entry.replace(/^\*?\.?/, '.'))),
  );
}

/** Most proxies tunnel to port 443 only, so they are handed plain HTTP to forward. A tunnel cannot do that. */
export const isForwarded = (url: URL, setting?: string): boolean =>
  url.protocol === 'http:' &&
  (proxyFor(url, setting) ?? proxyFor(new URL(`https://${url.host}`), setting)) !== undefined;

/** For the message of a failed connection: a sentence on the proxy that was used, or that was not. */
export function proxyHint(setting?: string): string {
  if (setting) return ' Check --proxy too.';
  const unused = ['HTTPS_PROXY', 'HTTP_PROXY'].find(variable);
  return unused ? ` ${unused} is set, but is obeyed only with --proxy env.` : '';
}

/** undici's own reading of a login needs a password, and fails on a bare `%`. */
const proxyLogin = ({ username, password }: URL): Record<string, string> =>
  username || password
    ? { 'proxy-authorization': `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` }
    : {};

export const proxyAgent = (proxy: URL): Undici.ProxyAgent =>
  new (undici().ProxyAgent)({
    uri: proxy.origin,
    headers: proxyLogin(proxy),
    proxyTunnel: false,
    factory: (origin, options: object) =>
      new (undici().Pool)(origin, { ...options, maxHeaderSize: LIMITS.headerBytes }),
  });

/** `fetch` under `--proxy`, for services that are no site to be crawled. It leaves no connection open. */
export async function fetchThrough(setting: string | undefined, url: string, init: Undici.RequestInit) {
  const proxy = proxyFor(new URL(url), setting);
  const dispatcher = proxy && proxyAgent(proxy);
  return undici()
    .fetch(url, { ...init, dispatcher })
    .finally(() => void dispatcher?.close());
}

export async function connectThrough(proxy: URL, host: string, signal: AbortSignal): Promise<Duplex> {
  const client = new (undici().Client)(proxy.origin);
  const { statusCode, socket } = await client
    .connect({ path: host, headers: { host, ...proxyLogin(proxy) }, signal })
    .finally(() => client.close());
  if (statusCode === 200) return socket;
  socket.on('error', () => undefined).destroy();
  throw new Error(`Proxy response (${statusCode})`);
}
