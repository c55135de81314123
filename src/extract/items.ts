// Where a page draws records, whether they were read from it or from a reply.
import { type Element, isText } from 'domhandler';
import { tally } from '../collections.js';
import { choiceOf } from '../forms/choices.js';
import { isAddress, isClickable } from '../forms/elements.js';
import { mayPress } from '../forms/links.js';
import { closest, findElements, lineageOf, textOf, tidy } from '../page/dom.js';
import { type Page, resolveUrl } from '../page/page.js';
import { words } from '../text/lexicon.js';
import type { FoundRecord } from './answer.js';
import { leavesOf } from './json/paths.js';
import { isStepCaption } from './pager/captions.js';

/** For each record that the page shows, the largest element that holds it and no other. */
export function itemsOf(page: Page, records: readonly Pick<FoundRecord, 'fields'>[]): Element[] {
  const holders = new Map<string, Element>();
  for (const element of findElements(page.root, ({ name }) => name !== 'option' && name !== 'title')) {
    for (const node of element.children) if (isText(node)) holders.set(tidy(node.data), element);
  }
  const values = records.map(({ fields }) => leavesOf(fields).sort((a, b) => b.length - a.length));
  const times = tally(values.flatMap((own) => [...new Set(own)]));
  const anchors = values.flatMap(
    (own) => holders.get(own.find((text) => times.get(text) === 1 && holders.has(text)) ?? '\0') ?? [],
  );
  const held = tally(anchors.flatMap((anchor) => lineageOf(anchor)));
  if (anchors.length < 2) return anchors;
  return anchors.map(
    (anchor) => lineageOf(anchor).findLast((level) => held.get(level) === 1 && !isGroup(level)) ?? anchor,
  );
}

/** A heading over a table makes a group, though it may hold only one record. */
const isGroup = ({ name }: Element): boolean =>
  name === 'section' || name === 'tbody' || name === 'ul' || name === 'ol';

/** Where an element stands to `items`: how many levels above them they meet, and on which side. Undefined inside one. */
export function distanceFrom(
  page: Page,
  items: readonly Element[],
): (element: Element) => { distance: number; follows: boolean } | undefined {
  const listed = new Set(items);
  const order = new Map(findElements(page.root).map((element, place) => [element, place]));
  const levels = new Map(items.flatMap((item) => lineageOf(item).map((level, height) => [level, height] as const)));
  const lastItem = items.at(-1);
  const last = (lastItem && order.get(lastItem)) ?? 0;
  return (element) => {
    const meeting = closest(element, (level) => levels.has(level));
    if (meeting && listed.has(meeting)) return undefined;
    return { distance: (meeting && levels.get(meeting)) ?? 0, follows: (order.get(element) ?? 0) > last };
  };
}

/** A control that offers more of a group than the page shows. Without an address, only a script can follow it. */
export interface FurtherList {
  readonly caption: string;
  readonly url?: string;
}

const LEVELS_TO_GROUP = 3;

/** "See all 12" under or over a group of records, in any language: by its words, or by a count above the group's. */
export function furtherLists(page: Page, records: readonly FoundRecord[]): FurtherList[] {
  const own = new Set(records.map(({ url }) => url));
  const addressOf = ({ attribs: { href } }: Element) => (isAddress(href) ? resolveUrl(href, page.base) : undefined);
  const offers = findElements(page.root, isClickable).filter((element) => {
    const caption = textOf(element).toLowerCase();
    const says = words.seeAll.test(caption) || (/\d/.test(caption) && /\p{L}/u.test(caption));
    return says && !own.has(addressOf(element) ?? '') && !isStepCaption(caption);
  });
  const items = offers.length > 0 ? itemsOf(page, records) : [];
  const held = tally(items.flatMap((item) => lineageOf(item)));
  return offers.flatMap((element) => {
    const group = lineageOf(element, LEVELS_TO_GROUP + 1).find((level, i) => i > 0 && held.has(level));
    const shown = group && !items.includes(group) ? (held.get(group) ?? 0) : 0;
    const caption = textOf(element);
    const isMore = (caption.match(/\d+/g) ?? []).some((number) => Number(number) > shown);
    // Beside the whole list, a link with a count is a filter.
    const isOffer = words.seeAll.test(caption.toLowerCase())
      ? (isMore && choiceOf(element).label !== '') || shown < items.length
      : isMore && shown < items.length;
    const url = addressOf(element);
    return shown > 0 && isOffer && (url === undefined || mayPress(element, page, items)) ? [{ caption, url }] : [];
  });
}
