import { expect, test } from 'vitest';
import { keyOf } from '../../src/discovery/keys.js';
import { knowledgeSchema } from '../../src/discovery/knowledge.js';
import { createPlanner } from '../../src/discovery/planner.js';
import { database, drive, LAST_DAY, settings, simulate } from './simulation.mjs';
import { list, range } from './widgets.mjs';

const all = database(1560);
const old = all.slice(0, 1503);
const recent = (from: number, to: number) =>
  all.slice(from, to).map((record) => ({ ...record, day: LAST_DAY + from - 1502 }));
const backDated = { ...all[1559], day: LAST_DAY - 900 };
const newestFirst = (records) => records.toSorted((a, b) => b.day - a.day);

/** Harvests each database in turn, a day apart: the first in full, the others for new records. */
function daily(databases, widgets, rules = {}, arrange = newestFirst) {
  const stored = new Map<number, number>();
  let known = {};
  return databases.map((records, day) => {
    const site = simulate(arrange(records), widgets, { cap: 200, offered: all, ...rules });
    const planner = createPlanner(site.form, settings(), known, day > 0 ? new Map(stored) : undefined);
    const { found, requests } = drive(planner, site);
    const now = Date.UTC(2025, 6, day + 1);
    for (const id of found) if (!stored.has(keyOf(id))) stored.set(keyOf(id), now);
    known = knowledgeSchema.parse(JSON.parse(JSON.stringify(planner.knowledge(new Date(now).toISOString()))));
    return { requests, missing: records.filter(({ id }) => !stored.has(keyOf(id))).length, ...planner.summary() };
  });
}

test.each([
  ['lists', [list('region'), list('category')]],
  ['a range', [range('price', '0.00')]],
])('reads the newest, and goes down by %s only where a count has moved', (_, widgets) => {
  const second = [...old, ...recent(1503, 1520)];
  const third = [...second, ...recent(1520, 1525), backDated];
  const [full, quiet, usual, late, after] = daily([old, old, second, third, third], widgets);
  expect([quiet, usual, after].map(({ requests }) => requests)).toEqual([1, 2, 1]);
  expect([usual.missing, late.missing]).toEqual([0, 0]);
  expect(late.requests).toBeLessThan(full.requests / 3);
  expect(late).toMatchObject({ onlyNew: true, coverage: { verdict: 'estimated', low: 1526, high: 1526 } });
  expect(late.gaps).toMatchObject([{ reason: expect.stringContaining('not edits and removals') }]);
});

test('compares each value of a required list', () => {
  const [, next] = daily([old, [...old, backDated]], [list('category', { required: true })], { cap: Infinity });
  expect(next).toMatchObject({ missing: 0, coverage: { estimate: 1504 } });
  expect(next.requests).toBeLessThan(60);
});

test('finds new records by totals alone where no order puts them first', () => {
  const [full, next] = daily(
    [old, [...old, ...recent(1503, 1505)]],
    [list('region'), list('category')],
    {},
    (same) => same,
  );
  expect(next.missing).toBe(0);
  expect(next.requests).toBeLessThan(full.requests / 2);
});

test('without totals, says that back-dated records were not looked for', () => {
  const [, next] = daily([old, [...old, ...recent(1503, 1520)]], [], { totals: 'none', cap: Infinity });
  expect(next).toMatchObject({ missing: 0, requests: 3, coverage: { verdict: 'unknown' } });
  expect(next.gaps[0].reason).toContain('back-dated');
});

test('with neither totals nor an order, harvests in full', () => {
  const [, next] = daily([old, all.slice(0, 1513)], [], { totals: 'none', cap: Infinity }, (same) => same);
  expect(next).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(next.onlyNew).toBeUndefined();
});
