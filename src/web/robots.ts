import { PageSkipped, RequestFailed } from '../errors.js';
import { shown, TryFailed } from './failures.js';
import { LIMITS } from './limits.js';
import { parseRobots, type RobotsRules } from './robots-rules.js';
import type { Reply } from './traffic.js';

const DAY_MS = 24 * 60 * 60_000;
/** How soon a robots.txt that could not be read is asked for again. */
const UNREADABLE_MS = 60_000;
const WAY_OUT = "If you have the site's permission, pass --ignore-robots.";

/** A file that cannot be read forbids everything. That is a failure, not a refusal: the pages wait for a later try. */
interface Copy {
  readonly rules: RobotsRules | RequestFailed;
  readonly expires: number;
}

/** Each origin's robots.txt, fetched once a day and obeyed as RFC 9309 says. */
export class Robots {
  private readonly copies = new Map<string, Copy>();
  private readonly loading = new Map<string, Promise<Copy>>();

  constructor(
    private readonly download: (url: string) => Promise<Reply>,
    private readonly agents: readonly string[],
  ) {}

  /** Throws unless `url` may be requested. Returns the site's Crawl-delay in milliseconds. */
  async admit(url: URL): Promise<number> {
    const { rules } = await this.copyFor(url.origin);
    if (rules instanceof RequestFailed) throw rules;
    if (!rules.allows(url)) throw refusal(`robots.txt forbids ${shown(url)}.`);
    if (rules.crawlDelayMs > LIMITS.waitMs) {
      throw refusal(`The robots.txt of ${url.host} asks for ${rules.crawlDelayMs / 1000} s between requests.`);
    }
    return rules.crawlDelayMs;
  }

  async sitemaps(url: URL): Promise<string[]> {
    const { rules } = await this.copyFor(url.origin);
    return rules instanceof RequestFailed ? [] : [...rules.sitemaps];
  }

  private copyFor(origin: string): Copy | Promise<Copy> {
    const copy = this.copies.get(origin);
    if (copy && copy.expires > Date.now()) return copy;
    const loading = this.loading.get(origin) ?? this.renew(origin, copy).finally(() => this.loading.delete(origin));
    this.loading.set(origin, loading);
    return loading;
  }

  private async renew(origin: string, stale: Copy | undefined): Promise<Copy> {
    const read = await this.read(origin);
    const hasFailed = read instanceof RequestFailed;
    const rules = hasFailed && stale && !(stale.rules instanceof RequestFailed) ? stale.rules : read;
    const copy = { rules, expires: Date.now() + (hasFailed ? UNREADABLE_MS : DAY_MS) };
    this.copies.set(origin, copy);
    return copy;
  }

  private async read(origin: string): Promise<Copy['rules']> {
    const rulesIn = (body: Buffer = Buffer.alloc(0)): RobotsRules => parseRobots(origin, body, this.agents);
    try {
      const { status, body } = await this.download(`${origin}/robots.txt`);
      return status >= 200 && status < 300 ? rulesIn(body) : rulesIn();
    } catch (error) {
      if (error instanceof TryFailed) {
        // A dead host has forbidden nothing: the user is told about the site, not about its robots.txt.
        if (error.reply && error.kind !== 'blocked') return unreadable(origin, `answers ${error.reply.status}`);
        return new TryFailed(error.kind, error.message.replace('/robots.txt', ''), error.reply);
      }
      // Redirects that lead nowhere count as no file at all.
      if (error instanceof PageSkipped)
        return error.reason === 'too-large' ? unreadable(origin, 'is too large') : rulesIn();
      throw error;
    }
  }
}

const refusal = (cause: string): PageSkipped => new PageSkipped('robots', `${cause} ${WAY_OUT}`);

const unreadable = (origin: string, cause: string): RequestFailed =>
  new RequestFailed(`${origin}/robots.txt ${cause}, which forbids every page for now. ${WAY_OUT}`);
