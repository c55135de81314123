import type { LinkQueue } from '../../frontier/link-queue.js';
import { isTier } from '../../frontier/states.js';
import type { Lane, Task } from '../../frontier/work.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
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
import type { StoredFrontier } from './stored-frontier.js';
import type { Visitor } from './visitor.js';

export interface LaneParts {
  readonly queue: LinkQueue;
  readonly frontier: StoredFrontier;
  readonly visitor: Visitor;
  /** Called after each visit, with the page if it read one. */
  readonly onVisit: (page?: UrlRow) => Promise<void>;
}

/** A crawl's links, as work for the frontier. */
export class LinkLane implements Lane {
  readonly slots: SiteSlots;
  /** Read in this run. */
  pages = 0;
  private readonly running = new Set<number>();
  /** Whether something was visited since the store was last searched for more work. */
  private mayHaveMore = true;

  constructor(
    private readonly run: Run,
    private readonly settings: CrawlSettings,
    private readonly parts: LaneParts,
    /** The one site whose share of the stored frontier it takes. */
    private readonly site?: string,
  ) {
    const pause = (name: string, paused: boolean): void => parts.queue.pause(name, paused);
    this.slots = new SiteSlots(run, parts.visitor, pause);
  }

  get reachedLimit(): boolean {
    return this.pages >= (this.settings.maxPages ?? Infinity);
  }

  async next(): Promise<Task | undefined> {
    while (this.hasRoom) {
      this.run.signal.throwIfAborted();
      const id = this.parts.queue.take();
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

  /** Takes in a queued page that something else has fetched. */
  async adopt(row: UrlRow, reply: Reply): Promise<void> {
    if (this.running.has(row.id) || !this.hasRoom) return;
    this.running.add(row.id);
    await this.finish(row, await this.parts.visitor.adopt(row, reply));
  }

  private get hasRoom(): boolean {
    return this.pages + this.running.size < (this.settings.maxPages ?? Infinity);
  }

  private taskFor(row: UrlRow): Task {
    this.running.add(row.id);
    const visit = this.slots.occupy(row.site, () => this.parts.visitor.visit(row));
    return { run: async () => this.finish(row, await visit()) };
  }

  private async finish(taken: UrlRow, { row, links }: Recorded): Promise<void> {
    const { queue, onVisit } = this.parts;
    const isPage = links !== undefined && row.reason !== 'redirect';
    await onVisit(isPage ? row : undefined);
    this.running.delete(taken.id);
    this.mayHaveMore = true;
    this.pages += Number(isPage);
    this.run.emit({ type: 'crawl', pages: this.pages, waiting: queue.size, requests: this.run.traffic.requests });
  }

  /** What was learned since an address was queued may speak against it. */
  private async admits(row: UrlRow): Promise<boolean> {
    const { frontier } = this.parts;
    if (!isTier(row.state) || (row.state === 'demoted' && !this.settings.full)) return false;
    const url = new URL(row.url);
    const reason = frontier.scope.objection(url, row.depth, row.kind);
    if (reason) return this.setAside(row, { state: 'skipped', reason });
    const { parameters, traps } = await frontier.book.of(this.run.store.db, row.site);
    if (url.search && parameters.keyOf(url) !== row.key) {
      const rekeyed = await this.write(row, (tx) => frontier.rekeyOne(tx, row));
      if (!isTier(rekeyed.state)) return false;
    }
    const isExempt = row.state === 'demoted' || row.depth === 0 || row.kind === 'sitemap';
    const objection = isExempt ? undefined : traps.objection(url, row.state);
    if (!objection || traps.takesSample(objection)) return true;
    return this.setAside(row, { state: 'demoted', reason: objection.trap, note: objection.pattern });
  }

  private async setAside(row: UrlRow, change: UrlChange): Promise<false> {
    await this.write(row, (tx) => this.parts.frontier.update(tx, row, change));
    return false;
  }

  private write<T>({ site }: UrlRow, work: (tx: Database) => Promise<T>): Promise<T> {
    return writeOnSites(this.run.store, [site], work);
  }

  /** Finds the links that other workers queued, those whose trap proved none, and pages that gave way in vain. */
  private async refill(): Promise<void> {
    const { frontier } = this.parts;
    const { db } = this.run.store;
    const requeue = (row: UrlRow, state: 'waiting' | 'doubtful'): Promise<UrlRow> =>
      this.write(row, (tx) => frontier.update(tx, row, { state, reason: null, note: null }));
    for await (const rows of readUrls(db, { ...QUEUED, site: this.site })) {
      for (const row of rows.filter(({ site }) => frontier.owns(site))) {
        if (row.state !== 'demoted' || this.settings.full) frontier.track(row);
        else if (row.reason !== 'redirect-chain') {
          const { traps } = await frontier.book.of(db, row.site);
          const tier = row.reason === 'copies' ? 'waiting' : 'doubtful';
          if (!traps.objection(new URL(row.url), tier)) await requeue(row, tier);
        }
      }
    }
    for (const row of await orphans(db, this.site)) {
      if (!frontier.owns(row.site)) continue;
      const kind = row.reason === 'alias' ? 'canonical' : row.kind;
      await this.write(row, (tx) => frontier.update(tx, row, { state: 'waiting', reason: null, kind }));
    }
  }
}
