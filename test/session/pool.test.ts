import { expect, test } from 'vitest';
import { SessionPool } from '../../src/session/pool.js';
import { Replay, Session } from '../../src/session/session.js';
import { jarWith } from '../../src/web/cookies.js';

/** A pool whose first session has been given a cookie, unless it `canFork`. */
function poolOf({ canFork = false, delayMs = 0 }) {
  const route = { form: { url: 'http://a.test/' }, inputs: [], request: { by: 'form' } };
  const create = () => new Session({}, route, new Replay(route, true));
  const [first, jar] = [create(), jarWith([])];
  if (!canFork) jar.setCookieSync('session=1', route.form.url);
  first.http.adopt({ jar });
  return new SessionPool(first, create, { concurrency: 3, delayMs });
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
