import type { Element } from 'domhandler';
import { childElements, closest, parentElement } from '../../page/dom.js';
import { best, median, share } from '../tally.js';
import { kindOf } from '../values.js';
import { clean, isCell, isHeading, isStyling, mainClass, previousElement, seenText } from './markup.js';
import type { Part } from './parts.js';

/** Class words that say where an element sits and not what it holds. */
const FILLER = new Set(
  `field item result results search product card list listing views content inner wrapper wrap container box block cell
  value data row col column entry link span div body main meta info details left right top bottom`.split(/\s+/),
);

function columnOf(cell: Element): number {
  let column = 0;
  for (let at = previousElement(cell); at; at = previousElement(at)) column += Number(at.attribs.colspan) || 1;
  return column;
}

/** The row that names the columns of the table that `row` is in. */
export function headingRow(row: Element): Element | undefined {
  const table = closest(row, ({ name }) => name === 'table');
  const sections = table ? childElements(table) : [];
  const head = sections.find(({ name }) => name === 'thead');
  const rows = head ? childElements(head) : sections.flatMap(childElements).slice(0, 3);
  const filled = (candidate: Element): number =>
    childElements(candidate).filter((cell) => (head ?? cell.name === 'th') && clean(seenText(cell))).length;
  const heading = best(rows, filled);
  return heading && filled(heading) > 1 ? heading : undefined;
}

function columnHeading(element: Element, start: Element, headings: Element | undefined): string | undefined {
  const cell = closest(element, (candidate) => candidate.parent === start);
  if (!cell || !isCell(cell)) return undefined;
  const heading = headings && childElements(headings).findLast((other) => columnOf(other) <= columnOf(cell));
  const text = cell.attribs['data-label'] ?? (heading && clean(seenText(heading)));
  return text?.replace(/[\s:▲▼△▽↑↓⇅↕]{1,6}$/, '').slice(0, 80);
}

/** A class as words, unless a build tool made it up. */
function classWords(element: Element): string | undefined {
  const main = mainClass(element);
  if (isStyling(main) || /\d|^_/.test(main)) return undefined;
  const words = main
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[-_ ]+/);
  return (
    words
      .filter((word) => word.length > 2 && /[aeiouy]/.test(word) && !FILLER.has(word))
      .slice(-2)
      .join(' ') || undefined
  );
}

export interface Naming {
  /** The first element of the record that the first part comes from. */
  readonly start: Element;
  readonly headings: Element | undefined;
  readonly isTitle: boolean;
}

/** The name that a person would give to the field whose values are `parts`. */
export function nameOf(parts: readonly [Part, ...Part[]], { start, headings, isTitle }: Naming): string {
  const [{ place, element }] = parts;
  if (place.label) return place.label;
  const heading = columnHeading(element, start, headings);
  if (element.name === 'img') return 'image';
  if (heading) return heading;
  const property = element.attribs.itemprop ?? /\[([^\]]+)\]$/.exec(place.path)?.[1];
  if (property) return property;
  if (isTitle) return 'title';
  const kind = (['price', 'date', 'email'] as const).find(
    (one) => share(parts, ({ value }) => kindOf(value) === one) > 0.7,
  );
  const parent = parentElement(element);
  const named =
    element === start
      ? undefined
      : (classWords(element) ??
        (parent && parent !== start && (place.inList || parent.children.length === 1)
          ? classWords(parent)
          : undefined));
  if (named ?? kind) return named ?? kind ?? '';
  if (element.name === 'time') return 'date';
  if (element.name === 'address') return 'address';
  if (share(parts, ({ value }) => kindOf(value) === 'number') > 0.7) return 'number';
  if (share(parts, ({ value }) => /^\S*\d\S*$/.test(value)) > 0.9) return 'code';
  return median(parts.map(({ value }) => value.length)) > 30 ? 'description' : 'text';
}

/** How much a part looks like its record's title: in a heading, called so, a link, or in bold. */
export function titleLikeness({ element, place, value }: Part, start: Element): number {
  if (element.name === 'img' || place.inList || kindOf(value)) return 0;
  const within = (test: (ancestor: Element) => boolean): boolean => {
    const found = closest(element, (ancestor) => test(ancestor) || ancestor === start);
    return found !== undefined && test(found);
  };
  return (
    4 * Number(within(isHeading)) +
    3 * Number(within((ancestor) => ancestor !== start && /title|name|headline/i.test(mainClass(ancestor)))) +
    2 * Number(within(({ name }) => name === 'a')) +
    Number(within(({ name }) => name === 'b' || name === 'strong' || name === 'dt'))
  );
}
