import { onTestFinished } from 'vitest';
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
