import { sum } from '../collections.js';
import { isHomePage } from '../page/canonical.js';

export interface Standing {
  readonly url: URL;
  readonly inLinks: number;
  /** PageRank over the crawl's links, as a multiple of that of a page without in-links. */
  readonly rank: number;
  /** The importance of the page on which it was first found. */
  readonly parent: number;
  /** Other places that carry the same content. */
  readonly reposts: number;
}

/** From 0 towards 1, and a half at `middle`. */
const saturating = (value: number, middle: number): number => value / (value + middle);

const directoriesIn = ({ pathname }: URL): number => pathname.split('/').length - 2;

/** Each feature is between 0 and 1, and the weights add up to 1. */
const FEATURES: Record<string, { weight: number; of: (page: Standing) => number }> = {
  rank: { weight: 0.35, of: ({ rank }) => saturating(rank - 1, 4) },
  inLinks: { weight: 0.15, of: ({ inLinks }) => saturating(inLinks, 10) },
  parent: { weight: 0.15, of: ({ parent }) => parent },
  reposts: { weight: 0.1, of: ({ reposts }) => saturating(reposts, 2) },
  shallow: { weight: 0.1, of: ({ url }) => 1 / (1 + directoriesIn(url)) },
  home: { weight: 0.15, of: ({ url }) => Number(isHomePage(url)) },
};

/** Between 0 and 1. */
export const importanceOf = (page: Standing): number =>
  sum(Object.values(FEATURES), ({ weight, of }) => weight * of(page));
