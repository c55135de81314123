import { expect, test } from 'vitest';
import { createPlanner } from '../../src/discovery/planner.js';
import { checkSite, drawPlan } from './random-sites.mjs';

/** Sites on which test/bench/verdicts.mjs has found a fault. */
const HARD = [
  1171, 3694, 4873, 20774, 22685, 24458, 29216, 51163, 51345, 51760, 57323, 63705, 75298, 77026, 81181, 81873, 84665,
  408664, 412747, 412776, 430408, 432931, 436577, 718811, 809752, 1013109, 1038672,
];
const SEEDS = [...Array.from({ length: 20 }, (_, i) => i + 1), ...HARD];

test('on random sites with silent faults, complete is never false and no record is falsely removed', () => {
  const harvests = SEEDS.flatMap((seed) => checkSite(createPlanner, drawPlan(seed)));
  expect(harvests.flatMap(({ faults }) => faults)).toEqual([]);
  // A planner that never said "complete" would pass too.
  expect(harvests.filter(({ verdict }) => verdict === 'complete').length).toBeGreaterThan(SEEDS.length * 0.6);
});
