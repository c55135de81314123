import { RunStopped } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import { type SourceReport, UNKNOWN } from '../../output/report.js';
import { type SourceRow, startHarvest } from '../../store/harvests.js';
import type { Run } from '../run.js';
import type { Job } from '../stages.js';
import { finishPass, passReport } from './conclude.js';
import type { FormOrder } from './harvest-job.js';
import { withConditionalRequests } from './conditional.js';
import { Pass } from './pass.js';
import { askerOf, QueryLane } from './queries.js';
import { visitRecords } from './visits.js';
import { settleRefresh } from './removals.js';
import { openSource, withoutSecrets } from './source.js';
import type { Templates } from './templates.js';

/** Asks some of a source's slices again, in the order given. It is never resumed: the next refresh chooses anew. */
export async function* refreshJob(
  run: Run,
  templates: Templates,
  { url, options, traffic }: FormOrder,
  stored: SourceRow,
  slices: readonly Query[],
): Job<SourceReport> {
  const { site: known, written, harvested } = await templates.knownFor(stored.name, options, false);
  const conditional = await withConditionalRequests(run, traffic, url);
  const opened = await openSource(run, conditional, url, options, { known, written: written.site, harvested });
  try {
    const site = await opened.learn(() => slices);
    const content = { setup: '{}', site: JSON.stringify(withoutSecrets(site.recipe, run.options)) };
    const row = await run.store.write((tx) => startHarvest(tx, { source_id: stored.id, kind: 'refresh', ...content }));
    const pass = new Pass(run, { name: stored.name, url, options, site, traffic }, row);
    const queries = await QueryLane.open(pass, askerOf(slices));
    let stopped: RunStopped['reason'] | undefined;
    try {
      yield queries;
      yield visitRecords(pass);
      if (!pass.halted) yield* settleRefresh(pass, slices);
    } catch (error) {
      if (!(error instanceof RunStopped)) throw error;
      stopped = error.reason;
    }
    await pass.commit((tx) => finishPass(tx, pass));
    return { ...(await passReport(pass, { failedQueries: [...queries.failed.values()], stopped })), coverage: UNKNOWN };
  } finally {
    await opened.close();
  }
}
