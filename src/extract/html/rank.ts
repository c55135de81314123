import { type Element, isTag, isText, type ParentNode } from 'domhandler';
import { groupBy, median, share, sharedBy, sum, weigh } from '../../collections.js';
import { childElements, findElement, INLINE, parentElement } from '../../page/dom.js';
import { LOOKS } from '../tuning.js';
import { cycleOf } from './cycles.js';
import { labelIn } from './labels.js';
import { ancestorsOf, hasWords, isMarkedHighlight, type Item, linkFormIn, linkIn, previousElement } from './markup.js';
import { likeness, measure, type ItemMeasure, shapeOf } from './measure.js';
import { findRegions, type Region } from './regions.js';
import { isLandmark, isNamedAround, isOffered, nameWords } from './surroundings.js';
import { headingRow, isBold } from './table.js';

export type Ranked = ReturnType<typeof rankRegions>[number];

const RECORD_WORDS = /^(?:search)?(?:results?|hits?|products?|records?|listings?)$/;
/** The items that are measured. */
const SAMPLED = 60;

/** The page's regions, the likeliest to be its records first. */
export function rankRegions(root: ParentNode) {
  const regions = findRegions(root).map((region) => {
    const measures = region.items.slice(0, SAMPLED).map(measure);
    return { ...region, measures, content: contentFeatures(region, measures) };
  });
  const nesting = nestingOf(regions);
  const ranked = regions.map((region) => {
    const features: typeof LOOKS = { ...region.content, ...placeFeatures(region), ...nesting(region) };
    return { ...region, features, score: weigh(features, LOOKS) };
  });
  return ranked.sort((a, b) => b.score - a.score);
}

interface Measured extends Region {
  readonly measures: readonly ItemMeasure[];
  readonly content: ReturnType<typeof contentFeatures>;
}

function contentFeatures({ items }: Region, measures: readonly ItemMeasure[]) {
  const commonRuns = new Set(sharedBy(measures, ({ runs }) => runs, Math.max(2, measures.length * 0.6)));
  const sharedLinks = new Set(sharedBy(measures, ({ links }) => links.map(({ href }) => href), 2));
  const ownLength = ({ runs }: ItemMeasure): number => sum(runs, (run) => (commonRuns.has(run) ? 0 : run.length));
  const sample = items.slice(0, SAMPLED);
  const distinct = new Set(measures.map(({ runs }) => runs.join())).size / measures.length;
  const [first, second] = items.map(([start]) => start);
  const isTabular =
    first?.name === 'tr' &&
    (headingRow(first) !== undefined ||
      (measures[0]?.runs.length === childElements(first).length && isBold(first) && !isBold(second ?? first)));
  const shapes = sample.map(([start]) => shapeOf(start));
  return {
    count: Math.log(Math.min(items.length * distinct, 50)),
    ownText: Math.log(1 + Math.min(300, median(measures.map(ownLength)))),
    parts: Math.log(Math.min(10, median(measures.map(({ runs }) => runs.length))) || 1),
    ownLink: share(measures, ({ links }) => links.some(({ href }) => !sharedLinks.has(href))),
    heading: share(measures, ({ headings }) => headings > 0),
    highlighted: share(sample, (item) => item.some((node) => isTag(node) && findElement(node, isMarkedHighlight))),
    image: share(measures, ({ images }) => images > 0),
    alike: median(shapes.slice(1).map((shape, i) => likeness(shape, shapes[i] ?? shape))),
    section: share(measures, ({ links, headings }) => headings > 4 || links.length > 20),
    bare: share(measures, ({ runs, links, length }) => runs.length < 2 && links.length === 0 && length < 80),
    cyclic: Number((cycleOf(items.map(([start]) => start))?.variety ?? 0) > 0.5),
    swallows: share(sample, swallowsRecord),
    holdsForm: Number(measures.filter(({ boxes }) => boxes > 0).length === 1),
    tabular: Number(isTabular),
    few: 1 / (items.length - 1),
    onlyLinks: isTabular ? 0 : share(measures, isOnlyLinks),
    facet: share(measures, isFacet),
  };
}

const isOnlyLinks = ({ length, linked, links, runs }: ItemMeasure): boolean =>
  linked > length * 0.9 && links.length * 2 > runs.length;

const isFacet = ({ runs, length, controls }: ItemMeasure): boolean =>
  runs.length <= 2 && length < 50 && (controls > 0 || /(?:^|\()\d[\d,. ]*\)?$/.test(runs.at(-1) ?? ''));

function swallowsRecord([start, ...rest]: Item): boolean {
  const twins = INLINE.has(start.name) ? [] : rest.filter(isTag).filter(({ name }) => name === start.name);
  const form = twins.length > 0 && linkFormIn(start);
  return twins.some((twin) => form && linkFormIn(twin) === form && linkIn(twin) !== linkIn(start));
}

const followsWords = ({ name, prev }: Element): boolean =>
  INLINE.has(name) && prev !== null && isText(prev) && hasWords(prev.data);

function placeFeatures({ items }: Measured) {
  const starts = items.slice(0, SAMPLED).map(([start]) => start);
  const within = (levels: number, test: (element: Element) => boolean): number =>
    share(starts.slice(0, 5), (start) => ancestorsOf(start, levels).some(test));
  const [first] = starts;
  const labels = new Set(starts.flatMap((start) => inlineLabel(start) ?? inlineLabel(previousElement(start)) ?? []));
  return {
    named: within(4, (element) => nameWords(element).some((word) => RECORD_WORDS.test(word))),
    labelled: labels.size / starts.length,
    inProse: share(starts, followsWords),
    inLandmark: within(Infinity, isLandmark),
    offered: Number(first !== undefined && isOffered(first)),
    inSideBar: within(3, ({ name }) => name === 'aside'),
    namedAround: within(7, isNamedAround),
  };
}

const inlineLabel = (element?: Element): string | undefined =>
  element && INLINE.has(element.name) ? labelIn(element) : undefined;

/** How each region stands to those inside and around it. */
function nestingOf(regions: readonly Measured[]) {
  const nodes = regions.flatMap((region) => region.items.flat().map((node) => ({ node, region })));
  const owners = groupBy(nodes, ({ node }) => node);
  const holders = new Set<Measured>();
  const parts = new Set<Measured>();
  for (const inner of regions) {
    const middle = inner.items[inner.items.length >> 1]?.[0];
    const isList = looksLikeList(inner);
    for (let element = middle; element; element = parentElement(element)) {
      for (const { region: outer } of owners.get(element) ?? []) {
        const times = inner.items.length / outer.items.length;
        const covered = (usualLength(inner) * times) / usualLength(outer);
        if (times >= 1.5 && covered > 0.6 && isList) holders.add(outer);
        const isInside = element !== middle || (outer.span > inner.span && times < 1.2);
        const mostParts = isList ? 1.2 : inner.content.ownLink < 0.8 ? Infinity : 4;
        if (isInside && times > 0.5 && times < mostParts && outer.content.alike > 0.7) parts.add(inner);
      }
    }
  }
  return (region: Measured) => ({ holdsList: Number(holders.has(region)), partOfItem: Number(parts.has(region)) });
}

const usualLength = ({ measures }: Measured): number => sum(measures, ({ length }) => length) / measures.length;

/** Like items that each have several parts, and so are not themselves the parts of one record. */
const looksLikeList = ({ content, items }: Measured): boolean =>
  !items.every(([start]) => isMarkedHighlight(start)) &&
  !content.cyclic &&
  content.alike > 0.75 &&
  content.parts >= Math.log(content.ownLink > 0.8 ? 2 : 3);
