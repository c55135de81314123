import { describe, expect, test } from 'vitest';
import { harvest } from './harvest.js';
import { database, simulate } from './simulation.mjs';
import { list } from './widgets.mjs';

const widgets = [list('category'), list('region')];
const evenly = (size) =>
  database(size).map((record, i) => ({
    ...record,
    category: `Class ${i % 40}`,
    region: `Region ${Math.floor(i / 40) % 5}`,
  }));

/** The same site, where each page can only be had after the one before. */
const inOrderOnly = (site) => ({
  ...site,
  open: (ask) => (ask.skips ? () => ({ kind: 'refused', reason: 'In order only.' }) : site.open(ask)),
});

describe.each([
  ['comes empty', false],
  ['repeats the last one', true],
])('where a page beyond the cap %s', (_, repeatsLastPage) => {
  const siteOf = (size) => simulate(evenly(size), widgets, { cap: 250, pageSize: 5, repeatsLastPage });

  test('the cap is found without reading up to it', () => {
    const result = harvest(siteOf(3003));
    expect(result).toMatchObject({ missing: 0, cap: null, coverage: { verdict: 'complete' } });
    const [least, most] = result.planner.knowledge().capBetween;
    expect([least <= 250, most >= 250, most <= 375]).toEqual([true, true, true]);
    expect(result.requests).toBeLessThan(harvest(inOrderOnly(siteOf(3003))).requests - 25);
  });

  test('round totals still end in every record', () => {
    expect(harvest(siteOf(3000))).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  });
});

test('a repeat does not count round slices again when they are below the least that the cap can be', () => {
  const site = simulate(evenly(3200), widgets, { cap: 250, pageSize: 5 });
  const result = harvest(site, { known: harvest(site).planner.knowledge() });
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(result.requests).toBeLessThan(640 + 15);
});

test('a cap that has been lowered since is noticed', () => {
  const siteOf = (cap) => simulate(evenly(3003), widgets, { cap, pageSize: 5 });
  const result = harvest(siteOf(50), { known: harvest(siteOf(250)).planner.knowledge() });
  expect(result).toMatchObject({ missing: 0, cap: 50, coverage: { verdict: 'complete' } });
});
