import { type Likeness, type Novelty, RecentContent } from '../../frontier/novelty.js';
import { routeOf } from '../../frontier/shape.js';
import type { SiteLessons } from '../../frontier/site-lessons.js';
import type { Yield } from '../../frontier/traps.js';
import type { PageChanges } from '../../output/crawl-report.js';
import type { PageView } from '../../page/view.js';
import {
  addPage,
  changePage,
  confirmPage,
  dropPage,
  findOriginal,
  type PageContent,
  pageById,
  pagesOnRoute,
  removePage,
  setPageHash,
} from '../../store/crawl/pages.js';
import { type UrlRow, updateUrls } from '../../store/crawl/urls.js';
import type { Database, Store } from '../../store/store.js';
import type { Validators } from './fetcher.js';

/** What a page is worth. */
export interface PageAssessment {
  readonly reason: 'page' | 'barren' | 'copy';
  readonly yield: Yield;
  /** The page that a copy repeats. */
  readonly original?: { readonly id: number; readonly url: string };
  readonly novelty?: Novelty;
}

/** Decides whether a page is worth keeping, and keeps it with its versions. All of it runs within a transaction. */
export class PageKeeper {
  readonly recent = new RecentContent(new Date().getUTCFullYear());
  /** What this run did to the stored pages. */
  readonly counts: PageChanges = { added: 0, changed: 0, unchanged: 0, removed: 0 };

  constructor(private readonly store: Store) {}

  /** A page marked noindex is only assessed. */
  async keep(
    tx: Database,
    row: UrlRow,
    view: PageView,
    validators: Validators,
    lessons: SiteLessons,
  ): Promise<PageAssessment> {
    if (view.noindex) return this.assess(row, view, lessons);
    const url = new URL(row.url);
    const { content, prints } = view;
    const { volatility } = lessons;
    const page: PageContent = {
      ...{ id: row.id, url: row.url, site: row.site, route: routeOf(url), title: content.title, prints },
      ...validators,
      text: content.sections.map(({ text }) => text).join('\n'),
      hash: volatility.identity(url, prints) ?? null,
    };
    // A page that was kept stays, even as a copy: during an outage every page may say the same.
    const before = await pageById(tx, row.id);
    const same = before || !page.hash ? undefined : await findOriginal(tx, page);
    if (same) return { reason: 'copy', yield: 'copy', original: same };

    const assessment = this.assess(row, view, lessons);
    const like = assessment.novelty?.like;
    const original = !before && like && (await viewedPage(tx, page, like));
    if (original) return { ...assessment, reason: 'copy', yield: 'copy', original };

    const change = !before ? 'added' : volatility.differ(url, before.prints, prints) ? 'changed' : 'unchanged';
    this.counts[change]++;
    if (!before) await addPage(tx, page, this.store.currentRevision);
    else if (change === 'changed') await changePage(tx, before, page, this.store.currentRevision);
    else await confirmPage(tx, before, page);
    return assessment;
  }

  /** Compares a page with the recent ones. */
  private assess(row: UrlRow, { content, prints, links }: PageView, { volatility }: SiteLessons): PageAssessment {
    const url = new URL(row.url);
    const stable = volatility.stablePart(url, content, prints);
    const novelty = this.recent.observe({ id: row.id, url, links, content: stable });
    if (novelty.isNew) return { reason: 'page', yield: 'new', novelty };
    return { reason: 'barren', yield: novelty.like ? 'copy' : 'barren', novelty };
  }

  /** The site says that the page has not changed. */
  async confirm(tx: Database, id: number): Promise<void> {
    const page = await pageById(tx, id);
    if (!page) return;
    this.counts.unchanged++;
    await confirmPage(tx, page);
  }

  async remove(tx: Database, id: number): Promise<void> {
    const page = await pageById(tx, id);
    if (!page) return;
    this.counts.removed++;
    await removePage(tx, page, this.store.currentRevision);
  }

  /**
   * Compares the pages of a route anew, once its volatile parts are known. Returns the pairs that proved to be one
   * page, of which the later is dropped.
   */
  async recompare(tx: Database, row: UrlRow, lessons: SiteLessons, likeId?: number): Promise<[URL, URL][]> {
    const url = new URL(row.url);
    const like = likeId === undefined ? undefined : await pageById(tx, likeId);
    const pages = await pagesOnRoute(tx, row.site, routeOf(url));
    if (like && like.route !== routeOf(url)) pages.unshift(like);
    const firsts = new Map<string, (typeof pages)[number]>();
    const pairs: [URL, URL][] = [];
    for (const page of pages) {
      const hash = lessons.volatility.identity(url, page.prints) ?? null;
      const first = hash === null ? undefined : firsts.get(hash);
      if (hash !== null && !first) firsts.set(hash, page);
      if (!first || page.revisits > 0) {
        await setPageHash(tx, page.id, hash);
        continue;
      }
      this.counts.added--;
      await dropPage(tx, page.id, this.store.currentRevision);
      await updateUrls(tx, [page.id], { reason: 'copy', same_as: first.id });
      pairs.push([new URL(page.url), new URL(first.url)]);
    }
    return pairs;
  }
}

/** The page of which `page` is only another view, such as one for printing: it has all that this one says. */
async function viewedPage(tx: Database, page: PageContent, like: Likeness): Promise<PageAssessment['original']> {
  const other = await pageById(tx, like.id);
  if (!other || !(page.title.includes(other.title) || other.title.includes(page.title))) return undefined;
  const sections = new Set(other.text.split('\n'));
  return !like.hasNewPictures && like.sections.every((text) => sections.has(text)) ? other : undefined;
}
