import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { RequestFailed, RunStopped } from '../../src/errors.js';
import type { Exchange } from '../../src/web/traffic.js';
import type { Handler } from '../sites/server.js';
import { get, inTurn, never, redirectTo, siteFor, trafficFor } from './harness.js';

const FAULTS: Record<string, Handler> = {
  'a 429': () => ({ status: 429 }),
  'a 500': () => ({ status: 500 }),
  'a 503': () => ({ status: 503 }),
  'a reset': (_, response) => void response.socket!.resetAndDestroy(),
  'a stall before the reply': never,
  'a stall in the body': (_, response) => void response.write('half'),
  'a body shorter than its length': (_, response) =>
    void response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy()),
  'a cut chunked body': (_, response) => void response.write('half', () => response.destroy()),
  'a cut gzip stream': () => ({ headers: { 'content-encoding': 'gzip' }, body: gzipSync('whole').subarray(0, 14) }),
  'a reply that is not HTTP': (_, response) => {
    response.socket!.end('220 mail ready\r\n');
    return never();
  },
};

describe('tries', () => {
  it.each(Object.entries(FAULTS))('gets past %s, and counts both tries', async (name, fault) => {
    const site = await siteFor(inTurn(fault));
    const traffic = trafficFor(site, name.includes('stall') ? { limits: { silenceMs: 1000 } } : {});
    expect((await traffic.send(get(site))).body.toString()).toBe('ok');
    expect([traffic.requests, site.requests.length]).toEqual([2, 2]);
  });

  it('gives up on a page that keeps failing, and says what it answered', async () => {
    const site = await siteFor(() => ({ status: 503, body: 'busy' }));
    const failure = trafficFor(site).send(get(site, 'a?b=1'));
    await expect(failure).rejects.toThrow(`${site.url}a?b=1 answered 503 Service Unavailable. Try again later.`);
    await expect(failure).rejects.toMatchObject({ reply: { status: 503 } });
    expect(site.requests).toHaveLength(6);
  });

  it.each([
    [503, '<h1>Access denied</h1>', { kind: 'blocked' }, 1],
    [429, '<div class="g-recaptcha"></div>', { kind: 'blocked' }, 1],
    [429, '<h1>Too many requests</h1>', { kind: 'busy' }, 2],
  ])('takes a %i that shows %s for %j', async (status, body, failure, tries) => {
    const site = await siteFor(() => ({ status, body }));
    await expect(trafficFor(site).send(get(site), { tries: 2 })).rejects.toMatchObject(failure);
    expect(site.requests).toHaveLength(tries);
  });

  it('sends once what may be sent only once', async () => {
    const site = await siteFor(() => ({ status: 503 }));
    await expect(trafficFor(site).send(get(site), { tries: 1 })).rejects.toThrow(RequestFailed);
    expect(site.requests).toHaveLength(1);
  });

  it('takes a 404 for an answer', async () => {
    const site = await siteFor(() => undefined);
    expect((await trafficFor(site).send(get(site))).status).toBe(404);
    expect(site.requests).toHaveLength(1);
  });
});

describe('Retry-After', () => {
  it('holds back every request to the host, scripts too, and none to another', async () => {
    const site = await siteFor(inTurn(() => ({ status: 429, headers: { 'retry-after': '1' } })));
    const other = await siteFor(() => 'ok');
    const traffic = trafficFor(site);
    await expect(traffic.send(get(site), { tries: 1 })).rejects.toThrow(/longer --delay/);
    expect(traffic.readyAt(other.url)).toBe(0);
    await Promise.all([traffic.send(get(site, 'page')), traffic.send(get(site, 'app.js'), { asset: true })]);
    const [first, ...later] = site.requests;
    expect(later.map(({ at }) => at - first!.at >= 1000)).toEqual([true, true]);
  });

  it('leaves a site alone that asks for longer than a run waits', async () => {
    const site = await siteFor(() => ({ status: 503, headers: { 'retry-after': '7200' } }));
    const traffic = trafficFor(site);
    await expect(traffic.send(get(site))).rejects.toThrow(/left alone for 120 minutes/);
    await expect(traffic.send(get(site, 'other'))).rejects.toThrow(RequestFailed);
    expect(site.requests).toHaveLength(1);
  });
});

describe('the budget', () => {
  it.each([1, 7, 20])('of %i is never exceeded by parallel requests, redirects or retries', async (maxRequests) => {
    const site = await siteFor(({ path }) =>
      path === '/moved' ? redirectTo('/flaky') : { status: site.requests.length % 6 ? 200 : 503 },
    );
    const traffic = trafficFor(site, { maxRequests, concurrency: 8 });
    const ends = await Promise.allSettled(
      Array.from({ length: 30 }, () => traffic.fetch(get(site, 'moved'), traffic.newJar())),
    );
    expect([traffic.requests, site.requests.length]).toEqual([maxRequests, maxRequests]);
    expect(ends.at(-1)).toMatchObject({ reason: new RunStopped('limit') });
  });

  it('does not count scripts or robots.txt', async () => {
    const site = await siteFor(() => '');
    const traffic = trafficFor(site, { maxRequests: 1, ignoreRobots: false });
    await traffic.send(get(site));
    await traffic.send(get(site, 'app.js'), { asset: true });
    expect([traffic.requests, site.requests.length]).toEqual([1, 3]);
  });

  it('is counted for each source and for the run', async () => {
    const site = await siteFor(() => 'ok');
    const run = trafficFor(site);
    const [first, second] = [run.metered(), run.metered()];
    await Promise.all([first, first, second].map((traffic) => traffic.send(get(site))));
    expect([run, first, second].map(({ requests }) => requests)).toEqual([3, 2, 1]);
  });
});

it('ends requests in flight and in waiting when the run stops, and sends no more', async () => {
  const site = await siteFor(never);
  const stop = new AbortController();
  const traffic = trafficFor(site, { signal: stop.signal, delayMs: 600_000 });
  const ends = Promise.allSettled([1, 2, 3].map(() => traffic.send(get(site))));
  await vi.waitUntil(() => site.requests.length > 0, { timeout: 60_000 });
  const reason = new RunStopped('limit');
  stop.abort(reason);
  expect(await ends).toEqual(Array(3).fill({ status: 'rejected', reason }));
  await expect(traffic.send(get(site))).rejects.toBe(reason);
  expect(site.requests).toHaveLength(1);
});

it('hands exchanges to the archive without cookies or credentials', async () => {
  const site = await siteFor(() => ({ headers: { 'set-cookie': 'id=secret' }, body: 'page' }));
  const exchanges: Exchange[] = [];
  const onExchange = (exchange: Exchange) => void exchanges.push(exchange);
  const traffic = trafficFor(site, { headers: { Authorization: 'secret' }, onExchange });
  await traffic.send({ ...get(site), headers: { cookie: 'id=secret', 'x-token': 'secret', accept: 'text/html' } });
  await traffic.send(get(site, 'app.js'), { asset: true });
  expect(exchanges).toMatchObject([{ request: { headers: { accept: 'text/html' } }, reply: { status: 200 } }]);
  expect(JSON.stringify(exchanges)).not.toContain('secret');
});
