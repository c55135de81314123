import { PageSkipped, RequestFailed } from '../../errors.js';
import { isTier } from '../../frontier/states.js';
import type { Lane, WorkItem } from '../../frontier/work.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import { siteOf, webUrl } from '../../page/canonical.js';
import type { Page } from '../../page/page.js';
import { openSite } from '../../store/crawl/sites.js';
import {
  orphans,
  QUEUED,
  readUrls,
  type UrlChange,
  type UrlRow,
  urlById,
  writeOnSites,
} from '../../store/crawl/urls.js';
import type { Database } from '../../store/store.js';
import type { Reply } from '../../web/traffic.js';
import type { Run } from '../run.js';
import type { Recorded } from './recorder.js';
import { SiteSlots } from './site-slots.js';
import type { Offer, Share, StoredFrontier } from './stored-frontier.js';
import { Visitor } from './visitor.js';

/** A crawl's links, as work for the frontier. */
export class LinkLane implements Lane {
  readonly visitor: Visitor;
  readonly slots: SiteSlots;
  /** Read in this run. */
  pages = 0;
  /** Is shown each page, in the transaction that records it. */
  onPage?: (tx: Database, site: string, page: Page) => Promise<void>;
  private readonly running = new Set<number>();
  private readonly originsWithSitemaps = new Set<string>();
  /** Whether something was visited since the store was last searched for more work. */
  private mayHaveMore = true;

  constructor(
    private readonly run: Run,
    private readonly settings: CrawlSettings,
    readonly frontier: StoredFrontier,
    private readonly share: Share & { readonly onOtherSite?: (site: string) => void },
  ) {
    this.visitor = new Visitor(run, frontier, async (tx, { row, links }, visit) => {
      if (links) share.queue.fetched(row.id, links);
      if (links && visit.kind === 'page') await this.onPage?.(tx, row.site, visit.view.page);
    });
    this.slots = new SiteSlots(run, this.visitor, (site, paused) => share.queue.pause(site, paused));
  }

  async next(): Promise<WorkItem | undefined> {
    while (this.hasRoom) {
      this.run.signal.throwIfAborted();
      const id = this.share.queue.take();
      if (id === undefined) {
        if (this.running.size > 0 || !this.mayHaveMore) break;
        this.mayHaveMore = false;
        await this.refill();
        continue;
      }
      const row = this.running.has(id) ? undefined : await urlById(this.run.store.db, id);
      if (row && (await this.admits(row))) return this.taskFor(row);
    }
    return undefined;
  }

  /** A record's own page, which its harvest fetched, joins the crawl without a second request. */
  async adopt(reply: Reply): Promise<void> {
    const url = webUrl(reply.url);
    if (!url || !this.frontier.owns(siteOf(url))) return;
    const [row] = await this.offer([{ url, tier: 'waiting', depth: 1 }], siteOf(url));
    if (!row || !isTier(row.state) || this.running.has(row.id) || !this.hasRoom) return;
    this.running.add(row.id);
    await this.finish(row, await this.visitor.adopt(row, reply));
  }

  private get hasRoom(): boolean {
    return this.pages + this.running.size < (this.settings.maxPages ?? Infinity);
  }

  private taskFor(row: UrlRow): WorkItem {
    this.running.add(row.id);
    const visit = this.slots.occupy(row.site, () => this.visitor.visit(row));
    return { run: async () => this.finish(row, await visit()) };
  }

  private async finish(taken: UrlRow, { row, links }: Recorded): Promise<void> {
    const isPage = links !== undefined && row.reason !== 'redirect';
    if (isPage) await this.queueSitemaps(row);
    await this.tellOfOtherSites();
    this.running.delete(taken.id);
    this.mayHaveMore = true;
    this.pages += Number(isPage);
    const { emit, traffic } = this.run;
    emit({ type: 'crawl', pages: this.pages, waiting: this.share.queue.size, requests: traffic.requests });
  }

