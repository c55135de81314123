import { rowActions } from '../../forms/links.js';
import type { SiteLessons } from '../../frontier/site-lessons.js';
import { isTier, type Tier, type UrlStatus } from '../../frontier/states.js';
import { isHomePage, siteOf } from '../../page/canonical.js';
import type { PageView } from '../../page/view.js';
import { parentOf, type UrlChange, type UrlRow } from '../../store/crawl/urls.js';
import type { Database } from '../../store/store.js';
import type { Finding, Visit } from './fetcher.js';
import type { PageKeeper, PageAssessment } from './keeper.js';
import type { Offer, StoredFrontier } from './stored-frontier.js';

/** Sitemap indexes are not meant to nest at all. */
const SITEMAP_NESTING = 4;

export interface Recorded {
  /** The address that answered, as it stands now. */
  readonly row: UrlRow;
  readonly assessment?: PageAssessment;
  /** Why it gave nothing. */
  readonly note?: string;
  /** The ids that it links to. */
  readonly links?: readonly number[];
}

/** One address while its visit is written down. */
interface Entry {
  readonly tx: Database;
  readonly row: UrlRow;
  readonly url: URL;
  readonly tier: Tier;
  readonly lessons: SiteLessons;
}

/** Writes down what a visit found: the page, its links and what it taught. */
export class Recorder {
  constructor(
    private readonly frontier: StoredFrontier,
    private readonly keeper: PageKeeper,
  ) {}

  async record(tx: Database, taken: UrlRow, visit: Visit): Promise<Recorded> {
    // While it was fetched, its depth may have fallen, or a redirect may have brought the same page.
    const row = this.frontier.latest(taken);
    if (row.state === 'fetched' && taken.state !== 'fetched') return { row };
    const tier = isTier(taken.state) ? taken.state : 'waiting';
    const entry = await this.entryOf(tx, row, tier);
    // A missing sitemap may redirect to any page, which must not then count as read.
    const isRedirect =
      row.kind !== 'sitemap' && visit.url.href !== row.url && (await this.frontier.keyOf(tx, visit.url)) !== row.key;
    const recorded = await (isRedirect ? this.redirect(entry, visit) : this.finding(entry, visit));
    for (const site of new Set([row.site, recorded.row.site])) await this.frontier.book.save(tx, site);
    return recorded;
  }

  /** Two addresses gave one page, which may show that a parameter does not matter. */
  async noteCopy(tx: Database, url: URL, original: URL): Promise<void> {
    const { parameters } = await this.frontier.book.of(tx, siteOf(url));
    if (parameters.observeCopy(url, original).length > 0) await this.frontier.rekey(tx, siteOf(url));
  }

  private async entryOf(tx: Database, row: UrlRow, tier: Tier): Promise<Entry> {
    return { tx, row, tier, url: new URL(row.url), lessons: await this.frontier.book.of(tx, row.site) };
  }

  private async redirect(entry: Entry, visit: Visit): Promise<Recorded> {
    const { tx, row, url, tier, lessons } = entry;
    const arrived = visit.kind !== 'elsewhere';
    if (arrived && row.depth === 0) this.frontier.scope.addSite(siteOf(visit.url));
    const offer: Offer = { url: visit.url, tier: arrived ? tier : 'doubtful', depth: row.depth, kind: row.kind };
    const [target = row] = await this.frontier.offer(tx, [offer], row.id);
    if (visit.moved) await this.keeper.remove(tx, row.id);
    const change = { state: 'fetched', reason: 'redirect', same_as: target.id, links: `[${target.id}]` } as const;
    const settled = await this.settle(entry, change);
    const isKnown = target.state === 'fetched';
    if (!arrived || isKnown) {
      lessons.traps.observe(url, tier, isKnown ? 'copy' : 'barren');
      return { row: settled, links: [target.id] };
    }
    const recorded = await this.finding(await this.entryOf(tx, target, tier), visit);
    lessons.traps.observe(url, tier, recorded.assessment?.yield ?? 'barren');
    return recorded;
  }

  private async finding(entry: Entry, finding: Finding): Promise<Recorded> {
    const { tx, row, url, tier, lessons } = entry;
    if (finding.kind === 'page') return this.page(entry, finding);
    if (row.kind === 'sitemap') return this.sitemap(entry, finding);
    if (finding.kind !== 'nothing') {
      await this.keeper.confirm(tx, row.id);
      // One that waits in an unfinished crawl stays there, since that needs its links.
      const hadFailed = row.state === 'failed';
      return { row: hadFailed ? await this.settle(entry, { state: 'fetched', reason: 'page' }) : row };
    }
    const { state, reason, note } = finding;
    if (reason === 'not-found' || reason === 'file') await this.keeper.remove(tx, row.id);
    if (reason === 'redirect-chain') lessons.traps.observe(url, tier, 'copy');
    else if (reason !== 'file' && state !== 'skipped') lessons.traps.observe(url, tier, 'barren');
    return { row: await this.settle(entry, { state, reason, note: note ?? null }), note };
  }

