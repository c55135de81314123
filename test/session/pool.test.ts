import { expect, test } from 'vitest';
import { SessionPool } from '../../src/session/pool.js';

function poolOf({ canFork = false, delayMs = 0 }) {
  const session = () => ({ http: { canFork, fork: () => ({}), adopt: () => undefined } });
  return new SessionPool(session(), session, { concurrency: 3, delayMs });
}

function capacityAfter(pool, pagesMs) {
  for (const ms of pagesMs) pool.notePage(ms);
  return pool.capacity;
}

const times = (count, ms) => new Array(count).fill(ms);

test('sessions that cost no request are all there from the start', () => {
  expect(poolOf({ canFork: true }).capacity).toBe(3);
});

test('others are begun one by one, as the site proves slow', () => {
  const pool = poolOf({});
  expect([4, 1, 5, 50].map((pages) => capacityAfter(pool, times(pages, 500)))).toEqual([1, 2, 3, 3]);
});

test('neither the delay nor a few retries make a site slow', () => {
  expect(capacityAfter(poolOf({ delayMs: 1000 }), times(50, 1010))).toBe(1);
  expect(capacityAfter(poolOf({}), times(20, [5, 5, 3000]).flat())).toBe(1);
});
