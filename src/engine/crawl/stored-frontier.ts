import { isUnsafeLink } from '../../forms/safety.js';
import type { LinkQueue } from '../../frontier/link-queue.js';
import { Recent } from '../../frontier/recent.js';
import type { Scope } from '../../frontier/scope.js';
import { afterLink, isTier, type Tier, type UrlKind, type UrlStatus } from '../../frontier/states.js';
import { canonicalUrl, siteOf } from '../../page/canonical.js';
import { looksLikeSitemap } from '../../page/sitemap.js';
import {
  insertUrls,
  type NewUrl,
  readNodes,
  readUrls,
  readVisited,
  type UrlChange,
  type UrlRow,
  updateUrls,
  urlsByKey,
  urlsLinkedFrom,
} from '../../store/crawl/urls.js';
import type { Database } from '../../store/store.js';
import { LessonBook } from './lessons.js';

const RECENT_ROWS = 20_000;

/** An address that something points to. */
export interface Offer {
  readonly url: URL;
  readonly tier: Tier;
  readonly depth: number;
  readonly kind?: UrlKind;
  /** A link's caption. */
  readonly text?: string;
  readonly nofollow?: boolean;
  /** It may act on a record, as a "Reserve" in every row does. */
  readonly action?: boolean;
}

/** The part of the frontier that a run takes its work from. */
export interface Share {
  readonly queue: LinkQueue;
  /** Absent where it is every site in scope. */
  readonly site?: string;
}

/** A visit may lower the depth of a page that was fetched before, and so of all that lies behind it. */
type Shortcut = Pick<UrlRow, 'id' | 'depth' | 'reason'>;

/** The addresses in the store, kept in step with the queue in memory. All of it runs within a transaction. */
export class StoredFrontier {
  readonly book = new LessonBook();
  /** Sites that got links, and that this run does not crawl itself. */
  readonly otherSites = new Set<string>();
  /** Most of a page's links were met a moment ago, and change nothing. Those are not looked up again. */
  private readonly recent = new Recent<string, UrlRow>(RECENT_ROWS);

  constructor(
    readonly scope: Scope,
    /** Absent where nothing is taken from the frontier. */
    private readonly share?: Share,
    /** The user vouches for links that look like actions. */
    readonly trustsLinks = false,
  ) {}

  owns(site: string): boolean {
    return this.share !== undefined && (this.share.site ?? site) === site && this.scope.touches(site);
  }

  /** Rebuilds the queue and its order from the store. `recall` gets what each visited page was the first to say. */
  async load(db: Database, recall: (gists: readonly number[]) => void): Promise<void> {
    if (!this.share) return;
    const { queue, site } = this.share;
    for await (const rows of readNodes(db, { site, states: ['waiting', 'doubtful', 'fetched'] })) {
      for (const { id, url, depth, state } of rows) {
        const address = new URL(url);
        if (!this.owns(siteOf(address))) continue;
        queue.add(id, address, depth);
        if (isTier(state)) queue.queue(id, state);
      }
    }
    for await (const visited of readVisited(db, { site, states: ['fetched'] })) {
      for (const { id, links, gists } of visited.filter((row) => this.owns(row.site))) {
        queue.fetched(id, links, { isReplay: true });
        recall(gists);
      }
    }
  }

  async keyOf(db: Database, url: URL): Promise<string> {
    const site = siteOf(url);
    if (!url.search || !this.scope.touches(site)) return canonicalUrl(url);
    return (await this.book.of(db, site)).parameters.keyOf(url);
  }

  async find(db: Database, url: URL): Promise<UrlRow | undefined> {
    const key = await this.keyOf(db, url);
    return (await urlsByKey(db, [key])).get(key);
  }

  /**
   * Adds the addresses that are new, and moves up those that were held back for a reason that no longer holds.
   * Returns a row for each distinct address, in the order of the offers.
   */
  async offer(tx: Database, offers: readonly Offer[], parentId: number | null = null): Promise<UrlRow[]> {
    const rows = new Map<string, UrlRow | undefined>();
    const proposed = new Map<string, NewUrl>();
    for (const offer of offers) {
      const { url, depth, kind = looksLikeSitemap(url) ? 'sitemap' : 'page' } = offer;
      const key = url.search ? await this.keyOf(tx, url) : canonicalUrl(url);
      const recent = this.recent.get(key);
      rows.set(key, recent);
      const isSettled = recent !== undefined && recent.depth <= depth && depth > 0;
      if (isSettled && recent.state === 'fetched') continue;
      const status = this.statusOf(offer);
      if (isSettled && !afterLink(recent, status)) continue;
      const earlier = proposed.get(key);
      const first = { key, url: url.href, site: siteOf(url), kind, depth, parent_id: parentId };
      proposed.set(key, earlier ? { ...earlier, ...afterLink(earlier, status) } : { ...first, ...status });
    }
    for (const row of await this.save(tx, [...proposed.values()])) rows.set(row.key, row);
    return [...rows.values()].filter((row) => row !== undefined);
  }

