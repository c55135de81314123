import { sum } from '../collections.js';
import { checkOptions, type StoreOptions, storeOptions } from '../input/options.js';
import { type CrawlAccount, crawlAccount } from '../output/crawl-report.js';
import { type SourceReport, sourceReports } from '../output/report.js';
import { waitingForms } from '../store/crawl/forms.js';
import { type FleetStatus, fleetStatus } from '../store/fleet/status.js';
import { withStore } from '../store/open.js';

/** The web as a store knows it. */
export interface Status extends CrawlAccount {
  readonly forms: {
    /** Met by a crawl, and not yet harvested to the end. */
    readonly waiting: number;
    readonly records: number;
    /** Records estimated to be still behind the forms. Null if no form has an estimate. */
    readonly unseen: number | null;
    readonly sources: readonly Pick<SourceReport, 'source' | 'records' | 'stopped' | 'coverage'>[];
  };
  /** Only where sites have been queued, or workers run. */
  readonly fleet?: FleetStatus;
}

/** Reads a store, also while a run is writing to it. */
export async function status(options: StoreOptions = {}): Promise<Status> {
  return withStore(checkOptions(storeOptions, options), async ({ db }) => {
    const reports = await sourceReports(db);
    const estimated = reports.filter(({ coverage }) => coverage.estimate !== null);
    const unseen = sum(estimated, ({ records, coverage }) => Math.max(0, (coverage.estimate ?? 0) - records));
    const forms = {
      waiting: (await waitingForms(db)).length,
      records: sum(reports, ({ records }) => records),
      unseen: estimated.length > 0 ? Math.round(unseen) : null,
      sources: reports.map(({ source, records, stopped, coverage }) => ({ source, records, stopped, coverage })),
    };
    return { ...(await crawlAccount(db)), forms, fleet: await fleetStatus(db) };
  });
}
