import type { Element } from 'domhandler';
import { childElements, closest, findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { isUnseen, type Item } from './markup.js';
import { measure } from './measure.js';
import { partsOf, plainRules } from './parts.js';
import type { Region } from './regions.js';
import { isAround } from './surroundings.js';
import { headingRow } from './table.js';

const FEWEST_LABELS = 3;
const LARGEST_CARD = 1500;

/** The only record of an answer, which no repetition gives away. Without `compared`, only a table's row is trusted. */
export function loneRegion({ root }: Page, isNew: (item: Item) => boolean, compared: boolean): Region | undefined {
  const candidates = findElements(root, ({ name }) => /^(?:tr|li|article|div|section|dl|table)$/.test(name));
  const find = (test: (element: Element) => boolean): Element | undefined =>
    candidates.findLast(
      (element) =>
        test(element) &&
        isNew([element]) &&
        !closest(element, (outer) => isUnseen(outer) || (outer.name !== 'body' && isAround(outer))),
    );
  const lone = find(isOnlyRow) ?? (compared ? (find(isFactSheet) ?? find(isCard)) : undefined);
  return lone && { items: [[lone]], span: 1 };
}

function isOnlyRow(row: Element): boolean {
  const heading = row.name === 'tr' ? headingRow(row) : undefined;
  if (!heading || heading === row || childElements(row).length !== childElements(heading).length) return false;
  return (
    row.parent !== null &&
    childElements(row.parent).every((other) => other === row || other === heading) &&
    measure([row]).runs.length > 1
  );
}

function isFactSheet(element: Element): boolean {
  const { length, controls } = measure([element]);
  if (length > LARGEST_CARD || controls > 0) return false;
  const { values } = partsOf([element], plainRules());
  return values.filter(({ place }) => place.label).length >= FEWEST_LABELS;
}

function isCard(element: Element): boolean {
  const { length, linked, headings, links, controls } = measure([element]);
  const isEntry = element.name === 'li' || element.name === 'article' || headings === 1;
  return (
    isEntry &&
    links.length > 0 &&
    links.length <= 3 &&
    linked > 0 &&
    length > linked + 10 &&
    length < LARGEST_CARD &&
    controls === 0
  );
}
