import { PageSkipped, RequestFailed, type Stopped } from '../../errors.js';
import { LinkQueue } from '../../frontier/link-queue.js';
import { isTier } from '../../frontier/states.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import type { PageChanges } from '../../output/crawl-report.js';
import { type SourceReport, worstEnding } from '../../output/report.js';
import { siteOf, webUrl } from '../../page/canonical.js';
import { openSite } from '../../store/crawl/sites.js';
import { type UrlRow, writeOnSites } from '../../store/crawl/urls.js';
import type { Database } from '../../store/store.js';
import type { Reply } from '../../web/traffic.js';
import { drain, type Run } from '../run.js';
import type { Visit } from './fetcher.js';
import { LinkLane } from './link-lane.js';
import { MetForms } from './met-forms.js';
import { openFrontier } from './pass.js';
import type { Recorded } from './recorder.js';
import type { Offer, StoredFrontier } from './stored-frontier.js';
import { Visitor } from './visitor.js';

export interface ShareResult {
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
  const queue = new LinkQueue(settings);
  const frontier = await openFrontier(run.store.db, settings, { queue, site });
  return new Session(run, settings, frontier, queue, { site, onOtherSite }).crawl();
}

class Session {
  private readonly visitor: Visitor;
  private readonly lane: LinkLane;
  private metForms?: MetForms;
  private readonly openOrigins = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly settings: CrawlSettings,
    private readonly frontier: StoredFrontier,
    private readonly queue: LinkQueue,
    private readonly share: { readonly site?: string; readonly onOtherSite?: (site: string) => void },
  ) {
    this.visitor = new Visitor(run, frontier, (tx, recorded, visit) => this.onRecorded(tx, recorded, visit));
    const onVisit = (page?: UrlRow): Promise<void> => this.afterVisit(page);
    this.lane = new LinkLane(run, settings, { queue, frontier, visitor: this.visitor, onVisit }, share.site);
  }

  async crawl(): Promise<ShareResult> {
    await this.frontier.load(this.run.store.db, (gists) => this.visitor.keeper.recent.recall(gists));
    this.run.frontier.add(this.lane);
    const { stopped, reports } = this.settings.forms
      ? await this.drainWithForms()
      : { stopped: await drain(this.run), reports: [] };
    const endings: Stopped[] = [stopped];
    if (this.lane.reachedLimit) endings.push('limit');
    if (this.lane.slots.isBlocked) endings.push('blocked');
    return {
      stopped: worstEnding(endings),
      reports,
      pages: this.lane.pages,
      changes: this.visitor.keeper.counts,
    };
  }

  private async drainWithForms(): Promise<Pick<ShareResult, 'stopped' | 'reports'>> {
    const { Forms } = await import('../harvest/forms.js');
    const forms = await Forms.open(this.run, this.settings);
    this.metForms = new MetForms(this.run.store, this.settings, forms, (reply) => this.adopt(reply));
    await this.metForms.resume((site) => this.frontier.owns(site));
    const { stopped, reports } = await forms.drain();
    return { stopped, reports: await this.metForms.conclude(reports, stopped !== 'finished') };
  }

  private async onRecorded(tx: Database, { row, links }: Recorded, visit: Visit): Promise<void> {
    if (links) this.queue.fetched(row.id, links);
    if (visit.kind === 'page' && links) await this.metForms?.meet(tx, row.site, visit.view.page);
  }

  private async afterVisit(page?: UrlRow): Promise<void> {
    if (page) await this.greet(page);
    if (this.frontier.otherSites.size === 0) return;
    const sites = [...this.frontier.otherSites];
    this.frontier.otherSites.clear();
    // Some may come from a transaction that is still open.
    await this.run.store.write(() => Promise.resolve());
    for (const site of sites) this.share.onOtherSite?.(site);
  }

  /** With the first page of a site come its sitemaps: those that robots.txt lists, or else the usual one. */
  private async greet({ url, site }: UrlRow): Promise<void> {
    const { origin } = new URL(url);
    if (this.openOrigins.has(origin)) return;
    this.openOrigins.add(origin);
    const listed = await this.run.traffic.sitemaps(url).catch((error: unknown) => {
      if (error instanceof RequestFailed || error instanceof PageSkipped) return [];
      throw error;
    });
    const sitemaps = (listed.length > 0 ? listed : ['/sitemap.xml']).flatMap((href) => webUrl(href, origin) ?? []);
    await this.offer(
      sitemaps.map((sitemap) => ({ url: sitemap, tier: 'waiting', depth: 1, kind: 'sitemap' })),
      site,
    );
  }

  /** A record's own page, which its harvest fetched, joins the crawl without a second request. */
  private async adopt(reply: Reply): Promise<void> {
    const url = webUrl(reply.url);
    if (!url || !this.frontier.owns(siteOf(url))) return;
    const [row] = await this.offer([{ url, tier: 'waiting', depth: 1 }], siteOf(url));
    if (row && isTier(row.state)) await this.lane.adopt(row, reply);
  }

  private offer(offers: readonly Offer[], site: string): Promise<UrlRow[]> {
    return writeOnSites(this.run.store, [site, ...offers.map(({ url }) => siteOf(url))], async (tx) => {
      await openSite(tx, site);
      return this.frontier.offer(tx, offers);
    });
  }
}
