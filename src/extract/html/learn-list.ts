import { type Element, isTag } from 'domhandler';

import type { Query } from '../../forms/model.js';
import { childElements, findElement } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import type { HtmlList } from '../layout.js';
import { frequent, share } from '../../collections.js';
import { stemsOf } from './inline.js';
import { learnFields } from './learn-fields.js';
import { isPager, readingOf } from './list.js';
import { clean, hasWords, isCell, isFolded, previousElement, seenText, stepOf } from './markup.js';
import { matcherOf } from './matcher.js';
import { partsOf, plainReading } from './parts.js';
import { type Item, itemFrom, type Region } from './regions.js';
import { distinction, exclusion, selectorFor } from './selector.js';
import { headingRow } from './table.js';

/** The region that the user's selector names. */
export function selectRegion(page: Page, selector: string): Region | undefined {
  const matches = matcherOf(selector)(page.root);
  return matches.length > 0 ? { items: matches.map((element) => [element]), span: 1 } : undefined;
}

/** A description of `found` that finds the records on the site's other result pages too. */
export function learnList(page: Page, found: Region, query: Query, chosen?: string): HtmlList {
  if (chosen) return { ...learnFields(found, query), selector: chosen };
  const grid = gridOf(found);
  const headings = grid ? undefined : plainHeadings(found.items.map(([start]) => start));
  const skip = headings ? [clean(seenText(headings))] : [];
  const isRecord = ([start]: Item): boolean =>
    !skip.includes(clean(seenText(start))) && !isPager(start, partsOf([start], plainReading()));
  const region = withFoldedRows({ ...found, items: found.items.filter(isRecord) });
  const { intruders = [], leaders = 0 } = region;
  const starts = region.items.map(([start]) => start);
  const list = learnFields(
    region,
    query,
    grid?.headings ? { headings: grid.headings, span: region.span } : { headings },
  );
  const reading = { ...readingOf(list), stems: stemsOf(query) };
  const placesIn = (element: Element): string[] => [
    ...new Set(partsOf([element], reading).values.map(({ place }) => place.path)),
  ];

  const places = starts.flatMap(placesIn);
  const usual = frequent(places, starts.length * 0.8);
  // Records of several kinds may have no place in common.
  const shape = usual.length > 0 ? usual : frequent(places, starts.length * 0.3);
  const fit = (element: Element): number => placesIn(element).filter((place) => shape.includes(place)).length;
  const weakest = starts.reduce((least, start) => Math.min(least, fit(start)), Infinity);
  const path = selectorFor(starts.slice(leaders), page);
  const matched = new Set(matcherOf(path)(page.root));
  const followers = region.items.flatMap((item) => item.slice(1).filter(isTag));
  const lookalikes = followers.filter((other) => matched.has(other) && fit(other) >= weakest);
  const selector = [
    ...(leaders > 0 ? [selectorFor(starts.slice(0, leaders), page)] : []),
    path + (grid?.selector ?? exclusion(starts, intruders) + distinction(starts, lookalikes, page)),
  ].join(', ');
  const own = new Set(starts);
  const strangers = matcherOf(selector)(page.root).filter((element) => !own.has(element));
  // As lenient as the strangers allow: a record that is left out is lost without a trace.
  const needed = strangers.map((stranger) => fit(stranger) + 1).filter((least) => least <= weakest);
  const least = Math.min(
    weakest,
    needed.reduce((a, b) => Math.max(a, b), Math.ceil(shape.length / 3)),
  );
  const advert = frequent(intruders.flatMap(placesIn), intruders.length).find((place) => !places.includes(place));
  return { ...list, selector, shape, least, skip, ...(advert !== undefined && { advert }) };
}

/** Where only counting tells a record's first cell from its others: the end of a selector, and the first heading. */
function gridOf({ items, span }: Region): { selector: string; headings?: Element } | undefined {
  const [start, ...rest] = items[0] ?? [];
  if (!start?.parent || rest.some((node) => isTag(node) && node.name === 'hr')) return undefined;
  const markupOf = (cell: Element): string =>
    `${stepOf(cell)} ${partsOf([cell], plainReading())
      .values.map(({ place }) => place.path)
      .join()}`;
  if (!rest.some((node) => isTag(node) && markupOf(node) === markupOf(start))) return undefined;
  const cells = childElements(start.parent);
  const first = cells.indexOf(start);
  if (!items.every(([each], i) => cells[first + i * span] === each)) return undefined;
  return { selector: `:nth-child(${span}n+${first + 1})`, ...(first === span && { headings: cells[0] }) };
}

/** Where each record is followed by a hidden element that a click opens, that element belongs to it. */
function withFoldedRows(region: Region): Region {
  const items = region.items.map(([start]) => itemFrom(start, 2, (next) => !isFolded(next)));
  return region.span === 1 && items.every((item) => item.slice(1).some(isTag)) ? { ...region, items, span: 2 } : region;
}

/** A first row of ordinary cells that names the columns: it is styled apart, or has words where the rest have numbers. */
function plainHeadings(starts: readonly Element[]): Element | undefined {
  const [first] = starts;
  if (!first || starts.length < 2 || headingRow(first)) return undefined;
  // Tables are also built from other elements. Those may be cards, so their headings must be marked as such.
  const isTable = first.name === 'tr';
  const cellsOf = (row: Element): Element[] => childElements(row).filter((cell) => !isTable || isCell(cell));
  const isHeadings = (row: Element | undefined, rest: readonly Element[]): boolean => {
    const cells = row ? cellsOf(row).filter((cell) => hasWords(seenText(cell))) : [];
    if (!row || cells.length < 2 || cellsOf(row).length !== cellsOf(rest[0] ?? row).length) return false;
    if (cells.some((cell) => /\d/.test(seenText(cell)) || clean(seenText(cell)).length > 40)) return false;
    const isBold = (other: Element): boolean =>
      cellsOf(other).every(
        (cell) => !hasWords(seenText(cell)) || findElement(cell, ({ name }) => name === 'b' || name === 'strong'),
      );
    const isNamed = (other: Element): boolean =>
      /head|hdr|title|caption/i.test(`${other.attribs.class ?? ''} ${cellsOf(other)[0]?.attribs.class ?? ''}`);
    const standsOut = (test: (other: Element) => boolean): boolean => test(row) && !rest.some(test);
    const overNumbers = cellsOf(row).some(
      (cell, i) =>
        hasWords(seenText(cell)) && share(rest, (other) => /\d/.test(seenText(cellsOf(other)[i] ?? cell))) === 1,
    );
    const isMarked = (other: Element): boolean =>
      /head(?!line)|hdr/i.test(other.attribs.class ?? '') || cellsOf(other)[0]?.attribs.role === 'columnheader';
    return isTable ? standsOut(isBold) || standsOut(isNamed) || overNumbers : standsOut(isMarked);
  };
  const above = previousElement(first);
  return isHeadings(above, starts)
    ? above
    : isHeadings(
          first,
          starts.filter((row) => seenText(row) !== seenText(first)),
        )
      ? first
      : undefined;
}
