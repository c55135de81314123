// The course of one form's harvest or refresh.
import type { Planner } from '../../discovery/plan.js';
import { createPlanner } from '../../discovery/planner.js';
import type { Query } from '../../forms/model.js';
import { type SourceReport, UNKNOWN } from '../../output/report.js';
import { type SourceRow, startHarvest } from '../../store/harvests.js';
import type { Run } from '../run.js';
import type { Job } from '../stages.js';
import { beginHarvest, startOf, storedName } from './begin.js';
import { concludeHarvest, costlyFailures, type PassResult, finishPass, passReport } from './conclude.js';
import { withConditionalRequests } from './conditional.js';
import { storedRecords } from './earlier.js';
import { announce, lookupStages } from './lookups.js';
import { Pass } from './pass.js';
import { askerOf, QueryLane } from './queries.js';
import { settleHarvest, settleRefresh } from './removals.js';
import { type FormOrder, learnSource, openSource, sourceName, withoutSecrets } from './source.js';
import type { Templates } from './templates.js';
import { visitRecords } from './visits.js';

/** One form from start to end: open and learn it, ask its queries, read its records' pages, settle what is gone. */
export async function* harvestJob(run: Run, templates: Templates, order: FormOrder): Job<SourceReport> {
  const { url, options } = order;
  const { given } = await startOf(run, templates, await storedName(run, order), options);
  const opened = await openSource(run, await withConditionalRequests(run, order), given);
  try {
    // Only the form tells the source's true name, and whether its template still fits.
    const name = sourceName(url, options, opened.form);
    const start = await startOf(run, templates, name, options, opened.controls);
    const { site, settings, questions } = await learnSource(opened, options, start.given, (all) => announce(run, all));
    templates.checkNames(start, site.form);
    const source = { ...order, name, site };
    const { row, setup } = await beginHarvest(run, source, settings, start);
    if (row === start.unfinished) run.notice(`Going on with the unfinished harvest of ${name}.`);

    const pass = new Pass(run, source, row);
    let { plan } = start;
    let ending: PassResult;
    if (questions) ending = yield* lookupStages(pass, questions);
    else {
      const planner = createPlanner(setup.form, setup.settings, setup.plan, await storedRecords(pass));
      ending = yield* plannedStages(pass, planner);
      plan = planner.knowledge(new Date().toISOString());
    }
    const learned = { source: name, inputs: opened.controls, site: withoutSecrets(site.recipe, run.options), plan };
    await templates.keep(row.source_id, learned, start);
    return await concludeHarvest(pass, ending);
  } finally {
    await opened.close();
  }
}

async function* plannedStages(pass: Pass, planner: Planner): Job<PassResult> {
  const failures = () => costlyFailures(planner.summary(), pass.failedQueries.values());
  let contradicted = false;
  yield* pass.untilStopped(async function* () {
    yield await QueryLane.open(pass, planner);
    yield visitRecords(pass);
    if (pass.halted || failures().some(({ kind }) => kind === 'blocked')) return;
    contradicted = !(yield* settleHarvest(pass, planner, pass.failedQueries.size + failures().length === 0));
  });
  return { plan: planner.summary(), failures: failures(), contradicted };
}

/** Asks some of a source's slices again, in the order given. It is never resumed: the next refresh chooses anew. */
export async function* refreshJob(
  run: Run,
  templates: Templates,
  order: FormOrder,
  { id, name }: SourceRow,
  slices: readonly Query[],
): Job<SourceReport> {
  const { given } = await templates.knownFor(name, order.options, false);
  const opened = await openSource(run, await withConditionalRequests(run, order), given);
  try {
    const site = await opened.learn(() => slices);
    const content = { setup: '{}', site: JSON.stringify(withoutSecrets(site.recipe, run.options)) };
    const row = await run.store.write((tx) => startHarvest(tx, { source_id: id, kind: 'refresh', ...content }));
    const pass = new Pass(run, { ...order, name, site }, row);
    yield* pass.untilStopped(async function* () {
      yield await QueryLane.open(pass, askerOf(slices));
      yield visitRecords(pass);
      if (!pass.halted) yield* settleRefresh(pass, slices);
    });
    await pass.commit((tx) => finishPass(tx, pass));
    return { ...(await passReport(pass, [...pass.failedQueries.values()])), coverage: UNKNOWN };
  } finally {
    await opened.close();
  }
}
