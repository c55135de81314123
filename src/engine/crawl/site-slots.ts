import { firstKeptUrl, type UrlRow } from '../../store/crawl/urls.js';
import type { Run } from '../run.js';
import type { Recorded } from './recorder.js';
import type { Visitor } from './visitor.js';

/** After so many failures in a row, a page that did answer is asked again. If that fails too, the site is left. */
const FAILURES_IN_A_ROW = 5;

interface Site {
  running: number;
  failures: number;
  lastGood?: UrlRow;
}

/** Keeps each site within its share of the tasks, so that a slow one holds up no other, and leaves a dead one alone. */
export class SiteSlots {
  /** Sites that stopped answering, or that block the crawler. */
  private readonly halted = new Map<string, 'blocked' | 'down'>();
  private readonly sites = new Map<string, Site>();

  constructor(
    private readonly run: Run,
    private readonly visitor: Visitor,
    private readonly onPaused: (site: string, paused: boolean) => void,
  ) {}

  get isBlocked(): boolean {
    return [...this.halted.values()].includes('blocked');
  }

  private isPaused(name: string): boolean {
    return this.halted.has(name) || (this.sites.get(name)?.running ?? 0) >= this.run.options.concurrency;
  }

  /** Takes a slot now. The function that it returns makes the visit and gives the slot back. */
  occupy(name: string, visit: () => Promise<Recorded>): () => Promise<Recorded> {
    const site = this.sites.get(name) ?? { running: 0, failures: 0 };
    this.sites.set(name, site);
    site.running++;
    this.onPaused(name, this.isPaused(name));
    return async () => {
      try {
        const recorded = await visit();
        await this.watch(name, site, recorded.row);
        return recorded;
      } finally {
        site.running--;
        this.onPaused(name, this.isPaused(name));
      }
    };
  }

  private async watch(name: string, site: Site, row: UrlRow): Promise<void> {
    if (row.reason === 'page' || row.reason === 'barren') Object.assign(site, { failures: 0, lastGood: row });
    if (row.state !== 'failed' || ++site.failures < FAILURES_IN_A_ROW || this.halted.has(name)) return;
    site.failures = 0;
    site.lastGood ??= await firstKeptUrl(this.run.store.db, name);
    if (site.lastGood && (await this.visitor.answers(site.lastGood))) return;
    const blocked = row.reason === 'blocked';
    this.halted.set(name, blocked ? 'blocked' : 'down');
    const message = `${name} ${blocked ? 'blocks the crawler' : 'has stopped answering'}. Its other pages are left for a later run.`;
    this.run.emit({ type: 'notice', message });
  }
}
