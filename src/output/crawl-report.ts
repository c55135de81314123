import { sum } from '../collections.js';
import type { PageClass, Trap, UrlReason } from '../frontier/states.js';
import type { PolicyName } from '../refresh/policies.js';
import { countPages, countUrls, firstFailures, largestTraps } from '../store/crawl/census.js';
import type { Database } from '../store/store.js';
import type { Failure, Report, SourceReport } from './report.js';

export const LISTED = 20;

/** Addresses that were left because they looked like a trap. */
interface AvoidedTrap {
  readonly site: string;
  readonly trap: Trap;
  /** What the addresses have in common. */
  readonly pattern: string;
  readonly addresses: number;
  readonly example: string;
}

/** The linked web as a store knows it. */
export interface CrawlAccount {
  /** Distinct pages. One expires when it has more likely changed than not. */
  readonly pages: { readonly fresh: number; readonly expired: number };
  /** What the addresses that the latest pass visited turned out to be. */
  readonly visited: Partial<Record<PageClass, number>>;
  readonly waiting: number;
  /** Known addresses that will not be visited, by reason. */
  readonly notQueued: Partial<Record<UrlReason, number>>;
  /** The largest ones. */
  readonly traps: readonly AvoidedTrap[];
  /** Addresses that kept failing or were blocked, and the first few of them. */
  readonly failures: number;
  readonly failed: readonly Failure[];
}

/** What one run did to the stored pages. */
export type PageChanges = Record<'added' | 'changed' | 'unchanged' | 'removed', number>;

/** What one refresh did. */
export interface RefreshAccount extends Pick<CrawlAccount, 'failures' | 'failed'> {
  readonly policy: PolicyName;
  /** The slices that it set out to ask, and what came of them for each form. */
  readonly slices: number;
  readonly sources: readonly SourceReport[];
}

/** The report of a harvest, a crawl or a refresh. */
export interface AnyReport extends Report {
  readonly crawl?: CrawlAccount;
  readonly pageChanges?: PageChanges;
  readonly refresh?: RefreshAccount;
}

export const pageCount = ({ pages }: CrawlAccount): number => pages.fresh + pages.expired;

export async function crawlAccount(db: Database): Promise<CrawlAccount> {
  const groups = await countUrls(db);
  const inStates = (...states: string[]) => groups.filter(({ state }) => states.includes(state));
  const total = (...states: string[]): number => sum(inStates(...states), ({ count }) => count);
  const byReason = (...states: string[]) =>
    Object.fromEntries(inStates(...states).map(({ reason, count }) => [String(reason), count]));
  const traps = (await largestTraps(db, LISTED)).map(({ site, reason, note, addresses, example }) => ({
    site,
    trap: reason as Trap,
    pattern: note ?? new URL(example).pathname,
    addresses,
    example,
  }));
  return {
    pages: await countPages(db, new Date().toISOString()),
    visited: byReason('fetched'),
    waiting: total('waiting', 'doubtful'),
    notQueued: byReason('skipped', 'demoted'),
    traps,
    failures: total('failed'),
    failed: (await firstFailures(db, LISTED)).map(({ url, note }) => ({ url, reason: note ?? '' })),
  };
}
