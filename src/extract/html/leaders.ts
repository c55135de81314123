import type { Element } from 'domhandler';
import { closest, contains, parentElement } from '../../page/dom.js';
import { TUNING } from '../tuning.js';
import { elementsBefore, elementsOf, isUnseen, type Item, linkFormIn, linkIn, stepOf } from './markup.js';
import { likeness, measure, shapeOf } from './measure.js';
import type { Region } from './regions.js';
import { isAround } from './surroundings.js';

/** How many ancestors of the list are searched. */
const REACH = 3;
const MOST = 2;

/**
 * Adds the first records of an answer where they stand just before the container of the rest. They must have the same
 * markup, unless `isCounted` says that the page's own count includes so many more.
 */
export function withLeaders(
  region: Region,
  isNew: (item: Item) => boolean,
  isCounted: (items: number) => boolean,
): Region {
  const { items, span } = region;
  const [first] = items[0] ?? [];
  if (!first || span > 1 || isCounted(items.length)) return region;
  const listed = new Set(items.map(([start]) => linkIn(start)));
  const candidates = linkedBefore(first).filter((element) => !listed.has(linkIn(element)) && isNew([element]));
  const twins = candidates.filter(
    (element) => stepOf(element) === stepOf(first) && likeness(shapeOf(element), shapeOf(first)) >= TUNING.alike.twins,
  );
  const cards = outermost(
    candidates.filter((element) => linkFormIn(element) === linkFormIn(first) && measure([element]).runs.length > 1),
  );
  const leaders = isCounted(items.length + cards.length) ? cards : outermost(twins);
  if (leaders.length === 0 || leaders.length > MOST) return region;
  return { ...region, items: [...leaders.map((leader): Item => [leader]), ...items], leaders: leaders.length };
}

/** What holds a link between the start of `first`'s nearest ancestors and its own list, in document order. */
function linkedBefore(first: Element): Element[] {
  const before = [...elementsBefore(parentElement(first) ?? first, REACH)]
    .reverse()
    .flatMap((one) => elementsOf([one]));
  const isApart = (element: Element): boolean => !contains(element, first) && (isUnseen(element) || isAround(element));
  return before.filter((element) => linkIn(element) !== undefined && !closest(element, isApart));
}

const outermost = (elements: readonly Element[]): Element[] =>
  elements.filter((element) => !elements.some((other) => other !== element && contains(other, element)));
