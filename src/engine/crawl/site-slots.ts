import { firstKeptUrl, type UrlRow, updateUrls } from '../../store/crawl/urls.js';
import type { Run } from '../run.js';
import type { Recorded } from './recorder.js';
import type { Visitor } from './visitor.js';

/**
 * After so many failures or refusals in a row, a page that did answer is asked again. If that fails too, the site is
 * left. A site's first refusal is checked at once.
 */
const FAILURES_IN_A_ROW = 5;

interface Site {
  running: number;
  /** Those that failed or were refused since a page last came. */
  failures: UrlRow[];
  hasRefused?: boolean;
  lastGood?: UrlRow;
  halted?: 'blocked' | 'down';
}

/** Keeps each site within its share of the tasks, so that a slow one holds up no other, and leaves a dead one alone. */
export class SiteSlots {
  private readonly sites = new Map<string, Site>();

  constructor(
    private readonly run: Run,
    private readonly visitor: Visitor,
    private readonly onPaused: (site: string, paused: boolean) => void,
  ) {}

  /** Whether a block is the last that was seen of some site. */
  get isBlocked(): boolean {
    return [...this.sites.values()].some(
      ({ halted, failures }) => halted === 'blocked' || failures.at(-1)?.reason === 'blocked',
    );
  }

  private isPaused({ halted, running }: Site): boolean {
    return halted !== undefined || running >= this.run.options.concurrency;
  }

  /** Takes a slot now. The function that it returns makes the visit and gives the slot back. */
  occupy(name: string, visit: () => Promise<Recorded>): () => Promise<Recorded> {
    const site = this.sites.get(name) ?? { running: 0, failures: [] };
    this.sites.set(name, site);
    site.running++;
    this.onPaused(name, this.isPaused(site));
    return async () => {
      try {
        const recorded = await visit();
        await this.watch(name, site, recorded.row);
        return recorded;
      } finally {
        site.running--;
        this.onPaused(name, this.isPaused(site));
      }
    };
  }

  private async watch(name: string, site: Site, row: UrlRow): Promise<void> {
    if (row.reason === 'page' || row.reason === 'barren') Object.assign(site, { failures: [], lastGood: row });
    const isRefused = row.reason === 'refused';
    if (row.state !== 'failed' && !isRefused) return;
    const isDue = site.failures.push(row) % FAILURES_IN_A_ROW === 0 || (isRefused && !site.hasRefused);
    site.hasRefused ||= isRefused;
    if (isDue && !site.halted) await this.check(name, site, row);
    if (!site.halted) return;
    // These were refused along with the whole site, so the next run asks for them again.
    const refused = site.failures.splice(0).filter(({ reason }) => reason === 'refused');
    const change = { state: 'failed', reason: 'blocked', note: `${name} blocks the crawler.` } as const;
    for (const { id } of refused) await this.run.store.write((tx) => updateUrls(tx, [id], change));
  }

  private async check(name: string, site: Site, { state, reason }: UrlRow): Promise<void> {
    const knownGood = site.lastGood ?? (await firstKeptUrl(this.run.store.db, name));
    const asLastSeen = state !== 'failed' ? undefined : reason === 'blocked' ? 'blocked' : 'down';
    const trouble = knownGood ? await this.visitor.troubleWith(knownGood) : asLastSeen;
    if (!trouble || site.halted) return;
    site.halted = trouble;
    const what = trouble === 'blocked' ? 'blocks the crawler' : 'has stopped answering';
    this.run.notice(`${name} ${what}. Its other pages are left for a later run.`);
  }
}
