import { type CrawlReport, crawl } from '../engine/crawl.js';
import { openFrontier } from '../engine/crawl/pass.js';
import type { RunControls } from '../engine/events.js';
import { harvest } from '../engine/harvest.js';
import { refresh } from '../engine/refresh.js';
import { RunStopped } from '../errors.js';
import type { Failure, Report, SourceReport } from '../output/report.js';
import { troubleOf } from '../output/fleet-summary.js';
import { siteOf } from '../page/canonical.js';
import { type Change, readChanges } from '../store/changes.js';
import { withStore } from '../store/open.js';
import { pageChangesBySite } from '../store/schedules.js';
import type { Database } from '../store/store.js';
import type { Errand, Job } from './job.js';
import type { Order } from './queue/order.js';
import { type Findings, NO_CHANGES } from './result.js';

const SAMPLED_CHANGES = 20;
const LISTED_ERRORS = 10;

interface Execution {
  readonly report: Report;
  /** The forms and the pages that may have failed. Those of other commands on the same store are among them. */
  readonly forms: readonly SourceReport[];
  readonly pages?: readonly Failure[];
  readonly errors?: readonly string[];
}

/** Runs a scheduled command, and sums up what it found. It rejects with `RunStopped` if it is interrupted. */
export async function perform({ job, since }: Errand, controls: RunControls): Promise<Findings> {
  const { report, forms, pages = [], errors = [] } = await execute(job, controls);
  if (controls.signal?.aborted && report.stopped === 'interrupted') throw new RunStopped('interrupted');
  return withStore(job.options, async ({ db }) => {
    const { hasSource, hasSite } = await reachOf(db, job);
    const sources = report.sources.filter(hasSource);
    const troubles = new Set([
      ...errors,
      ...forms.filter(hasSource).flatMap((form) => troubleOf(form) ?? []),
      ...pages.filter(({ url }) => hasSite(siteOf(new URL(url)))).map(({ reason }) => reason),
    ]);
    return {
      outcome: troubles.size > 0 ? 'partial' : report.stopped === 'limit' ? 'limit' : 'finished',
      records: sources.reduce((sum, { records }) => sum + records, 0),
      requests: report.requests,
      pageChanges: await pageChanges(db, since, hasSite),
      ...(await recordChanges(db, since, new Set(sources.map(({ source }) => source)))),
      errors: [...troubles].slice(0, LISTED_ERRORS),
    };
  });
}

async function execute(job: Job, controls: RunControls): Promise<Execution> {
  if (job.command === 'refresh') {
    const report = await refresh({ ...job.options, ...controls });
    return { report, forms: report.refresh.sources, pages: report.refresh.failed };
  }
  if (job.queue) return executeQueued(job, controls);
  if (job.command === 'crawl') return executionOf(await crawl({ ...job.options, ...controls }));
  return executionOf(await harvest({ ...job.options, ...controls }));
}

/** If an interrupted runner left the order under way, it is joined and not queued again. */
async function executeQueued(order: Order, controls: RunControls): Promise<Execution> {
  const { submitOrder } = await import('./queue/submit.js');
  const { collectOrder } = await import('./queue/collect.js');
  const { report, status } = await collectOrder((await submitOrder(order)).id, order, controls);
  const cancelled = status.stopped === 'interrupted' ? [`Order ${status.id} was cancelled.`] : [];
  return { ...executionOf(report), errors: [...cancelled, ...status.errors.map(({ error }) => error)] };
}

const executionOf = (report: Report | CrawlReport): Execution => ({
  report,
  forms: report.sources,
  pages: 'crawl' in report ? report.crawl.failed : [],
});

/** What belongs to a job. */
interface Reach {
  readonly hasSource: (source: SourceReport) => boolean;
  /** For pages. */
  readonly hasSite: (site: string) => boolean;
}

async function reachOf(db: Database, job: Job): Promise<Reach> {
  if (job.command === 'refresh') return { hasSource: () => true, hasSite: () => true };
  if (job.command === 'harvest') {
    const urls = new Set(job.options.urls);
    return { hasSource: ({ url }) => urls.has(url), hasSite: () => false };
  }
  const { scope } = await openFrontier(db, job.options);
  return { hasSource: ({ url }) => scope.touches(siteOf(new URL(url))), hasSite: (site) => scope.touches(site) };
}

/** By time, not by harvest: one that takes several runs must not tell of a change twice. */
async function recordChanges(db: Database, since: string, sources: ReadonlySet<string>) {
  const changes = { ...NO_CHANGES };
  const sample: Change[] = [];
  for await (const batch of readChanges(db, since)) {
    for (const change of batch.filter(({ source }) => sources.has(source))) {
      changes[change.change]++;
      if (sample.length < SAMPLED_CHANGES) sample.push(change);
    }
  }
  return { changes, sample };
}

async function pageChanges(db: Database, since: string, hasSite: Reach['hasSite']) {
  const changes = { ...NO_CHANGES };
  for (const { site, added, changed, removed, earlier } of await pageChangesBySite(db, since)) {
    // A site's first crawl has nothing to be compared with.
    if (!hasSite(site) || earlier === 0) continue;
    changes.added += added;
    changes.changed += changed;
    changes.removed += removed;
  }
  return changes;
}
