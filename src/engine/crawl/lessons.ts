import { SiteLessons } from '../../frontier/site-lessons.js';
import { readLessons, saveLessons } from '../../store/crawl/sites.js';
import type { Database } from '../../store/store.js';

/** The lessons of each site that a run has dealt with. */
export class LessonBook {
  private readonly sites = new Map<string, SiteLessons>();

  /** Reads them from `db` the first time. */
  async of(db: Database, site: string): Promise<SiteLessons> {
    const known = this.sites.get(site);
    if (known) return known;
    const saved = await readLessons(db, site);
    // Another task may have read them meanwhile, and learned something since.
    const lessons = this.sites.get(site) ?? new SiteLessons(saved);
    this.sites.set(site, lessons);
    return lessons;
  }

  save(tx: Database, site: string): Promise<void> {
    return saveLessons(tx, site, this.sites.get(site)?.takeUnsaved() ?? []);
  }
}
