import { expect, test } from 'vitest';
import { harvest } from './harvest.js';
import { database, generator, simulate } from './simulation.mjs';
import { checkbox, decoy, dependent, list, sizer, sorter } from './widgets.mjs';

const records = database(1500);
const facets = [list('category'), list('region'), list('grade')];
const live = ({ archived }) => !archived;

test('takes the largest page size, and reads an answer without a cap in one go', () => {
  const result = harvest(simulate(database(1234), [list('category'), sizer('per page', [10, 25, 100])]));
  expect(result).toMatchObject({
    missing: 0,
    // Two of them look for a record beyond a silent cap.
    requests: 13 + 2,
    pageSize: 100,
    cap: null,
    roles: { 'per page': 'page-size' },
  });
  expect(result.coverage).toMatchObject({ verdict: 'complete', basis: 'total' });
});

test('does not take a list of sizes that selects for the page size', () => {
  const widths = records.map((record, i) => ({ ...record, width: ['10', '20'][i % 2] }));
  expect(harvest(simulate(widths, [list('width', { blank: null })], { pageSize: 20 })).missing).toBe(0);
});

test('does not count on a list that has not shown that it selects', () => {
  const widgets = [list('grade'), list('category'), decoy('view', ['a', 'b', 'c', 'd', 'e', 'f'])];
  const rules = { cap: 150, pageSize: 50, hidden: ['grade'] };
  const requestsWith = (some) => harvest(simulate(database(1003), some, rules)).requests;
  expect(requestsWith(widgets)).toBeLessThanOrEqual(requestsWith(widgets.slice(0, 2)) + 5);
});

test('splits only under cut answers, and leaves them after their first page', () => {
  const site = simulate(records, facets, { cap: 100, notice: true });
  const result = harvest(site);
  expect(result).toMatchObject({ missing: 0, cap: 100, gaps: [], coverage: { verdict: 'complete', basis: 'total' } });
  expect(result.requests).toBeLessThan(150 * 1.3);
  for (const { query } of result.asks) {
    const parents = Object.keys(query).map((name) => ({ ...query, [name]: '' }));
    if (parents.length > 0) expect(parents.some((parent) => site.search(parent)!.length > 100)).toBe(true);
  }
});

test.each(['none', 'clamped', 'rounded', 'about'])('finds the cap and every record where totals are %s', (totals) => {
  const result = harvest(simulate(database(1543), facets, { cap: 100, totals }));
  expect(result).toMatchObject({ missing: 0, cap: 100 });
  // A record without a listed value could hide behind the cap, and no exact total rules that out.
  expect(result.coverage.verdict).toBe('estimated');
  expect(result.coverage.low).toBe(1543);
});

test('reports the records of a value that no list offers', () => {
  const result = harvest(simulate(records, [list('region', { unlisted: 1 })], { cap: 400 }));
  expect(result.missing).toBeGreaterThan(0);
  expect(result.coverage).toMatchObject({ verdict: 'estimated', estimate: 1500 });
  expect(result.gaps).toMatchObject([{ query: {}, outcome: 'cut', hidden: result.missing }]);
});

