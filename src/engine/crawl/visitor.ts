import type { SiteLessons } from '../../frontier/site-lessons.js';
import { siteOf } from '../../page/canonical.js';
import { isUnsafeLink } from '../../forms/safety.js';
import { pageById } from '../../store/crawl/pages.js';
import { type UrlRow, writeOnSites } from '../../store/crawl/urls.js';
import type { Database } from '../../store/store.js';
import type { Reply } from '../../web/traffic.js';
import type { Run } from '../run.js';
import { ignoreStop } from '../web.js';
import { type PageRequest, Fetcher, type Validators, type Visit } from './fetcher.js';
import { PageKeeper } from './keeper.js';
import { type Recorded, Recorder, sitesOf } from './recorder.js';
import type { StoredFrontier } from './stored-frontier.js';

/** More to write in the transaction that records a visit. */
type OnRecorded = (tx: Database, recorded: Recorded, visit: Visit) => Promise<void>;

/** Visits stored addresses, for a crawl or a refresh. Each visit is committed whole, with all that follows from it. */
export class Visitor {
  readonly keeper: PageKeeper;
  private readonly fetcher: Fetcher;
  private readonly recorder: Recorder;

  constructor(
    private readonly run: Run,
    private readonly frontier: StoredFrontier,
    private readonly onRecorded?: OnRecorded,
  ) {
    this.keeper = new PageKeeper(run.store);
    this.fetcher = new Fetcher(run);
    this.recorder = new Recorder(frontier, this.keeper);
  }

  async visit(row: UrlRow, validators?: Validators): Promise<Recorded> {
    this.frontier.watch(row);
    const wanted = await this.requestFor(row);
    const visit = await this.fetcher.visit({ ...wanted, validators });
    // An advert must not pass for a change, so a page that seems changed is looked at twice before it is recorded.
    // It is recorded even if the run has no request left for the second look.
    if (await this.seemsChanged(row, visit, wanted.lessons)) await this.probe(row, visit).catch(ignoreStop);
    const recorded = await this.commit(row, visit);
    const novelty = recorded.assessment?.novelty;
    if (novelty && recorded.row.site === row.site && wanted.lessons.volatility.wantsProbe(visit.url, novelty)) {
      await this.probe(recorded.row, visit, novelty.like?.id);
    }
    return recorded;
  }

  /** Takes in a page that was fetched for another purpose. */
  async adopt(row: UrlRow, reply: Reply): Promise<Recorded> {
    return this.commit(row, await this.fetcher.adopt(reply, await this.requestFor(row)));
  }

  /** Asks for a page that was had before, without recording it. Undefined if the site still serves it. */
  async troubleWith(row: UrlRow): Promise<'blocked' | 'down' | undefined> {
    const visit = await this.fetcher.visit({ ...(await this.requestFor(row)), isStart: true });
    if (visit.kind !== 'nothing' || visit.state !== 'failed') return undefined;
    return visit.reason === 'blocked' ? 'blocked' : 'down';
  }

  private async requestFor(row: UrlRow): Promise<PageRequest> {
    const { db } = this.run.store;
    const url = new URL(row.url);
    const follows = async (target: URL): Promise<boolean> => {
      if (row.depth === 0) return true;
      if (siteOf(target) !== row.site || this.frontier.scope.objection(target, row.depth, row.kind)) return false;
      if (isUnsafeLink(target.href, '')) return false;
      const known = await this.frontier.find(db, target);
      return known?.id === row.id || known?.state !== 'fetched' || known.reason === 'redirect';
    };
    const lessons = await this.frontier.book.of(db, row.site);
    return { url, kind: row.kind, isStart: row.depth === 0, patient: row.state === 'demoted', follows, lessons };
  }

  private commit(row: UrlRow, visit: Visit): Promise<Recorded> {
    return writeOnSites(this.run.store, sitesOf(row, visit), async (tx) => {
      const recorded = await this.recorder.record(tx, row, visit);
      await this.onRecorded?.(tx, recorded, visit);
      return recorded;
    });
  }

  private async seemsChanged(row: UrlRow, visit: Visit, { volatility }: SiteLessons): Promise<boolean> {
    if (visit.kind !== 'page' || visit.url.href !== row.url || volatility.isProbed(visit.url)) return false;
    // Servers give a date or a strong tag to what stays the same from view to view.
    if (visit.validators.last_modified ?? visit.validators.etag?.startsWith('"')) return false;
    const before = await pageById(this.run.store.db, row.id);
    return before !== undefined && volatility.differ(visit.url, before.prints, visit.view.prints);
  }

  /** Fetches a page again, to learn which of its parts differ from view to view. */
  private async probe(row: UrlRow, first: Visit, likeId?: number): Promise<void> {
    const wanted = await this.requestFor(row);
    const second = await this.fetcher.visit(wanted);
    if (first.kind !== 'page') return;
    const prints = second.kind === 'page' ? second.view.prints : first.view.prints;
    await writeOnSites(this.run.store, [row.site], async (tx) => {
      if (wanted.lessons.volatility.learn(wanted.url, first.view.prints, prints)) {
        const copies = await this.keeper.recompare(tx, row, wanted.lessons, likeId);
        for (const [url, original] of copies) {
          wanted.lessons.parameters.retract(url, original);
          await this.recorder.noteCopy(tx, url, original);
        }
      }
      await this.frontier.book.save(tx, row.site);
    });
  }
}
