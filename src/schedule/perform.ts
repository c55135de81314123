import { sum } from '../collections.js';
import { openFrontier } from '../engine/crawl/pass.js';
import type { RunControls } from '../engine/events.js';
import { changes as changesSince } from '../engine/read.js';
import { RunStopped } from '../errors.js';
import type { CrawlSettings } from '../input/crawl-options.js';
import type { AnyReport } from '../output/crawl-report.js';
import { troubleOf } from '../output/fleet-summary.js';
import { siteOf } from '../page/canonical.js';
import type { Change } from '../store/changes.js';
import { withStore } from '../store/open.js';
import { pageChangesBySite } from '../store/schedules.js';
import type { Database } from '../store/store.js';
import { type ScheduledJob, orderOf, runCommandNamed } from './command.js';
import type { JobRequest } from './job.js';
import { placeOrder } from './queue/fleet.js';
import type { Order } from './queue/order.js';
import { type JobResult, NO_CHANGES } from './result.js';

const SAMPLED_CHANGES = 20;
const LISTED_ERRORS = 10;

/** Runs a scheduled command, and sums up what it found. It rejects with `RunStopped` if it is interrupted. */
export async function perform({ job, since }: JobRequest, controls: RunControls): Promise<JobResult> {
  const { report, errors } = job.queue
    ? await runQueued(orderOf(job), controls)
    : { report: await runCommandNamed(job.command).run({ ...job.options, ...controls }), errors: [] };
  if (controls.signal?.aborted && report.stopped === 'interrupted') throw new RunStopped('interrupted');
  const { refresh, crawl, unmet = [] } = report;
  return withStore(job.options, async ({ db }) => {
    const { hasForm, hasPage } = await scopeOf(db, job);
    const sources = report.sources.filter(({ url }) => hasForm(url));
    const troubles = new Set([
      ...unmet,
      ...errors,
      ...(refresh?.sources ?? sources).flatMap((source) => troubleOf(source) ?? []),
      ...((refresh ?? crawl)?.failed ?? []).filter(({ url }) => hasPage(siteAt(url))).map(({ reason }) => reason),
    ]);
    const ending = report.stopped === 'limit' ? 'limit' : 'finished';
    return {
      outcome: unmet.length > 0 ? 'unmet' : troubles.size > 0 ? 'partial' : ending,
      records: sum(sources, ({ records }) => records),
      requests: report.requests,
      pageChanges: await pageChanges(db, since, hasPage),
      ...(await recordChanges(job, since, new Set(sources.map(({ source }) => source)))),
      errors: [...troubles].slice(0, LISTED_ERRORS),
      warnings: sources.flatMap(({ warnings = [] }) => warnings).slice(0, LISTED_ERRORS),
    };
  });
}

/** If an interrupted runner left the order under way, it is joined and not queued again. */
async function runQueued(order: Order, controls: RunControls): Promise<{ report: AnyReport; errors: string[] }> {
  const { report, status } = await (await placeOrder(order)).wait(controls);
  const cancelled = status.stopped === 'interrupted' ? [`Order ${status.id} was cancelled.`] : [];
  return { report, errors: [...cancelled, ...status.errors.map(({ error }) => error)] };
}

const siteAt = (url: string): string => siteOf(new URL(url));

/** What belongs to a job, since other commands may share its store. */
interface Scope {
  readonly hasForm: (url: string) => boolean;
  readonly hasPage: (site: string) => boolean;
}

async function scopeOf(db: Database, { command, options }: ScheduledJob): Promise<Scope> {
  if (!options.urls) return { hasForm: () => true, hasPage: () => true };
  const urls = new Set(options.urls);
  if (command !== 'crawl') return { hasForm: (url) => urls.has(url), hasPage: () => false };
  const { scope } = await openFrontier(db, options as CrawlSettings);
  return { hasForm: (url) => scope.touches(siteAt(url)), hasPage: (site) => scope.touches(site) };
}

/** By time, not by harvest: one that takes several runs must not report a change twice. */
async function recordChanges({ options: { out, store } }: ScheduledJob, since: string, sources: ReadonlySet<string>) {
  const changes = { ...NO_CHANGES };
  const sample: Change[] = [];
  for await (const change of changesSince({ out, store, since: new Date(since) })) {
    if (!sources.has(change.source)) continue;
    changes[change.change]++;
    if (sample.length < SAMPLED_CHANGES) sample.push(change);
  }
  return { changes, sample };
}

async function pageChanges(db: Database, since: string, hasPage: Scope['hasPage']) {
  // A site's first crawl has nothing to be compared with.
  const sites = (await pageChangesBySite(db, since)).filter(({ site, earlier }) => hasPage(site) && earlier > 0);
  const total = (change: Change['change']): number => sum(sites, (site) => site[change]);
  return { added: total('added'), changed: total('changed'), removed: total('removed') };
}