test('reaches an unlisted value through another list', () => {
  const result = harvest(simulate(records, [list('region', { unlisted: 1 }), list('category')], { cap: 500 }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
});

test.each([true, false])('finds lists that are required together (quiet refusals: %s)', (quietRefusals) => {
  const widgets = [list('region', { required: true }), dependent('town', 'region', { required: true })];
  const result = harvest(simulate(records, widgets, { quietRefusals }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete', basis: 'exhausted' } });
  expect(result.asks.filter(({ kind }) => kind === 'options')).toHaveLength(6);
});

test('opens a form that wants any one filter, among lists that do nothing', () => {
  const widgets = [decoy('desk', ['North', 'South']), ...facets, decoy('units', ['Metric', 'Imperial'])];
  const result = harvest(simulate(records, widgets, { cap: 200, needsFilter: true }));
  expect(result).toMatchObject({ missing: 0, roles: { desk: 'nothing', units: 'nothing', region: 'selects' } });
  expect(result.coverage.verdict).toBe('complete');
});

test.each([
  ['a preselected value', list('region', { preset: true })],
  ['a list without "any"', list('region', { blank: null })],
  ['"any" in an unknown language', list('region', { blank: { value: '0', label: 'Mind' } })],
  ['a ticked box', checkbox('in stock', { initial: 'on', ticked: live })],
  ['an unticked box', checkbox('archived too', { unticked: live })],
  ['a box that switches', checkbox('archive', { ticked: ({ archived }) => archived, unticked: live })],
])('gets the records behind %s, reading most only once', (_, widget) => {
  for (const totals of ['exact', 'none']) {
    const result = harvest(simulate(database(433), [widget], { totals }));
    expect(result.missing).toBe(0);
    expect(result.requests).toBeLessThan(totals === 'exact' ? 55 : 95);
  }
});

test('counts a record once that is in several parts', () => {
  const result = harvest(simulate(database(333), [list('tags'), list('grade')], { cap: 100 }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete', estimate: 333 } });
});

test('tries other orders where nothing narrows a cut answer', () => {
  const site = simulate(database(143), [sorter('rend', ['Alap', 'Olcsó', 'Drága'])], { cap: 100 });
  expect(harvest(site)).toMatchObject({ missing: 0, roles: { rend: 'sorts' }, coverage: { verdict: 'complete' } });
});

test('does not call a round count complete that it cannot test', () => {
  const result = harvest(simulate(records, [], { cap: 100, totals: 'clamped' }));
  expect(result.coverage).toMatchObject({ verdict: 'unknown', low: 100 });
  expect(result.gaps).toHaveLength(1);
});

test.each([
  [160, 'complete'],
  [150, 'unknown'],
])('takes a largest part that counts %i records, and cannot be tested, for %s', (largest, verdict) => {
  const graded = database(largest + 113).map((record, i) => ({ ...record, grade: i < largest ? 'New' : 'Used' }));
  expect(harvest(simulate(graded, [list('grade', { required: true })])).coverage.verdict).toBe(verdict);
});

test('checks an idle list by the totals of a short list, where the split was by a long one', () => {
  const widgets = [list('category'), list('grade'), decoy('view', ['Wide', 'Narrow'])];
  const site = simulate(database(1203, 1, { categories: 60 }), widgets, { cap: 200, pageSize: 25, needsFilter: true });
  const { coverage, asks } = harvest(site, { known: { splits: [{ within: {}, by: 'category' }] } });
  expect(coverage).toMatchObject({ verdict: 'complete', estimate: 1203 });
  expect(asks.filter(({ query }) => query.view === 'v2').length).toBeLessThan(6);
});

test('proves parts of equal round size by their sum', () => {
  const even = database(400).map((record, i) => ({ ...record, grade: `Grade ${i % 4}` }));
  expect(harvest(simulate(even, [list('grade')])).coverage).toMatchObject({ verdict: 'complete', estimate: 400 });
});

test('reads a slice under twice the cap from both ends', () => {
  const widgets = [list('category'), sorter('sort', ['Relevance', 'Ascending', 'Descending'])];
  const result = harvest(simulate(database(183), widgets, { cap: 100, notice: true }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(result.requests).toBeLessThanOrEqual(19 + 3);
});

test('skips the options whose count is 0', () => {
  const rules = { cap: 100, totals: 'none', notice: true, offered: records, counted: ['region'] };
  const site = simulate(
    database(300).filter(({ region }) => region !== 'Region C'),
    [list('region')],
    rules,
  );
  expect(harvest(site).asks.filter(({ query }) => query.region === 'v3')).toEqual([]);
});

test.each(['failed', 'refused'])('sets a list aside whose queries are all %s, and goes on by another', (kind) => {
  const fault = ({ region }) => (region ? { kind, reason: 'no such control' } : undefined);
  const result = harvest(simulate(database(403), [list('region'), list('category')], { cap: 150, fault }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(result.inputs[0]?.evidence).toMatch(/set aside.*no such control/);
  expect(result.asks.filter(({ query }) => query.region).length).toBeLessThan(5);
});

test.each([[[list('region'), list('category')]], [[]]])(
  'gets every record where the order is drawn anew for each page (%#)',
  (widgets) => {
    const random = generator(1);
    const arrange = (matches) =>
      matches
        .map((record, i) => [record, i + 5 * random()])
        .sort((a, b) => a[1] - b[1])
        .map(([record]) => record);
    const result = harvest(simulate(database(233), widgets, { totals: 'none', pageSize: 20, arrange }));
    expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  },
);

test('a repeat does not count round slices again when they are below the known cap', () => {
  const even = database(2000).map((record, i) => ({
    ...record,
    category: `Class ${i % 10}`,
    region: `Region ${((i / 10) % 5) | 0}`,
  }));
  const site = simulate(even, [list('category'), list('region')], { cap: 500, pageSize: 20 });
  const inputs = { category: { role: 'selects' as const, evidence: 'records show it', field: 'category' } };
  const result = harvest(site, { known: { cap: 500, inputs, splits: [{ within: {}, by: 'category' }] } });
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(result.requests).toBeLessThan(115);
});

test('the parts of a slice are all asked before the next slice is begun', () => {
  const widgets = [list('region', { required: true }), dependent('town', 'region', { required: true })];
  const { asks } = harvest(simulate(records, widgets), { concurrency: 1 });
  const regions = asks.flatMap(({ query, repeat }) => (!repeat && query.region) || []);
  const changes = regions.filter((region, i) => region !== regions[i - 1]);
  expect(changes.length).toBeLessThanOrEqual(new Set(regions).size + 1);
});

test("the records of one value, read to find the cap, do not make that value seem most of the site's", () => {
  const parts = ({ asks }) => new Set(asks.flatMap(({ query }) => query.category ?? [])).size;
  for (const seed of [1, 2, 3, 4, 5, 6]) {
    const result = harvest(simulate(database(603, seed, { categories: 60 }), facets, { cap: 120 }));
    expect([result.missing, parts(result) < 10]).toEqual([0, true]);
  }
});

test("a part's total corrects the first page of a site that sorts by its list", () => {
  const even = database(6000).map((record, i) => ({
    ...record,
    category: `Class ${i % 30}`,
    region: `Region ${Math.floor(i / 600)}`,
  }));
  const result = harvest(simulate(even, [list('category'), list('region')], { cap: 400, pageSize: 20 }));
  expect(result.missing).toBe(0);
  expect(result.asks.length).toBeLessThan(60);
});
