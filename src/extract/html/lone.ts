import type { Element } from 'domhandler';
import { childElements, closest, findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { sharedBy } from '../../collections.js';
import { TUNING } from '../tuning.js';
import { ancestorsOf, elementsOf, hrefOf, hrefsIn, isUnseen, type Item } from './markup.js';
import { measure } from './measure.js';
import { partsOf } from './parts.js';
import { plainRules } from './rules.js';
import { isAround } from './surroundings.js';
import { headingRow } from './table.js';

/** The only record of an answer, which no repetition gives away. Without `others` to compare with, only a table's row is trusted. */
export function loneItem({ root }: Page, isNew: (item: Item) => boolean, others: readonly Page[]): Item | undefined {
  const candidates = findElements(root, ({ name }) => /^(?:tr|li|article|div|section|dl|table)$/.test(name));
  const isApart = (outer: Element): boolean => isUnseen(outer) || (outer.name !== 'body' && isAround(outer));
  const find = (test: (element: Element) => boolean): Element | undefined =>
    candidates.findLast((element) => test(element) && isNew([element]) && !closest(element, isApart));
  const standing = new Set(sharedBy(others, (other) => hrefsIn(other.root)));
  const lone =
    find(isOnlyRow) ?? (others.length > 0 ? (find(isFactSheet) ?? find((card) => isCard(card, standing))) : undefined);
  return lone && [lone];
}

function isOnlyRow(row: Element): boolean {
  const heading = row.name === 'tr' ? headingRow(row) : undefined;
  if (!heading || heading === row || childElements(row).length !== childElements(heading).length) return false;
  const isAlone = row.parent !== null && childElements(row.parent).every((other) => other === row || other === heading);
  return isAlone && measure([row]).runs.length > 1;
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
  const hasOwnText = linked > 0 && length > linked + 10 && length < TUNING.lone.length;
  return isEntry && hasOwnText && links.length <= 3 && controls === 0 && elementsOf([element]).some(isOwnLink);
}
