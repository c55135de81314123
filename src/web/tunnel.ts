import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { AddressGuard } from './address-guard.js';
import { connectThrough, proxyFor } from './proxy.js';
import type { Tunnel } from './traffic.js';

/** SOCKS5's replies (RFC 1928). The last six bytes are an address that no browser reads. */
const NO_LOGIN_NEEDED = Buffer.from([5, 0]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
const CONNECT_MS = 10_000;

const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === 'https:' ? 443 : 80);

/** A SOCKS5 server on loopback that connects only where the guard allows. It passes bytes on without reading them. */
export async function openTunnel(guard: AddressGuard, signal: AbortSignal, proxy?: string): Promise<Tunnel> {
  const failures = new Map<string, Error>();

  async function dial(url: URL): Promise<Duplex> {
    await guard.check(url);
    const through = proxyFor(url, proxy);
    if (through) return connectThrough(through, `${url.hostname}:${portOf(url)}`, signal);
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const site = connect({ host, port: portOf(url), lookup: guard.lookup, autoSelectFamily: true, noDelay: true });
    const late = setTimeout(() => site.destroy(new Error('connect ETIMEDOUT')), CONNECT_MS).unref();
    await once(site, 'connect').finally(() => clearTimeout(late));
    return site;
  }

  async function serve(browser: Socket): Promise<void> {
    await once(browser, 'data');
    browser.write(NO_LOGIN_NEEDED);
    // Chromium always sends a name: five bytes of preamble, the name, and the port.
    const [asked] = (await once(browser, 'data')) as [Buffer];
    const host = asked.toString('latin1', 5, asked.length - 2);
    const url = new URL(`https://${host.includes(':') ? `[${host}]` : host}:${asked.readUInt16BE(asked.length - 2)}`);
    const key = `${url.hostname}:${portOf(url)}`;
    const site = await dial(url).catch((error: unknown) => {
      if (error instanceof Error) failures.set(key, error);
      throw error;
    });
    failures.delete(key);
    browser.write(CONNECTED);
    splice(browser, site);
  }

  const server = createServer({ noDelay: true }, (browser) => {
    const end = (): void => void browser.destroy();
    signal.addEventListener('abort', end);
    browser.on('error', end).on('close', () => signal.removeEventListener('abort', end));
    serve(browser).catch(end);
  });
  signal.throwIfAborted();
  await once(server.listen({ port: 0, host: '127.0.0.1', signal }), 'listening', { signal }).catch(() =>
    signal.throwIfAborted(),
  );
  return {
    address: `socks5://127.0.0.1:${(server.address() as AddressInfo).port}`,
    failureAt: (url) => failures.get(`${url.hostname}:${portOf(url)}`),
  };
}

function splice(browser: Socket, site: Duplex): void {
  const reset = (): void => {
    // Node cannot reset a socket that it is shutting down, and would then wait for it for ever at exit.
    if (browser.writableEnded) browser.destroy();
    else if (!browser.destroyed) browser.resetAndDestroy();
  };
  let awaitsReply = false;
  browser.on('data', () => (awaitsReply = true)).on('close', () => site.destroy());
  site.on('data', () => (awaitsReply = false)).on('error', reset);
  // A connection that ends without a reply is passed on as reset, which is a failure that can be tried again.
  site.on('end', () => (awaitsReply ? reset() : browser.end()));
  browser.pipe(site).pipe(browser, { end: false });
  if (browser.destroyed) site.destroy();
}
