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
    const sources = (await sourceReports(db)).map(({ source, records, stopped, coverage }) => ({
      source,
      records,
      stopped,
      coverage,
    }));
    const gaps = sources.flatMap(({ records, coverage: { estimate } }) =>
      estimate === null ? [] : Math.max(0, estimate - records),
    );
    const sum = (numbers: readonly number[]): number => Math.round(numbers.reduce((total, value) => total + value, 0));
    const forms = {
      waiting: (await waitingForms(db)).length,
      records: sum(sources.map(({ records }) => records)),
      unseen: gaps.length > 0 ? sum(gaps) : null,
      sources,
    };
    return { ...(await crawlAccount(db)), forms, fleet: await fleetStatus(db) };
  });
}
