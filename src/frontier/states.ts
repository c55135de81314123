import type { SkipReason } from '../errors.js';

/**
 * Within a site, each tier is used up before the next begins. `doubtful` links were found only on pages that said
 * nothing new. `demoted` ones look like a trap, and only a full crawl visits them.
 */
export const TIERS = ['waiting', 'doubtful', 'demoted'] as const;
export type Tier = (typeof TIERS)[number];

export type UrlState = Tier | 'fetched' | 'failed' | 'skipped';

export const isTier = (state: UrlState): state is Tier => TIERS.some((tier) => tier === state);

/** Why an address was demoted. */
export type Trap = 'nothing-new' | 'copies' | 'growing-path' | 'redirect-chain';

/** Why the crawl's own options leave an address alone. Other options may take it in. */
export const OUT_OF_BOUNDS = ['out-of-scope', 'excluded', 'beyond-max-depth'] as const;
export type OutOfBounds = (typeof OUT_OF_BOUNDS)[number];

/** What a fetched address turned out to be. `page` and `barren`, a page that says nothing new, are kept. */
export type PageClass = 'page' | 'barren' | 'copy' | 'alias' | 'noindex' | 'file' | 'sitemap' | 'not-found' | 'refused';

export type UrlReason = Trap | OutOfBounds | SkipReason | PageClass | 'unsafe' | 'nofollow' | 'same-page' | 'blocked';