  /** Notes a row as it was just read, so that `latest` can tell what this run has made of it since. */
  watch(row: UrlRow): void {
    this.recent.set(row.key, row);
  }

  latest(row: UrlRow): UrlRow {
    const recent = this.recent.get(row.key);
    return recent?.id === row.id ? recent : row;
  }

  async update(tx: Database, row: UrlRow, change: UrlChange): Promise<UrlRow> {
    await updateUrls(tx, [row.id], change);
    const changed = { ...row, ...change };
    this.recent.set(changed.key, changed);
    if (changed.state !== row.state) this.track(changed);
    return changed;
  }

  /** Brings the queue in line with a row. */
  track({ id, url, site, depth, state }: UrlRow): void {
    const queue = this.owns(site) ? this.share?.queue : undefined;
    if (!isTier(state)) return queue?.remove(id);
    if (!queue) return void this.otherSites.add(site);
    if (!queue.knows(id)) queue.add(id, new URL(url), depth);
    queue.queue(id, state);
  }

  /** Once a parameter is known not to matter, addresses that differ only in it are one. Visited ones go first. */
  async rekey(tx: Database, site: string): Promise<void> {
    for (const states of [['fetched'], ['waiting', 'doubtful', 'demoted', 'dormant']] as const) {
      for await (const rows of readUrls(tx, { site, states, hasQuery: true })) {
        for (const row of rows) await this.rekeyOne(tx, row);
      }
    }
  }

  /** The row as it is afterwards: skipped, if another holds its key. */
  async rekeyOne(tx: Database, row: UrlRow): Promise<UrlRow> {
    const key = await this.keyOf(tx, new URL(row.url));
    if (key === row.key) return row;
    const holder = (await urlsByKey(tx, [key])).get(key);
    if (!holder) return this.update(tx, row, { key });
    const sameAs = ({ id }: UrlRow) => ({ state: 'skipped', reason: 'same-page', same_as: id }) as const;
    if (row.state === 'fetched') {
      if (isTier(holder.state) && row.reason !== 'copy') await this.update(tx, holder, sameAs(row));
      return row;
    }
    const lifted = isTier(row.state) && afterLink(holder, row);
    if (lifted) await this.update(tx, holder, { state: lifted.state, reason: lifted.reason });
    return this.update(tx, row, sameAs(holder));
  }

  private statusOf({ url, tier, depth, kind, text = '', nofollow, action }: Offer): UrlStatus {
    const reason =
      this.scope.objection(url, depth, kind) ??
      (depth > 0 && isUnsafeLink(url.href, text) ? 'unsafe' : action ? 'action' : nofollow ? 'nofollow' : undefined);
    return reason ? { state: 'skipped', reason } : { state: tier, reason: null };
  }

  private async save(tx: Database, proposed: readonly NewUrl[]): Promise<UrlRow[]> {
    const keys = proposed.map(({ key }) => key);
    const known = await urlsByKey(tx, keys);
    const unknown = proposed.filter(({ key }) => !known.has(key));
    const rows = await insertUrls(tx, unknown);
    for (const row of rows) this.track(row);
    const shortcuts: Shortcut[] = [];
    for (const wanted of proposed) {
      const before = known.get(wanted.key);
      if (before) rows.push(await this.merge(tx, before, wanted, shortcuts));
    }
    for (const row of rows) this.recent.set(row.key, row);
    if (this.scope.limitsDepth) for (const shortcut of shortcuts) await this.offerAgain(tx, shortcut);
    return rows;
  }

  private async merge(tx: Database, known: UrlRow, wanted: NewUrl, shortcuts: Shortcut[]): Promise<UrlRow> {
    // A start URL is the user's own choice, whatever a link made of it.
    const isChosen = wanted.depth === 0 && known.state !== 'fetched' && known.state !== wanted.state;
    const status = isChosen ? wanted : afterLink(known, wanted);
    const depth = Math.min(known.depth, wanted.depth);
    if (!status && depth === known.depth) return known;
    const row = await this.update(tx, known, { depth, ...(status && { state: status.state, reason: status.reason }) });
    if (row.state === 'fetched') shortcuts.push(row);
    return row;
  }

  private async offerAgain(tx: Database, { id, depth, reason }: Shortcut): Promise<void> {
    const tier = reason === 'page' ? 'waiting' : 'doubtful';
    const below = depth + Number(reason !== 'redirect');
    const linked = await urlsLinkedFrom(tx, id);
    await this.offer(
      tx,
      linked.map(({ url, reason }) => ({ url: new URL(url), tier, depth: below, nofollow: reason === 'nofollow' })),
    );
  }
}