  /** A sitemap is an extra: one that is missing or broken is no failure. */
  private async sitemap(entry: Entry, finding: Finding): Promise<Recorded> {
    const { tx, row } = entry;
    if (finding.kind === 'sitemap' && row.depth <= SITEMAP_NESTING) {
      const how = finding.index ? ({ kind: 'sitemap', depth: row.depth + 1 } as const) : { depth: 1 };
      const offers = finding.urls.map((url): Offer => ({ url, tier: 'waiting', ...how }));
      await this.frontier.offer(tx, offers);
    }
    return { row: await this.settle(entry, { state: 'fetched', reason: 'sitemap' }) };
  }

  private async page(entry: Entry, { view, validators }: Extract<Finding, { kind: 'page' }>): Promise<Recorded> {
    const { tx, row, url, tier, lessons } = entry;
    const canonical = await this.canonicalOf(entry, view);
    if (canonical || view.noindex) await this.keeper.remove(tx, row.id);
    const assessment = canonical ? undefined : await this.keeper.keep(tx, row, view, validators, lessons);
    const result = assessment?.yield ?? (canonical?.state === 'fetched' ? 'copy' : 'barren');

    if (assessment?.original) await this.noteCopy(tx, url, new URL(assessment.original.url));
    else if (result === 'new') lessons.parameters.observeDistinct(url);
    const linkTier = result === 'new' || row.depth === 0 ? 'waiting' : 'doubtful';
    const actions = rowActions(view.page, this.frontier.trustsLinks ? [] : view.links);
    const depth = row.depth + 1;
    const offers = view.links.map(
      ({ element, ...link }): Offer => ({ ...link, action: actions.has(element), tier: linkTier, depth }),
    );
    const rows = await this.frontier.offer(tx, offers, row.id);
    lessons.traps.observe(url, tier, result);
    const index = result === 'new' && tier !== 'waiting' ? await parentOf(tx, row) : undefined;
    if (index) lessons.traps.credit(new URL(index.url), url);

    const links = rows.flatMap(({ id, reason }) =>
      id === row.id || reason === 'unsafe' || reason === 'action' ? [] : id,
    );
    const settled = await this.settle(entry, {
      state: 'fetched',
      reason: view.noindex && !canonical ? 'noindex' : (assessment?.reason ?? 'alias'),
      same_as: canonical?.id ?? assessment?.original?.id ?? null,
      links: JSON.stringify(links),
      gists: assessment?.novelty ? JSON.stringify(assessment.novelty.gists) : null,
    });
    return { row: settled, assessment, links };
  }

  /** The address that the page asks to be kept under instead, unless that cannot be what its author meant. */
  private async canonicalOf({ tx, row, url, tier }: Entry, { canonical }: PageView): Promise<UrlRow | undefined> {
    if (!canonical || row.kind === 'canonical' || this.frontier.scope.objection(canonical, row.depth)) return undefined;
    // A template that names the home page on every page is a common mistake.
    if (isHomePage(canonical) && !isHomePage(new URL(url.pathname, url))) return undefined;
    const onSameOrigin =
      siteOf(canonical) === row.site ? new URL(url.origin + canonical.pathname + canonical.search) : canonical;
    if ((await this.frontier.keyOf(tx, onSameOrigin)) === (await this.frontier.keyOf(tx, url))) return undefined;
    const offer: Offer = { url: canonical, tier, depth: row.depth, kind: 'canonical' };
    const [target] = await this.frontier.offer(tx, [offer], row.id);
    return target && mayHoldPage(target) ? target : undefined;
  }

  private settle({ tx, row }: Entry, change: UrlChange): Promise<UrlRow> {
    return this.frontier.update(tx, row, { note: null, same_as: null, ...change });
  }
}

const mayHoldPage = ({ state, reason }: UrlStatus): boolean =>
  state === 'waiting' || state === 'doubtful' || ['page', 'barren', 'copy', 'same-page'].includes(reason ?? '');

/** The sites whose addresses the recording of a visit may write. */
export function* sitesOf(row: UrlRow, visit: Visit): Generator<string> {
  yield* [row.site, siteOf(visit.url)];
  if (visit.kind === 'sitemap') yield* visit.urls.map(siteOf);
  if (visit.kind !== 'page') return;
  yield* visit.view.links.map(({ url }) => siteOf(url));
  if (visit.view.canonical) yield siteOf(visit.view.canonical);
}
