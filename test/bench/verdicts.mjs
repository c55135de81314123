// The planner's verdicts on random sites with silent faults, each harvested twice.
// Usage, after a build: node test/bench/verdicts.mjs [SITES] [FIRST_SEED]
import { createPlanner } from '../../dist/discovery/planner.js';
import { checkSite, drawPlan } from '../discovery/random-sites.mjs';

const [sites = 100_000, first = 1] = process.argv.slice(2).map(Number);
const groups = {};
const faultCounts = {};

function report(done) {
  console.log(`After ${done} sites. Harvests with faults:`, faultCounts);
  console.table(groups);
}

for (let seed = first; seed < first + sites; seed++) {
  const plan = drawPlan(seed);
  for (const { verdict, whole, faults, requests } of checkSite(createPlanner, plan)) {
    const name = plan.sound ? `sound, ${plan.totals === 'exact' ? 'exact totals' : 'no exact totals'}` : 'faulty';
    const group = (groups[name] ??= {
      harvests: 0,
      'every record': 0,
      complete: 0,
      estimated: 0,
      unknown: 0,
      requests: 0,
    });
    group.harvests++;
    group[verdict]++;
    group['every record'] += Number(whole);
    group.requests += requests;
    for (const fault of faults) {
      faultCounts[fault] = 1 + (faultCounts[fault] ?? 0);
      console.log(`seed ${seed}: ${fault}`);
    }
  }
  const done = seed - first + 1;
  if (done % 2000 === 0 || done === sites) report(done);
}
process.exitCode = Number('false complete' in faultCounts || 'false removal' in faultCounts);
