import { expect, test } from 'vitest';
import { harvest } from './harvest.js';
import { database, simulate } from './simulation.mjs';
import { exactDay, list, range } from './widgets.mjs';

const records = database(1203);

test.each([
  ['price', '0.00', {}],
  ['price', '0,00', {}],
  ['price', '0', { kind: 'number' }],
  ['price', '0.00', { open: ['to'] }],
  ['price', '0.00', { open: ['from', 'to'], required: true }],
  ['day', 'dd.mm.yyyy', { placeholder: 'TT.MM.JJJJ', required: true }],
  ['day', 'mm/dd/yyyy', {}],
  ['day', 'dd/mm/yyyy', { open: ['from'] }],
  ['day', 'yyyy-mm-dd', { kind: 'date', open: ['to'] }],
])('splits %s written as %s, %j', (field, format, more) => {
  const result = harvest(simulate(records, [range(field, format, more)], { cap: 100 }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(result.planner.knowledge().inputs?.[`${field} from`]).toMatchObject({ role: 'from', format });
  expect(result.requests).toBeLessThan(121 * 1.4);
});

test('needs few more pages without totals, and proves a required range', () => {
  const site = simulate(records, [range('day', 'dd.mm.yyyy', { required: true })], { cap: 100, totals: 'none' });
  const result = harvest(site);
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete', basis: 'exhausted' } });
  expect(result.requests).toBeLessThan(121 * 1.6);
});

test.each([
  ['sorts by the field', records.toSorted((a, b) => b.day - a.day), []],
  ['does not show the field', records, ['listed', 'price']],
])('splits a range where the site %s', (_, ranked, hidden) => {
  const result = harvest(simulate(ranked, [range('day', 'yyyy-mm-dd', { kind: 'date' })], { cap: 100, hidden }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  expect(result.requests).toBeLessThan(121 * 1.8);
});

test.each([3, 4, 7])('finds a silent cap with a range that no field shows (database %i)', (seed) => {
  const rules = { cap: 300, pageSize: 30, totals: 'none', hidden: ['listed', 'price'] };
  const site = simulate(database(1500, seed, { days: 3650 }), [range('day', 'yyyy-mm-dd', { kind: 'date' })], rules);
  expect(harvest(site)).toMatchObject({ missing: 0, cap: 300 });
});

test('makes a piece smaller that seems cut before any cap is known', () => {
  const widgets = [
    list('grade', { blank: null }),
    range('day', 'yyyy-mm-dd', { kind: 'date', required: true, maxWidth: 31 }),
  ];
  const site = simulate(database(214, 765, { days: 20 }), widgets, { totals: 'rounded' });
  const open = (ask) => (page) => ({
    ...site.open(ask)(page),
    ...(site.search(ask.query)?.length > 60 && { total: 500 }),
  });
  expect(harvest({ ...site, open })).toMatchObject({ missing: 0, ended: 'finished' });
});

test.each([[[]], [['listed']]])('walks a range whose width is limited (hidden: %j)', (hidden) => {
  const widget = range('day', 'yyyy-mm-dd', { kind: 'date', required: true, maxWidth: 31 });
  const result = harvest(simulate(records, [widget], { cap: 100, hidden }));
  // Nothing shows that no record lies beyond the empty stretch at which the walk ended.
  expect(result.coverage.verdict).not.toBe('complete');
  expect(result.missing).toBe(0);
});

test('goes through the days of an input that takes one', () => {
  const result = harvest(simulate(database(403, 1, { days: 30 }), [exactDay()], { cap: 100 }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
});

test('opens a day over the cap with a list, or says what it hides', () => {
  const crowded = database(803, 1, { days: 12 });
  const day = range('day', 'dd.mm.yyyy');
  expect(harvest(simulate(crowded, [day, list('grade')], { cap: 80 })).missing).toBe(0);
  const result = harvest(simulate(crowded, [day], { cap: 80 }));
  expect(result.coverage).toMatchObject({ verdict: 'estimated', estimate: 803 });
  expect(result.gaps.reduce((hidden, gap) => hidden + gap.hidden!, 0)).toBe(result.missing);
  for (const { query } of result.gaps) expect(query['day from']).toBe(query['day to']);
});

test.each([
  { 'day from': '01.01.2024', 'day to': '31.12.2024' },
  { 'day from': '01.01.2024', 'day to': '' },
])('splits within pinned bounds and never leaves them: %j', (bounds) => {
  const site = simulate(records, [range('day', 'dd.mm.yyyy', { required: true })], { cap: 50 });
  const pinned = Object.fromEntries(Object.entries(bounds).filter(([, value]) => value));
  const result = harvest(site, { pinned });
  const within = site.search({ 'day to': '31.12.2999', ...pinned })!;
  expect(result.found).toEqual(new Set(within.map(({ id }) => id)));
  expect(result.coverage.verdict).toBe('complete');
});
