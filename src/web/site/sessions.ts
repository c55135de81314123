import type { Driver } from './driver.js';

export type Way = 'replay' | 'browser';

/** How often the browser gets a query that replay has failed at, before such failures count as the site's own. */
const SECOND_OPINIONS = 2;

/** The sessions with one site. Each runs one query at a time, since many sites keep the search on the server. */
export class Sessions {
  private readonly idle: Record<Way, Driver[]> = { replay: [], browser: [] };
  private readonly all = new Set<Driver>();
  private secondOpinions = 0;
  /** Whether it is known that the site has a pager, or that scrolling brings no further records. */
  pagingKnown = false;

  constructor(
    private readonly makers: { readonly browser: () => Driver; replay?: () => Driver },
    first: Driver,
  ) {
    this.all.add(first);
    this.give(this.way, first);
  }

  get way(): Way {
    return this.makers.replay ? 'replay' : 'browser';
  }

  take(way: Way): Driver {
    const driver = this.idle[way].pop() ?? (this.makers[way] ?? this.makers.browser)();
    this.all.add(driver);
    return driver;
  }

  give(way: Way, driver: Driver): void {
    this.idle[way].push(driver);
  }

  endReplay(): void {
    this.makers.replay = undefined;
  }

  grantSecondOpinion(): boolean {
    return this.secondOpinions++ < SECOND_OPINIONS;
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((driver) => driver.close()));
  }
}
