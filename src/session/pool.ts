import type { Session } from './session.js';

/** A page that comes sooner than this after its turn has kept only the crawler busy, not the site. */
const QUICK_MS = 40;
/** By how many the slow pages must outnumber the quick ones, for each further session that costs requests to begin. */
const SLOW_PAGES_A_SESSION = 5;

export interface PoolLimits {
  /** How many searches may run at once. */
  readonly concurrency: number;
  /** Between the starts of two requests. */
  readonly delayMs: number;
}

/** A site's sessions. Where a further one has to load the form for itself, it is begun only once the site proves slow. */
export class SessionPool {
  private readonly all: Session[];
  private readonly idle: Session[];
  private slowPages = 0;

  constructor(
    private readonly first: Session,
    private readonly create: () => Session,
    private readonly limits: PoolLimits,
  ) {
    [this.all, this.idle] = [[first], [first]];
  }

  /** How many searches are to run at once. */
  get capacity(): number {
    const earned = this.first.http.canFork ? Infinity : 1 + Math.floor(this.slowPages / SLOW_PAGES_A_SESSION);
    return Math.min(this.limits.concurrency, Math.max(this.all.length, earned));
  }

  notePage(tookMs: number): void {
    this.slowPages = Math.max(0, this.slowPages + (tookMs > this.limits.delayMs + QUICK_MS ? 1 : -1));
  }

  take(isPreferred: (session: Session) => boolean = () => false): Session {
    // Without a preferred one, the index is -1: the one that was used last.
    const [idle] = this.idle.splice(this.idle.findIndex(isPreferred), 1);
    if (idle) return idle;
    const session = this.create();
    if (this.first.http.canFork) session.http.adopt(this.first.http.fork());
    this.all.push(session);
    return session;
  }

  release(session: Session): void {
    this.idle.push(session);
  }

  async close(): Promise<void> {
    await Promise.all(this.all.map((session) => session.close()));
  }
}
