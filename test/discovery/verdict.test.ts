import fc from 'fast-check';
import { expect, test } from 'vitest';
import { knowledgeSchema } from '../../src/discovery/knowledge.js';
import { harvest } from './harvest.js';
import { database, simulate } from './simulation.mjs';
import { checkbox, decoy, dependent, list, prefix, range, sizer, sorter } from './widgets.mjs';

const RUNS = 200;

const live = ({ archived }) => !archived;
const maybe = <T>(...choices: T[]) => fc.option(fc.constantFrom(...choices), { freq: 2, nil: undefined });
const blanks = [{ value: '', label: 'Any' }, { value: '0', label: 'Mind' }, null];

const plans = fc.record({
  seed: fc.nat(1000),
  size: fc.integer({ min: 1, max: 600 }),
  days: fc.constantFrom(20, 400),
  cap: fc.oneof(fc.constantFrom(Infinity, 20, 25, 50, 64, 100, 200), fc.constantFrom(30, 99, 150)),
  pageSize: fc.constantFrom(7, 10, 25),
  totals: fc.constantFrom('exact', 'exact', 'none', 'clamped', 'rounded', 'about'),
  notice: fc.boolean(),
  needsFilter: fc.nat(5).map((n) => n === 0),
  quietRefusals: fc.boolean(),
  hidden: fc.subarray(['region', 'grade', 'price', 'listed', 'tags'], { maxLength: 2 }),
  byPrice: fc.nat(4).map((n) => n === 0),
  unpriced: fc.constantFrom(0, 0, 1, 20),
  faultEvery: fc.constantFrom(0, 0, 0, 7, 30),
  concurrency: fc.integer({ min: 1, max: 4 }),
  region: maybe({}, { required: true }, { unlisted: 1 }, { preset: true }, ...blanks.map((blank) => ({ blank }))),
  town: maybe({}, { required: true }),
  grade: maybe({}, { required: true }, { blank: null }),
  tags: maybe({}),
  price: maybe<[string, object]>(
    ['0.00', {}],
    ['0,00', { open: ['to'] }],
    ['0', { kind: 'number' }],
    ['0.00', { open: ['from', 'to'] }],
  ),
  day: maybe<[string, object]>(
    ['dd.mm.yyyy', { placeholder: 'TT.MM.JJJJ', required: true }],
    ['mm/dd/yyyy', { open: ['to'] }],
    ['yyyy-mm-dd', { kind: 'date', required: true, maxWidth: 31 }],
  ),
  box: maybe(
    { initial: 'on', ticked: live },
    { unticked: live },
    { ticked: live },
    { ticked: ({ archived }) => archived, unticked: live },
  ),
  extras: fc.subarray(['decoy', 'sorter', 'sizer', 'prefix'] as const, { maxLength: 2 }),
});

type Plan = typeof plans extends fc.Arbitrary<infer Value> ? Value : never;

const EXTRAS = {
  decoy: decoy('view', ['Wide', 'Narrow']),
  sorter: sorter('rend', ['Alap', 'Olcsó', 'Drága']),
  sizer: sizer('n', [5, 10, 20]),
  prefix: prefix(),
};

function siteFor(plan: Plan) {
  const records = database(plan.size, plan.seed, { days: plan.days }).map((record, i) => ({
    ...record,
    price: i >= plan.size - plan.unpriced ? null : record.price,
  }));
  if (plan.byPrice) records.sort((a, b) => (a.price ?? 0) - (b.price ?? 0));
  const widgets = [
    plan.region && list('region', plan.region),
    plan.region &&
      Object.keys(plan.region).every((key) => key === 'required') &&
      plan.town &&
      dependent('town', 'region', plan.town),
    plan.grade && list('grade', plan.grade),
    plan.tags && list('tags'),
    plan.price && range('price', ...plan.price),
    plan.day && range('day', ...plan.day),
    plan.box && checkbox('box', plan.box),
    ...plan.extras.map((name) => EXTRAS[name]),
  ].filter(Boolean);
  let pages = 0;
  const fault = () => (++pages % plan.faultEvery === 0 ? { kind: 'failed', reason: 'status 500' } : undefined);
  return simulate(records, widgets, { ...plan, fault });
}

/**
 * The one case that no answers can tell from a complete harvest: a total that stops at the cap without a notice, on a
 * database so little larger than the cap that the narrower queries tried show nothing new.
 */
const looksWhole = ({ totals, notice, size, cap }: Plan): boolean =>
  !notice && totals !== 'exact' && totals !== 'none' && size > cap && size < cap * 1.1;

test('a range is not taken to hold everything where a tick alone opens the form too', () => {
  const records = database(51, 42).map((record, i) => ({ ...record, price: i < 20 ? null : record.price }));
  const widgets = [range('price', '0', { kind: 'number' }), checkbox('box', { ticked: live })];
  expect(harvest(simulate(records, widgets, { needsFilter: true })).coverage.verdict).not.toBe('complete');
});

test('complete is never false, on a first harvest or a repeated one over data that has moved', () => {
  let completes = 0;
  fc.assert(
    fc.property(plans, fc.integer({ min: -50, max: 200 }), (plan, growth) => {
      const later = { ...plan, size: Math.max(1, plan.size + growth) };
      const first = harvest(siteFor(plan), plan);
      const known = knowledgeSchema.parse(JSON.parse(JSON.stringify(first.planner.knowledge())));
      const second = harvest(siteFor(later), { known, concurrency: plan.concurrency });
      for (const [{ coverage, missing, found, ended }, each] of [
        [first, plan],
        [second, later],
      ] as const) {
        expect(ended).toBe('finished');
        expect(coverage.low ?? found.size).toBeGreaterThanOrEqual(found.size);
        if (coverage.verdict !== 'complete' || looksWhole(each)) continue;
        completes++;
        expect(missing).toBe(0);
        expect(coverage.estimate).toBe(found.size);
      }
    }),
    { seed: 1, numRuns: RUNS, endOnFailure: true },
  );
  // A planner that never said "complete" would pass too.
  expect(completes).toBeGreaterThan(RUNS / 4);
});
