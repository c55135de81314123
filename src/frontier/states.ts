import type { SkipReason } from '../errors.js';

/**
 * Within a site, each tier is used up before the next begins. `doubtful` links were found only on pages that said
 * nothing new. `demoted` ones look like a trap, and only a full crawl visits them.
 */
export const TIERS = ['waiting', 'doubtful', 'demoted'] as const;
export type Tier = (typeof TIERS)[number];

/** A `dormant` address was met in an earlier pass over its site, and not yet in this one. */
export type UrlState = Tier | 'fetched' | 'failed' | 'skipped' | 'dormant';

/** A `canonical` address is kept whatever its page names as canonical, so that no chain of them goes on for ever. */
export type UrlKind = 'page' | 'canonical' | 'sitemap';

export const isTier = (state: UrlState): state is Tier => TIERS.some((tier) => tier === state);

/** Why an address was demoted. */
export type Trap = 'nothing-new' | 'copies' | 'growing-path' | 'redirect-chain';

/** Why the crawl's own options leave an address alone. Other options may take it in. */
export const OUT_OF_BOUNDS = ['out-of-scope', 'excluded', 'beyond-max-depth'] as const;
export type OutOfBounds = (typeof OUT_OF_BOUNDS)[number];

/** What a fetched address turned out to be. `page` and `barren`, a page that says nothing new, are kept. */
export type PageClass =
  'page' | 'barren' | 'copy' | 'alias' | 'redirect' | 'noindex' | 'file' | 'sitemap' | 'not-found' | 'refused';

export type UrlReason =
  Trap | OutOfBounds | SkipReason | PageClass | 'unsafe' | 'action' | 'nofollow' | 'same-page' | 'blocked';

export interface UrlStatus {
  readonly state: UrlState;
  readonly reason: UrlReason | null;
}

const isOutOfBounds = (reason: UrlReason | null): boolean => OUT_OF_BOUNDS.some((other) => other === reason);

/** Addresses that were left alone only because of how they were linked to. */
const isLiftable = ({ state, reason }: UrlStatus): boolean =>
  state === 'dormant' || reason === 'nofollow' || reason === 'action' || isOutOfBounds(reason);

/** What becomes of a known address when another link proposes `offered` for it. Undefined if it stays as it is. */
export function afterLink(known: UrlStatus, offered: UrlStatus): UrlStatus | undefined {
  if (offered.reason === 'unsafe') return isLiftable(known) || isTier(known.state) ? offered : undefined;
  if (known.state === 'dormant' || (isLiftable(known) && isTier(offered.state))) return offered;
  const wasRationed = known.state === 'doubtful' || known.reason === 'nothing-new';
  return wasRationed && offered.state === 'waiting' ? offered : undefined;
}
