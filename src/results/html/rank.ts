import { isTag, type ParentNode } from 'domhandler';
import { closest, findElements } from '../../page/dom.js';
import { median, share } from '../tally.js';
import { clean, hrefOf } from './markup.js';
import { findRegions, type Region, textOfItem } from './regions.js';

export interface Ranked extends Region {
  readonly score: number;
  readonly texts: readonly string[];
}

const AROUND = new Set(['nav', 'aside', 'header', 'footer']);

/** The page's regions, the likeliest to be its records first. */
export function rankRegions(root: ParentNode): Ranked[] {
  return findRegions(root)
    .map((region) => {
      const texts = region.items.map((item) => clean(textOfItem(item)));
      const inner = region.items.map((item) => item.filter(isTag).flatMap((element) => findElements(element)));
      const around = share(region.items, ([first]) => closest(first, ({ name }) => AROUND.has(name)) !== undefined);
      const score =
        1.5 * Math.log(new Set(texts).size) +
        Math.log(Math.min(400, median(texts.map((text) => text.length)))) +
        1.5 * Math.log(1 + Math.min(8, median(inner.map((elements) => elements.length)))) +
        share(inner, (elements) => elements.some(hrefOf)) -
        3 * around;
      return { ...region, texts, score };
    })
    .sort((a, b) => b.score - a.score);
}
