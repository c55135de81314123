import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { backoffMs, HostPace, retryAfterMs } from '../../src/web/pace.js';
import { get, inTurn, pathsOf, siteFor, trafficFor } from './harness.js';

const paceWith = (delayMs: number, concurrency = 2) =>
  new HostPace('site.test', { delayMs, concurrency, signal: new AbortController().signal });

describe('a host’s pace', () => {
  it('spaces requests by the delay, in the order in which they came', async () => {
    const pace = paceWith(20, 8);
    const began = performance.now();
    const starts: [number, number][] = [];
    const turns = [0, 1, 2, 3, 4, 5, 6, 7];
    await Promise.all(turns.map((turn) => pace.paced(() => Promise.resolve(starts.push([turn, performance.now()])))));
    expect(starts.map(([turn]) => turn)).toEqual(turns);
    for (const [turn, at] of starts) expect(at - began).toBeGreaterThanOrEqual(turn * 20);
  });

  it.each([
    ['paced', 3],
    ['unpaced', 6],
  ] as const)('keeps %s requests to %i at once, even when some fail', async (way, limit) => {
    const pace = paceWith(0, 3);
    let [now, most] = [0, 0];
    const request = async (turn: number) => {
      most = Math.max(most, ++now);
      await setImmediate();
      now--;
      if (turn % 2) throw new Error('failed');
    };
    await Promise.allSettled(Array.from({ length: 30 }, (_, turn) => pace[way](() => request(turn))));
    expect(most).toBe(limit);
  });

  it('slows with each failure up to a ceiling, and returns to the delay', async () => {
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
    onTestFinished(() => clock.mockRestore());
    const pace = paceWith(1000);
    await pace.paced(() => Promise.resolve());
    const gaps = [1, 2, 3, 4].map(() => {
      pace.slowDown(3);
      return pace.waitMs;
    });
    expect(gaps).toEqual([1250, 1750, 2750, 2750]);
    for (let replies = 0; replies < 12; replies++) pace.recover();
    expect(pace.waitMs).toBe(1000);
  });

  it('is slowed for every page by one page’s failures', async () => {
    const busy = () => ({ status: 503 });
    const site = await siteFor(inTurn(busy, busy, busy, busy));
    const traffic = trafficFor(site);
    await expect(traffic.send(get(site), { tries: 3 })).rejects.toThrow();
    const began = performance.now();
    await expect(traffic.send(get(site), { tries: 1 })).rejects.toThrow();
    await traffic.send(get(site, 'other'));
    expect(pathsOf(site).at(-1)).toBe('/other');
    expect(performance.now() - began).toBeGreaterThan(180);
  });
});

it('doubles the wait between tries, up to about a minute', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 2000 }), fc.integer({ min: 50, max: 5000 }), (failures, delayMs) => {
      const least = Math.min(delayMs * 2 ** (failures - 1), 60_000);
      expect(backoffMs(failures, delayMs)).toSatisfy((ms: number) => ms >= least && ms <= least * 1.25);
    }),
    { seed: 1 },
  );
});

describe('reading Retry-After', () => {
  const date = 'Sun, 06 Nov 1994 08:49:37 GMT';

  it.each([
    ['120', 120_000],
    ['1.5', 1500],
    ['3, 3', 3000],
    ['Sun, 06 Nov 1994 08:50:07 GMT', 30_000],
    ['1994-11-06T08:50:07Z', 30_000],
    ['Sun, 06 Nov 1994 08:00:00 GMT', 0],
    ['-5', 0],
    ['soon', 0],
  ])('takes %s for %i ms', (value, ms) => {
    expect(retryAfterMs({ 'retry-after': value, date })).toBe(ms);
  });

  it('takes a date without a zone for UTC, wherever it runs', () => {
    vi.stubEnv('TZ', 'America/New_York');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(retryAfterMs({ 'retry-after': 'Sun Nov  6 08:50:37 1994', date })).toBe(60_000);
  });

  it('gives a wait for any text', () => {
    fc.assert(
      fc.property(fc.string(), fc.string(), (value, now) => {
        expect(retryAfterMs({ 'retry-after': value, date: now })).toBeGreaterThanOrEqual(0);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
