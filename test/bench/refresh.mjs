// node test/bench/refresh.mjs FILE
// Replays change histories (JSON lines of {from, to, changedLater, changes}, in Unix seconds) through each policy, at
// one visit a page a week, and prints the share of pages that are stale at noon. Then it runs the two simulations.
import { ImpactJudge } from '../../dist/refresh/impact.js';
import { RevisitPlanner } from '../../dist/refresh/planner.js';
import { POLICIES, POLICY_NAMES } from '../../dist/refresh/policies.js';
import { readJsonLines } from './corpus.mjs';
import { changesFound, schedule, wrongResults } from './revisits.mjs';

const [file] = process.argv.slice(2);
if (!file) throw new Error('Usage: node test/bench/refresh.mjs FILE');
const product = { RevisitPlanner, POLICIES, ImpactJudge };
const SEEDS = [1, 2, 3, 4, 5];

// A page that never changed may not have been watched.
const histories = readJsonLines(file).filter((page) => page.changedLater || page.changes.length > 0);

function staleShare(policy) {
  const [{ from, to }] = histories;
  const days = Math.floor((to - from) / 86400);
  const pages = histories.map(({ changes }) => ({ unseen: changes.map((time) => (time - from) / 86400) }));
  const refresh = schedule(product, policy, pages);
  let stale = 0;
  for (let day = 1; day <= days; day++) {
    refresh(day, (page) => {
      const changed = page.unseen[0] <= day;
      page.unseen = page.unseen.filter((time) => time > day);
      return changed;
    });
    stale += pages.filter((page) => page.unseen[0] <= day + 0.5).length;
  }
  return stale / days / pages.length;
}

const percent = (share) => `${(100 * share).toFixed(2)}%`;
const overSeeds = (simulate, policy) =>
  SEEDS.reduce((sum, seed) => sum + simulate(product, policy, seed), 0) / SEEDS.length;
const uniform = staleShare('uniform');
console.log(`${histories.length} histories`);
console.table(
  ['uniform', ...POLICY_NAMES].map((policy) => {
    const stale = staleShare(policy);
    return {
      policy,
      stale: percent(stale),
      'less than uniform': percent(1 - stale / uniform),
      'visits that find a change (simulated)': percent(overSeeds(changesFound, policy)),
      'wrong results (simulated)': percent(overSeeds(wrongResults, policy)),
    };
  }),
);
