import { crawlShare } from '../../engine/crawl/session.js';
import { Forms } from '../../engine/harvest/forms.js';
import { sourceName } from '../../engine/harvest/source.js';
import type { Run } from '../../engine/run.js';
import { formOptionsOf, type FormOptions, type HarvestSettings } from '../../input/options.js';
import { type SourceReport, worstEnding } from '../../output/report.js';
import type { Stopped } from '../../errors.js';
import type { ShareRow } from '../../store/fleet/orders.js';
import { lastHarvest, sourcesAt } from '../../store/harvests.js';
import { fromJson } from '../../store/json.js';
import type { Database } from '../../store/store.js';
import type { Order } from './order.js';

export interface ShareWork {
  readonly stopped: Stopped;
  readonly reports: readonly SourceReport[];
}

/** Does one site's part of an order, or goes on with it. `onOtherSite` hears of links that were queued for others. */
export async function workOnShare(
  run: Run,
  order: Order,
  share: ShareRow,
  onOtherSite: (site: string) => void,
): Promise<ShareWork> {
  const { stopped, reports } = await (order.command === 'crawl'
    ? crawlShare(run, order.options, share.site, onOtherSite)
    : harvestShare(run, order.options, share.started_at ?? ''));
  return { stopped: worstEnding([stopped, ...reports.map((report) => report.stopped)]), reports };
}

async function harvestShare(run: Run, settings: HarvestSettings, since: string): Promise<ShareWork> {
  const forms = await Forms.open(run, settings);
  const options = formOptionsOf(settings);
  const earlier: SourceReport[] = [];
  for (const url of settings.urls) {
    // Asked again, a form that an earlier turn finished would begin its next harvest.
    const report = await finishedSince(run.store.db, url, options, since);
    if (report) earlier.push(report);
    else forms.harvest(url, options);
  }
  const { stopped, reports } = await forms.drain();
  return { stopped, reports: [...earlier, ...reports] };
}

async function finishedSince(db: Database, url: string, options: FormOptions, since: string) {
  const name = sourceName(url, options);
  const source = (await sourcesAt(db, url)).find((row) => sourceName(url, fromJson(row.options)) === name);
  const harvest = source && (await lastHarvest(db, source.id));
  const ended = harvest?.finished_at ?? harvest?.failed_at;
  return harvest?.report && ended && ended >= since ? fromJson<SourceReport>(harvest.report) : undefined;
}
