import type { Stopped } from '../../errors.js';
import { LinkQueue } from '../../frontier/link-queue.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import type { PageChanges } from '../../output/crawl-report.js';
import { type SourceReport, worstEnding } from '../../output/report.js';
import { drain, type Run } from '../run.js';
import { LinkLane } from './link-lane.js';
import { openFrontier } from './pass.js';

interface ShareResult {
  readonly stopped: Stopped;
  /** Of the forms that were harvested on the way. */
  readonly reports: readonly SourceReport[];
  /** Read in this run. */
  readonly pages: number;
  readonly changes: PageChanges;
}

/**
 * Works through the stored frontier after `beginCrawl`: all that is in scope, or only the share of one `site`.
 * `onOtherSite` hears of each other site for which links were queued, once they are committed.
 */
export async function crawlShare(
  run: Run,
  settings: CrawlSettings,
  site?: string,
  onOtherSite?: (site: string) => void,
): Promise<ShareResult> {
  const share = { queue: new LinkQueue(settings), site, onOtherSite };
  const frontier = await openFrontier(run.store.db, settings, share);
  const lane = new LinkLane(run, settings, frontier, share);
  const { keeper } = lane.visitor;
  await frontier.load(run.store.db, (gists) => keeper.recent.recall(gists));
  run.frontier.add(lane);
  const { stopped, reports } = settings.forms
    ? await (await import('./met-forms.js')).drainWithForms(run, settings, lane)
    : { stopped: await drain(run), reports: [] };

  const endings: Stopped[] = [stopped];
  if (lane.pages >= (settings.maxPages ?? Infinity)) endings.push('limit');
  if (lane.slots.isBlocked) endings.push('blocked');
  return { stopped: worstEnding(endings), reports, pages: lane.pages, changes: keeper.counts };
}
