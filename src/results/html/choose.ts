import type { Page } from '../../page/page.js';
import { share } from '../tally.js';
import { clean, seenText } from './markup.js';
import { childElements } from '../../page/dom.js';
import { rankRegions } from './rank.js';
import type { Region } from './regions.js';

const wholeText = (page: Page): string => clean(childElements(page.root).map(seenText).join(''));

/** The region of `page` that answers its query. `others` do not answer it; `repeat` does. */
export function chooseRegion(page: Page, others: readonly Page[], _repeat?: Page): Region | undefined {
  const elsewhere = others.map(wholeText);
  const [first] = rankRegions(page.root)
    .map((region) => ({
      region,
      score: region.score - 2 * share(region.texts, (text) => elsewhere.some((other) => other.includes(text))),
    }))
    .sort((a, b) => b.score - a.score);
  return first && first.score > 6 ? first.region : undefined;
}
