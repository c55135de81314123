import type { Element } from 'domhandler';
import { frequent } from '../../collections.js';
import { childElements, closest, findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { TUNING } from '../tuning.js';
import { ancestorsOf, hrefOf, isUnseen, type Item } from './markup.js';
import { measure } from './measure.js';
import { partsOf } from './parts.js';
import type { Region } from './regions.js';
import { plainRules } from './rules.js';
import { isAround } from './surroundings.js';
import { headingRow } from './table.js';

/** The only record of an answer, which no repetition gives away. Without `others` to compare with, only a table's row is trusted. */
export function loneRegion(
  { root }: Page,
  isNew: (item: Item) => boolean,
  others: readonly Page[],
): Region | undefined {
  const candidates = findElements(root, ({ name }) => /^(?:tr|li|article|div|section|dl|table)$/.test(name));
  const find = (test: (element: Element) => boolean): Element | undefined =>
    candidates.findLast(
      (element) =>
        test(element) &&
        isNew([element]) &&
        !closest(element, (outer) => isUnseen(outer) || (outer.name !== 'body' && isAround(outer))),
    );
  const hrefs = others.flatMap((other) => [...new Set(findElements(other.root).flatMap((link) => hrefOf(link) ?? []))]);
  const standing = new Set(frequent(hrefs, others.length));
  const lone =
    find(isOnlyRow) ?? (others.length > 0 ? (find(isFactSheet) ?? find((card) => isCard(card, standing))) : undefined);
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
  if (length > TUNING.lone.length || controls > 0) return false;
  const { values } = partsOf([element], plainRules());
  return values.filter(({ place }) => place.label).length >= TUNING.lone.labels;
}

/** A heading over a message is no card, though a breadcrumb or a link to the help gives it a link. */
function isCard(element: Element, standing: ReadonlySet<string>): boolean {
  const { length, linked, headings, links, controls } = measure([element]);
  const isOwnLink = (link: Element): boolean => {
    const href = hrefOf(link);
    return href !== undefined && !standing.has(href) && !ancestorsOf(link).some(isAround);
  };
  const isEntry = element.name === 'li' || element.name === 'article' || headings === 1;
  return (
    isEntry &&
    links.length <= 3 &&
    linked > 0 &&
    length > linked + 10 &&
    length < TUNING.lone.length &&
    controls === 0 &&
    [element, ...findElements(element)].some(isOwnLink)
  );
}
