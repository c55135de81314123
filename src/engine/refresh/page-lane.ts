import { Scope } from '../../frontier/scope.js';
import type { Lane, WorkItem } from '../../frontier/work.js';
import type { Failure } from '../../output/report.js';
import { RevisitPlanner } from '../../refresh/planner.js';
import type { Policy } from '../../refresh/policies.js';
import { pageById } from '../../store/crawl/pages.js';
import { noteMiss } from '../../store/crawl/revisits.js';
import { type UrlRow, urlById } from '../../store/crawl/urls.js';
import type { Recorded } from '../crawl/recorder.js';
import { SiteSlots } from '../crawl/site-slots.js';
import { StoredFrontier } from '../crawl/stored-frontier.js';
import { Visitor } from '../crawl/visitor.js';
import type { Run } from '../run.js';
import type { PageRevisit } from './candidates.js';

/** A refresh's visits to pages, as work for the frontier. New links are stored for the next crawl, and not followed. */
export class PageLane implements Lane {
  /** The visits that it may still start. */
  allowance = Infinity;
  readonly failed: Failure[] = [];
  readonly slots: SiteSlots;
  readonly visitor: Visitor;
  private readonly planner: RevisitPlanner<PageRevisit>;
  private visited = 0;

  constructor(
    private readonly run: Run,
    private readonly pages: readonly PageRevisit[],
    policy: Policy,
  ) {
    const clustersOn = new Map<string, Set<string>>();
    for (const { site, cluster } of pages)
      clustersOn.set(site, (clustersOn.get(site) ?? new Set<string>()).add(cluster));
    const scope = new Scope(clustersOn.keys(), { include: [], exclude: [] });
    this.planner = new RevisitPlanner(pages, policy);
    this.visitor = new Visitor(run, new StoredFrontier(scope));
    this.slots = new SiteSlots(run, this.visitor, (site, paused) => {
      for (const cluster of clustersOn.get(site) ?? []) this.planner.pause(cluster, paused);
    });
  }

  async next(): Promise<WorkItem | undefined> {
    const page = this.allowance > 0 ? this.planner.next() : undefined;
    if (!page) return undefined;
    const row = await urlById(this.run.store.db, page.id);
    if (!row) return this.next();
    this.allowance--;
    const visit = this.slots.occupy(page.site, () => this.revisit(page, row));
    return { run: () => visit().then(() => undefined) };
  }

  private async revisit(page: PageRevisit, row: UrlRow): Promise<Recorded> {
    const { store, traffic, emit } = this.run;
    const recorded = await this.visitor.visit(row, await pageById(store.db, page.id));
    const after = await pageById(store.db, page.id);
    if (after?.revisits === page.revisits) await store.write((tx) => noteMiss(tx, page.id));
    else this.planner.observe(page, after?.changes !== page.changes);
    if (recorded.row.state === 'failed') this.failed.push({ url: row.url, reason: recorded.note ?? '' });
    const pages = ++this.visited;
    emit({ type: 'crawl', pages, waiting: this.pages.length - pages, requests: traffic.requests });
    return recorded;
  }
}