  /** With the first page of a site come its sitemaps: those that robots.txt lists, or else the usual one. */
  private async queueSitemaps({ url, site }: UrlRow): Promise<void> {
    const { origin } = new URL(url);
    if (this.originsWithSitemaps.has(origin)) return;
    this.originsWithSitemaps.add(origin);
    const listed = await this.run.traffic.sitemaps(url).catch((error: unknown) => {
      if (error instanceof RequestFailed || error instanceof PageSkipped) return [];
      throw error;
    });
    const sitemaps = (listed.length > 0 ? listed : ['/sitemap.xml']).flatMap((href) => webUrl(href, origin) ?? []);
    const offers = sitemaps.map((sitemap): Offer => ({ url: sitemap, tier: 'waiting', depth: 1, kind: 'sitemap' }));
    await this.offer(offers, site);
  }

  private async tellOfOtherSites(): Promise<void> {
    const sites = [...this.frontier.otherSites];
    if (sites.length === 0) return;
    this.frontier.otherSites.clear();
    // Some may come from a transaction that is still open.
    await this.run.store.write(() => Promise.resolve());
    for (const site of sites) this.share.onOtherSite?.(site);
  }

  /** What was learned since an address was queued may speak against it. */
  private async admits(row: UrlRow): Promise<boolean> {
    const { frontier } = this;
    if (!isTier(row.state) || (row.state === 'demoted' && !this.settings.full)) return false;
    const url = new URL(row.url);
    const reason = frontier.scope.objection(url, row.depth, row.kind);
    if (reason) return this.setAside(row, { state: 'skipped', reason });
    const { parameters, traps } = await frontier.book.of(this.run.store.db, row.site);
    if (url.search && parameters.keyOf(url) !== row.key) {
      const rekeyed = await writeOnSites(this.run.store, [row.site], (tx) => frontier.rekeyOne(tx, row));
      if (!isTier(rekeyed.state)) return false;
    }
    const isExempt = row.state === 'demoted' || row.depth === 0 || row.kind === 'sitemap';
    const objection = isExempt ? undefined : traps.objection(url, row.state);
    if (!objection || traps.takesSample(objection)) return true;
    return this.setAside(row, { state: 'demoted', reason: objection.trap, note: objection.pattern });
  }

  private async setAside(row: UrlRow, change: UrlChange): Promise<false> {
    await this.update(row, change);
    return false;
  }

  private update(row: UrlRow, change: UrlChange): Promise<UrlRow> {
    return writeOnSites(this.run.store, [row.site], (tx) => this.frontier.update(tx, row, change));
  }

  private offer(offers: readonly Offer[], site: string): Promise<UrlRow[]> {
    return writeOnSites(this.run.store, [site, ...offers.map(({ url }) => siteOf(url))], async (tx) => {
      await openSite(tx, site);
      return this.frontier.offer(tx, offers);
    });
  }

  /** Finds the links that other workers queued, those whose trap proved none, and pages that gave way to one that is gone. */
  private async refill(): Promise<void> {
    const { frontier } = this;
    const { db } = this.run.store;
    for await (const rows of readUrls(db, { ...QUEUED, site: this.share.site })) {
      for (const row of rows.filter(({ site }) => frontier.owns(site))) {
        if (row.state !== 'demoted' || this.settings.full) frontier.track(row);
        else if (row.reason !== 'redirect-chain') {
          const { traps } = await frontier.book.of(db, row.site);
          const tier = row.reason === 'copies' ? 'waiting' : 'doubtful';
          if (!traps.objection(new URL(row.url), tier))
            await this.update(row, { state: tier, reason: null, note: null });
        }
      }
    }
    for (const row of await orphans(db, this.share.site)) {
      if (!frontier.owns(row.site)) continue;
      const kind = row.reason === 'alias' ? 'canonical' : row.kind;
      await this.update(row, { state: 'waiting', reason: null, kind });
    }
  }
}
