import type { Element } from 'domhandler';
import { childElements, findElement, findElements } from '../page/dom.js';
import type { Fields } from './answer.js';
import { ancestorsOf, elementsBefore, elementsOf, hasWords, isCell, isUnseen, textIn } from './html/markup.js';
import { columnsOf, headingsIn, isBold, isHeadingCell, isRow } from './html/table.js';
import { freeName } from './values.js';

/** A table of like rows on a record's own page. */
export interface SubTable {
  readonly element: Element;
  /** Its caption, or the heading just above it. */
  readonly name?: string;
  readonly namedBy?: Element;
  readonly columns: readonly string[];
  readonly rows: readonly Fields[];
}

const LONGEST_NAME = 60;
const HEADING_REACH = 3;

const isTable = ({ name, attribs }: Element): boolean =>
  name === 'table' || /^(?:table|grid)$/.test(attribs.role ?? '');

/** `title` is the page's own heading, which names no table. */
export function subTable(element: Element, title?: Element): SubTable | undefined {
  if (!isTable(element) || findElement(element, isTable)) return undefined;
  const all = findElements(element, (row) => isRow(row) && !isUnseen(row) && hasWords(textIn(row)));
  const at = all.findIndex((row) => childElements(row).length > 1);
  const [head, ...body] = all.slice(Math.max(at, 0));
  if (at < 0 || !head || !isHeadings(head, body)) return undefined;
  const names: string[] = [];
  for (const heading of headingsIn(head)) names.push(freeName(heading || 'text', (name) => names.includes(name)));
  // A row of one wide cell is a remark, such as "None on file".
  const rows = body
    .filter((row) => childElements(row).length > 1 && textIn(row) !== textIn(head))
    .map((row) => {
      const cells = columnsOf(row);
      const texts = cells.map((cell, i) => [names[i] ?? 'text', cells[i - 1] === cell ? '' : textIn(cell)] as const);
      return Object.fromEntries(texts.filter(([, text]) => text));
    });
  const caption = childElements(element).find(({ name }) => name === 'caption') ?? all[at - 1];
  const named = caption ?? headingAbove(element);
  const written = named && named !== title ? textIn(named) : element.attribs['aria-label'];
  // The count in "Actions (2)" would give each record another field.
  const name = written?.replace(/[\s:：]*(?:\(?\d+\)?)?[\s:：]*$|^\d+ /g, '');
  return { element, columns: names, rows, ...(name && name.length <= LONGEST_NAME && { name, namedBy: named }) };
}

function isHeadings(row: Element, body: readonly Element[]): boolean {
  const cells = childElements(row);
  if (cells.every(isHeadingCell) || ancestorsOf(row, 2)[1]?.name === 'thead') return true;
  const [first] = body;
  if (!cells.every(isCell) || /\d|[:：]/.test(textIn(row))) return false;
  if (!first) return isBold(row);
  const isNamed = (one: Element): boolean =>
    /head|hdr/i.test([one, ...childElements(one)].map(({ attribs }) => attribs.class).join());
  // Two plain columns are labels and their values.
  const isOverNumbers = cells.length > 2 && body.every((other) => /\d/.test(textIn(other)));
  return (isBold(row) && !isBold(first)) || (isNamed(row) && !isNamed(first)) || isOverNumbers;
}

const mayName = (element: Element): boolean =>
  /^(?:h[1-6]|b|strong|legend|summary|dt)$/.test(element.name) || /head|title/i.test(element.attribs.class ?? '');

function headingAbove(table: Element): Element | undefined {
  for (const other of elementsBefore(table, HEADING_REACH)) {
    const text = textIn(other);
    if (!text) continue;
    const found = elementsOf([other]).findLast((one) => mayName(one) && textIn(one) === text);
    // An introduction may stand between the two.
    if (found || other.name !== 'p') return found;
  }
  return undefined;
}
