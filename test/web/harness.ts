import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import { openTraffic, type TrafficOptions } from '../../src/web/open-traffic.js';
import { type Handler, serve, type TestSite } from '../sites/server.js';

export const get = (site: { url: string }, path = '') => ({ method: 'GET', url: site.url + path });

/** A site that closes with the test. */
export async function siteFor(handler: Handler, host?: string, port?: number): Promise<TestSite> {
  const site = await serve(handler, host, port);
  onTestFinished(site.close);
  return site;
}

/** The traffic of a run that starts at `site`, without a delay or robots.txt unless `options` ask for them. */
export function trafficFor(site: { url: string }, options: Partial<TrafficOptions> = {}) {
  const traffic = openTraffic({ startUrls: [site.url], delayMs: 0, concurrency: 2, ignoreRobots: true, ...options });
  onTestFinished(() => traffic.close());
  return traffic;
}

/** Answers with each of `handlers` once, and with "ok" from then on. */
export const inTurn =
  (...handlers: Handler[]): Handler =>
  (request, response) =>
    handlers.length > 0 ? handlers.shift()!(request, response) : 'ok';

export const redirectTo = (location: string, status = 302) => ({ status, headers: { location } });

export const never = () => new Promise<undefined>(() => undefined);

export const pathsOf = (site: TestSite) => site.requests.map(({ url }) => url);

/** Serves an empty page, and says `greeting` on every WebSocket. */
export async function webSocketSite(host: string, port: number, greeting: string) {
  let connections = 0;
  const server = createServer((_, response) => response.writeHead(200, { connection: 'close' }).end('<html>'));
  server.on('connection', () => connections++);
  server.on('upgrade', ({ headers }, socket) => {
    const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = `sec-websocket-accept: ${createHash('sha1').update(key).digest('base64')}`;
    const head = `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\n${accept}\r\n\r\n`;
    socket.on('error', () => undefined).end(`${head}\x81${String.fromCharCode(greeting.length)}${greeting}`, 'latin1');
  });
  await once(server.listen(port, host), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://${host}:${(server.address() as AddressInfo).port}/`, connections: () => connections };
}

/** Replaces whatever proxy settings the machine has. */
export function useProxyVariables(values: Record<string, string>) {
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY']) {
    for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, values[spelling]);
  }
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** A proxy whose every tunnel leads to `site`. */
export async function tunnellingProxy(site: { url: string }) {
  const logins = new Set<unknown>();
  const proxy = createServer().on('connect', ({ headers }, socket) => {
    logins.add(headers['proxy-authorization']);
    const onward = connect(Number(new URL(site.url).port), '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { logins, url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
}
