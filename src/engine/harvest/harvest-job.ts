import type { Planner } from '../../discovery/plan.js';
import { createPlanner } from '../../discovery/planner.js';
import { RunStopped } from '../../errors.js';
import type { FormOptions } from '../../input/options.js';
import type { Template } from '../../input/template-file.js';
import type { SourceReport } from '../../output/report.js';
import type { PartialRecipe } from '../../recipe/recipe.js';
import { fromJson } from '../../store/json.js';
import type { Traffic } from '../../web/traffic.js';
import type { Run } from '../run.js';
import type { Job } from '../stages.js';
import { beginHarvest, pastOf, storedName } from './begin.js';
import { concludeHarvest, costlyFailures, type Ending } from './conclude.js';
import { withConditionalRequests } from './conditional.js';
import { announce, lookupStages } from './lookups.js';
import { Pass } from './pass.js';
import { QueryLane } from './queries.js';
import { type PageListener, visitRecords } from './visits.js';
import { settleHarvest } from './removals.js';
import { learnSource, openSource, sourceName, withoutSecrets } from './source.js';
import { storedRecords } from './stored-records.js';
import type { Templates } from './templates.js';

export interface FormOrder {
  readonly url: string;
  readonly options: FormOptions;
  readonly traffic: Traffic;
  readonly onRecordPage?: PageListener;
  /** See `harvests.round` in the store's schema. */
  readonly round?: string;
}

/** One form from start to end: open and learn it, ask its queries, read its records' pages, settle what is gone. */
export async function* harvestJob(run: Run, templates: Templates, order: FormOrder): Job<SourceReport> {
  const { url, options, traffic } = order;
  /** What the source starts from. An unfinished harvest goes on with the layout that gave its records their ids. */
  const startFor = async (name: string, controls?: Template['inputs']) => {
    const { relearn, unfinished } = await pastOf(run, name, options);
    const known = await templates.knownFor(name, options, relearn, controls);
    const site =
      unfinished && !(known.chosen && known.site?.layout) ? fromJson<PartialRecipe>(unfinished.site) : known.site;
    return { unfinished, known, given: { known: site, written: known.written.site, harvested: known.harvested } };
  };
  const opened = await openSource(
    run,
    await withConditionalRequests(run, traffic, url),
    url,
    options,
    (await startFor(await storedName(run, url, options))).given,
  );
  try {
    const name = sourceName(url, options, opened.form);
    const { unfinished, known, given } = await startFor(name, opened.controls);
    const { site, settings, questions } = await learnSource(opened, options, given, (all) => announce(run, all));
    templates.checkNames(known, site.form);
    const source = { name, url, options, site, traffic };
    const { row, setup } = await beginHarvest(run, source, { settings, known, unfinished });
    if (row === unfinished) run.emit({ type: 'notice', message: `Going on with the unfinished harvest of ${name}.` });

    const pass = new Pass(run, source, row);
    const keep = (plan: Template['plan']) => {
      const learned = { source: name, inputs: opened.controls, site: withoutSecrets(site.recipe, run.options), plan };
      return templates.keep(row.source_id, learned, known);
    };
    if (questions) {
      const { plan, ending } = yield* lookupStages(pass, questions);
      await keep(known.plan);
      return await concludeHarvest(pass, plan, ending, order.round);
    }
    const planner = createPlanner(setup.form, setup.settings, setup.plan, await storedRecords(pass));
    const ending = yield* stages(pass, planner, order);
    await keep(planner.knowledge(new Date().toISOString()));
    return await concludeHarvest(pass, planner.summary(), ending, order.round);
  } finally {
    await opened.close();
  }
}

async function* stages(pass: Pass, planner: Planner, { onRecordPage }: FormOrder): Job<Ending> {
  const queries = await QueryLane.open(pass, planner);
  const failedQueries = () => costlyFailures(planner.summary(), queries.failed.values());
  try {
    yield queries;
    yield visitRecords(pass, onRecordPage);
    const unwelcome = pass.halted || failedQueries().some(({ kind }) => kind === 'blocked');
    const contradicted =
      !unwelcome && !(yield* settleHarvest(pass, planner, queries.failed.size + failedQueries().length === 0));
    return { failedQueries: failedQueries(), contradicted };
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
    return { failedQueries: failedQueries(), stopped: error.reason };
  }
}
