import type { Link } from '../page/links.js';
import { runsOf } from '../text/words.js';
import type { GistContext } from './gist.js';
import { Recent } from './recent.js';

/** Fewer links that lengthen a query are views of one page, such as one for printing. */
const LEAST_FILTERS = 4;
const REMEMBERED = { paths: 1000, words: 2000 };

/** Finds the filters of a listing: the links that add to its own query. Their captions turn up in its results. */
export class Filters {
  private readonly paths = new Recent<string, { filterWords: Set<string>; isFiltered: boolean }>(REMEMBERED.paths);

  learn(url: URL, links: readonly Link[]): Pick<GistContext, 'filterWords' | 'isFiltered'> {
    const own = termsOf(url);
    const path = url.origin + url.pathname;
    const known = this.paths.get(path) ?? { filterWords: new Set<string>(), isFiltered: false };
    if (own.length === 0) return { filterWords: new Set(), isFiltered: false };
    const filters = links.filter(({ url: target }) => {
      if (target.search.length <= url.search.length || target.pathname !== url.pathname) return false;
      const terms = termsOf(target);
      return terms.length > own.length && own.every((term) => terms.includes(term));
    });
    if (known.filterWords.size < REMEMBERED.words) {
      for (const word of filters.flatMap(({ text }) => runsOf(text))) if (/\D/.test(word)) known.filterWords.add(word);
    }
    known.isFiltered ||= filters.length >= LEAST_FILTERS;
    this.paths.set(path, known);
    return known;
  }
}

const termsOf = ({ search }: URL): string[] =>
  search
    .slice(1)
    .split(/[&,+|]|%2C/i)
    .filter(Boolean);
