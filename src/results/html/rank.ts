import type { Element, ParentNode } from 'domhandler';
import { closest, parentElement } from '../../page/dom.js';
import { frequent, median, share, sum, weigh } from '../tally.js';
import { type Measure, measure } from './measure.js';
import { headingRow } from './naming.js';
import { findRegions, type Region } from './regions.js';
import { likeness, shapeOf } from './shape.js';
import { isLandmark, isNamedAround, nameWords } from './surroundings.js';

export interface Ranked extends Region {
  readonly measures: readonly Measure[];
  readonly features: Features;
  readonly score: number;
}

/** What makes a region a page's records. Sizes are logarithms; the rest are shares of the items. */
const WEIGHTS = {
  /** Distinct items. */
  count: 1.6,
  /** Text in an item that the others lack. */
  ownText: 1.2,
  /** Separate runs of text in an item. */
  parts: 0.8,
  ownLink: 1.5,
  heading: 0.7,
  image: 0.3,
  priceOrDate: 0.5,
  /** Rows under column headings. */
  tabular: 1.5,
  alike: 1.5,
  /** Called a result, a product or the like, or inside something that is. */
  named: 1.5,
  /** Nothing but links, as in a menu. */
  onlyLinks: -1.5,
  /** A short label with a tick box or a count. */
  facet: -2,
  inLandmark: -3,
  namedAround: -1.5,
  /** The item is a row or a section that holds several records. */
  holdsList: -3,
  /** The item is a part of a larger one that repeats as often. */
  partOfItem: -1.5,
};
type Features = Record<keyof typeof WEIGHTS, number>;

const RECORD_WORDS = /^(?:search)?(?:results?|hits?|products?|records?|listings?)$/;
/** The items that are measured. */
const SAMPLED = 60;

/** The page's regions, the likeliest to be its records first. */
export function rankRegions(root: ParentNode): Ranked[] {
  const regions = findRegions(root).map((region) => ({
    ...region,
    measures: region.items.slice(0, SAMPLED).map(measure),
  }));
  const nesting = nestingOf(regions);
  const ranked = regions.map((region) => {
    const features = { ...contentFeatures(region), ...placeFeatures(region), ...nesting(region) };
    return { ...region, features, score: weigh(features, WEIGHTS) };
  });
  return ranked.sort((a, b) => b.score - a.score);
}

type Measured = Pick<Ranked, 'items' | 'span' | 'measures'>;

function contentFeatures({ items, measures }: Measured) {
  const most = Math.max(2, measures.length * 0.6);
  const commonRuns = new Set(
    frequent(
      measures.flatMap(({ runs }) => [...new Set(runs)]),
      most,
    ),
  );
  const sharedLinks = new Set(
    frequent(
      measures.flatMap(({ links }) => [...new Set(links.map(({ href }) => href))]),
      2,
    ),
  );
  const distinct = new Set(measures.map(({ runs }) => runs.join())).size / measures.length;
  const shapes = items.slice(0, SAMPLED).map(([start]) => shapeOf(start));
  return {
    count: Math.log(Math.min(items.length * distinct, 50)),
    ownText: Math.log(
      1 + Math.min(300, median(measures.map(({ runs }) => sum(runs, (run) => (commonRuns.has(run) ? 0 : run.length))))),
    ),
    parts: Math.log(Math.min(10, median(measures.map(({ runs }) => runs.length))) || 1),
    ownLink: share(measures, ({ links }) => links.some(({ href }) => !sharedLinks.has(href))),
    heading: share(measures, ({ headings }) => headings > 0),
    image: share(measures, ({ images }) => images > 0),
    priceOrDate: share(measures, ({ facts }) => facts > 0),
    alike: median(shapes.slice(1).map((shape, i) => likeness(shape, shapes[i] ?? shape))),
    onlyLinks: share(measures, ({ length, linked }) => linked > length * 0.9),
    facet: share(
      measures,
      ({ runs, length, controls }) =>
        runs.length <= 2 && length < 50 && (controls > 0 || /(?:^|\()\d[\d,. ]*\)?$/.test(runs.at(-1) ?? '')),
    ),
  };
}

function placeFeatures({ items }: Measured) {
  const starts = items.slice(0, SAMPLED).map(([start]) => start);
  const within = (levels: number, test: (element: Element) => boolean): number =>
    share(starts.slice(0, 5), (start) => {
      let element: Element | undefined = start;
      for (
        let level = 0;
        element && element.name !== 'body' && level < levels;
        level++, element = parentElement(element)
      )
        if (test(element)) return true;
      return false;
    });
  const [first] = starts;
  return {
    tabular: Number(first?.name === 'tr' && headingRow(first) !== undefined),
    named: within(4, (element) => nameWords(element).some((word) => RECORD_WORDS.test(word))),
    inLandmark: within(Infinity, isLandmark),
    namedAround: within(7, isNamedAround),
  };
}

/** How each region stands to those inside and around it. */
function nestingOf(regions: readonly Measured[]): (region: Measured) => Pick<Features, 'holdsList' | 'partOfItem'> {
  const usualLength = ({ measures }: Measured): number => sum(measures, ({ length }) => length) / measures.length;
  const around = new Map<unknown, Measured[]>();
  for (const region of regions)
    for (const node of region.items.flat()) around.set(node, [...(around.get(node) ?? []), region]);
  const holds = new Map<Measured, number>();
  const parts = new Set<Measured>();
  for (const inner of regions) {
    const outers = new Set<Measured>();
    closest(inner.items[inner.items.length >> 1]?.[0] as Element, (element) => {
      for (const outer of around.get(element) ?? []) if (outer !== inner) outers.add(outer);
      return false;
    });
    for (const outer of outers) {
      const times = inner.items.length / outer.items.length;
      const covered = (usualLength(inner) * times) / usualLength(outer);
      const isRich =
        median(inner.measures.map(({ runs }) => runs.length)) > 1 &&
        share(inner.measures, ({ links }) => links.length > 0) > 0.8;
      if (times >= 1.5 && covered > 0.7 && isRich) holds.set(outer, 1);
      if (times < 1.2 && times > 0.5 && covered < 0.97) parts.add(inner);
    }
  }
  return (region) => ({ holdsList: holds.get(region) ?? 0, partOfItem: Number(parts.has(region)) });
}
