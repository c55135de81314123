import { type Stopped, UsageError } from '../errors.js';
import { type RefreshOptions, type RefreshSettings, refreshOptions } from '../input/crawl-options.js';
import { LISTED, type RefreshAccount } from '../output/crawl-report.js';
import { type SourceReport, worstEnding } from '../output/report.js';
import { RevisitPlanner } from '../refresh/planner.js';
import { POLICIES, type Policy } from '../refresh/policies.js';
import { namedAddresses } from '../store/crawl/sites.js';
import { allSources } from '../store/harvests.js';
import { withStore } from '../store/open.js';
import type { StoredSlice } from '../store/slices.js';
import { applyRetention } from './crawl/pass.js';
import { type CrawlReport, writeCrawlOutputs } from './crawl.js';
import { checkCall, type RunControls } from './events.js';
import { type PageRevisit, readCandidates, type SliceRevisit } from './refresh/candidates.js';
import { judgeImpacts, readSearches } from './refresh/impacts.js';
import { PageLane } from './refresh/page-lane.js';
import { drain, type Run, withRun } from './run.js';

/** Requests that it takes to open a form, before its first slice. */
const OPENING_COST = 4;

export interface RefreshReport extends CrawlReport {
  readonly refresh: RefreshAccount;
}

/**
 * Revisits a store's pages and form slices, those most worth it first, until `maxRequests` or `maxTimeMs` is spent or
 * each has been visited once. Then it rewrites the output folder.
 */
export async function refresh(options: RefreshOptions & RunControls): Promise<RefreshReport> {
  const [settings, controls] = checkCall(refreshOptions, options);
  // What the user once named as a start may again be on a private network, and gets the user's headers.
  const urls = await withStore(settings, ({ db }) => namedAddresses(db));
  if (Object.keys(settings.headers).length > 0 && new Set(urls.map((url) => new URL(url).host)).size > 1) {
    throw new UsageError(
      'This store has several sites, and --header would go to all of them. Use --storage-state, or a store for each site.',
    );
  }
  return withRun({ ...settings, urls }, controls, (run) => refreshOn(run, settings));
}

async function refreshOn(run: Run, settings: RefreshSettings): Promise<RefreshReport> {
  const { pages, slices } = await weighedCandidates(run, settings);
  const policy = POLICIES[settings.policy];
  const budget = settings.maxRequests ?? Infinity;
  const chosen = chooseSlices([...pages, ...slices], policy, budget);
  const lane = new PageLane(run, pages, policy);
  run.frontier.add(lane);

  // The pages leave the slices their share, and then get whatever is left.
  lane.allowance = budget - chosen.cost;
  const forms = await askSlices(run, chosen.slices);
  lane.allowance = Infinity;
  const endings = [
    forms.stopped === 'finished' ? await drain(run) : forms.stopped,
    ...forms.reports.map(({ stopped }) => stopped),
  ];
  if (chosen.slices.length < slices.length) endings.push('limit');
  if (lane.slots.isBlocked) endings.push('blocked');

  await applyRetention(run.store, settings.retainMs);
  const account: RefreshAccount = {
    policy: settings.policy,
    failures: lane.failed.length,
    failed: lane.failed.slice(0, LISTED),
    slices: chosen.slices.length,
    sources: forms.reports,
  };
  return writeCrawlOutputs(run, {
    stopped: worstEnding(endings),
    pageChanges: lane.visitor.keeper.counts,
    refresh: account,
  });
}

async function weighedCandidates({ store: { db }, notice }: Run, { policy, queries }: RefreshSettings) {
  const searches = policy === 'impact' || policy === 'blend' ? await readSearches(db, queries) : undefined;
  const candidates = await readCandidates(db);
  if (searches?.size) await judgeImpacts(db, searches, [...candidates.pages, ...candidates.slices]);
  else if (policy === 'impact') {
    notice('There are no searches to judge impact by, so history decides. Give --queries, or use `search` first.');
  }
  return candidates;
}

/** The slices that earn a place in the budget beside the pages, the best first. They cannot be chosen one by one. */
function chooseSlices(candidates: readonly (PageRevisit | SliceRevisit)[], policy: Policy, budget: number) {
  const slices: StoredSlice[] = [];
  const opened = new Set<number>();
  let [spent, cost] = [0, 0];
  const planner = new RevisitPlanner(candidates.some((one) => 'slice' in one) ? candidates : [], policy);
  for (let next = planner.next(); next && spent < budget; next = planner.next()) {
    const slice = 'slice' in next ? next.slice : undefined;
    const requests = slice ? Math.max(1, slice.pages) + (opened.has(slice.sourceId) ? 0 : OPENING_COST) : 1;
    if (spent + requests > budget) continue;
    spent += requests;
    if (!slice) continue;
    cost += requests;
    opened.add(slice.sourceId);
    slices.push(slice);
  }
  return { slices, cost };
}

/** Drains the whole frontier, if there are slices. */
async function askSlices(
  run: Run,
  slices: readonly StoredSlice[],
): Promise<{ stopped: Stopped; reports: SourceReport[] }> {
  if (slices.length === 0) return { stopped: 'finished', reports: [] };
  const { Forms } = await import('./harvest/forms.js');
  const forms = await Forms.open(run);
  for (const source of await allSources(run.store.db)) {
    const queries = slices.filter(({ sourceId }) => sourceId === source.id).map(({ query }) => query);
    if (queries.length > 0) forms.refresh(source, queries);
  }
  return forms.drain();
}
