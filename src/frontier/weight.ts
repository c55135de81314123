import { isHomePage } from '../page/canonical.js';

export const URL_WEIGHTS = {
  start: 100,
  /** Taken off for each link between a start URL and this one. */
  depth: 5,
  /** Taken off for each `/` in the path, each `?` and each `&`. */
  slash: 5,
  question: 15,
  ampersand: 5,
  /** Taken off for each `search`, `proxy` or `gate`. */
  word: 20,
};

/** How promising an address looks by itself. A home page outweighs any other. */
export function urlWeight(url: URL, depth: number, weights: typeof URL_WEIGHTS): number {
  const address = url.pathname + url.search;
  const count = (pattern: RegExp, text = address): number => text.match(pattern)?.length ?? 0;
  const penalty =
    depth * weights.depth +
    count(/\//g) * weights.slash +
    count(/\?/g) * weights.question +
    count(/&/g) * weights.ampersand +
    count(/search|proxy|gate/gi, url.href) * weights.word;
  return Math.max(0, weights.start - penalty) + (isHomePage(url) ? weights.start + 1 : 0);
}
