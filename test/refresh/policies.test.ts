import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ImpactJudge } from '../../src/refresh/impact.js';
import { RevisitPlanner } from '../../src/refresh/planner.js';
import { type Revisitable, POLICIES, POLICY_NAMES } from '../../src/refresh/policies.js';
import { changeRate, DAY_MS } from '../../src/refresh/rate.js';

const page = (given: Partial<Revisitable>): Revisitable => ({
  ...{
    revisits: 10,
    changes: 2,
    watchedMs: 70 * DAY_MS,
    quietMs: 14 * DAY_MS,
    ageMs: 7 * DAY_MS,
    cluster: '',
    importance: 0.2,
  },
  ...given,
});
const RATE = 1 / (30 * DAY_MS);

test('the rate is found from visits that miss some changes', () => {
  const changes = Math.round(1000 * (1 - Math.exp(-1)));
  expect(changeRate({ revisits: 1000, changes, watchedMs: 1000 * DAY_MS }) * DAY_MS).toBeCloseTo(1, 1);
});

test('history gives up on a page that changes too fast to keep fresh', () => {
  const worth = (changes: number) => POLICIES.history(page({ revisits: 100, changes, watchedMs: 100 * DAY_MS }), RATE);
  expect(worth(20)).toBeGreaterThan(worth(1));
  expect(worth(20)).toBeGreaterThan(worth(100));
});

test('the blend weighs importance, impact and a recent change', () => {
  const usual = POLICIES.blend(page({}), RATE);
  for (const more of [{ importance: 0.6 }, { impact: 3 }, { quietMs: 0 }])
    expect(POLICIES.blend(page(more), RATE)).toBeGreaterThan(usual);
});

test('under every policy a visit is worth something, and more with age, and each candidate comes once', () => {
  const time = fc.integer({ min: 0, max: 2000 * DAY_MS });
  const candidate = fc
    .tuple(fc.nat(50), fc.nat(50), time, time, time, fc.constantFrom('a', 'b', 'c'), fc.nat(5))
    .map(([changes, quiet, busyMs, quietMs, age, cluster, impact]) =>
      page({
        changes,
        revisits: changes + quiet,
        watchedMs: busyMs + quietMs,
        quietMs,
        ageMs: age + 1,
        cluster,
        impact,
      }),
    );
  const property = fc.property(fc.constantFrom(...POLICY_NAMES), fc.array(candidate), (name, candidates) => {
    const planner = new RevisitPlanner(candidates, POLICIES[name]);
    const taken = new Set<Revisitable>();
    for (let next = planner.next(); next; next = planner.next()) {
      const worth = POLICIES[name](next, RATE);
      expect(worth).toBeGreaterThan(0);
      expect(POLICIES[name]({ ...next, ageMs: next.ageMs * 2 }, RATE)).toBeGreaterThanOrEqual(worth);
      planner.observe(next, taken.add(next).size % 3 === 0);
    }
    expect(taken.size).toBe(candidates.length);
  });
  fc.assert(property, { seed: 1 });
});

test('impact comes from moves in the first results, not from changes as such', () => {
  const judge = new ImpactJudge(new Map([['steel lathe', 5]]));
  const texts = { moved: 'steel lathe, steel lathe', reworded: 'a steel lathe for sale', unseen: 'a steel anvil' };
  for (const [name, text] of Object.entries(texts)) judge.addDocument(name, name, text);
  judge.addChange('moved', 'moved', 'a wooden bench', texts.moved);
  judge.addChange('reworded', 'reworded', 'a steel lathe to let', texts.reworded);
  judge.addChange('unseen', 'unseen', 'an iron anvil', texts.unseen);
  const [moved, reworded, unseen] = judge.impacts(Object.keys(texts).map((owner) => ({ owner, changes: 1 })));
  expect(moved).toBeGreaterThan(5 * reworded!);
  expect(unseen).toBe(0);
});
