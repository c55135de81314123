import type { Knowledge } from '../../src/discovery/knowledge.js';
import type { PlanSettings } from '../../src/discovery/plan.js';
import { createPlanner } from '../../src/discovery/planner.js';
import { drive, settings, type simulate } from './simulation.mjs';

interface Setup extends Partial<PlanSettings> {
  known?: Knowledge;
  concurrency?: number;
}

/** Runs a planner against a simulated site to its end. */
export function harvest(site: ReturnType<typeof simulate>, { known, concurrency, ...given }: Setup = {}) {
  const planner = createPlanner(site.form, settings(given), known);
  const run = drive(planner, site, { concurrency, stop: ({ requests }) => requests > 30_000 });
  const summary = planner.summary();
  const roles = Object.fromEntries(summary.inputs.map(({ name, role }) => [name, role]));
  return { ...run, ...summary, planner, roles, missing: site.records.length - run.found.size };
}
