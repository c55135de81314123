import type { Element, ParentNode } from 'domhandler';
import { best } from '../../collections.js';
import { childElements, closest, findElement, findElements } from '../../page/dom.js';
import { elementsBefore, elementsOf, hasWords, seenText, textIn } from './markup.js';

export const isRow = ({ name, attribs }: Element): boolean => name === 'tr' || attribs.role === 'row';
export const isHeadingCell = ({ name, attribs }: Element): boolean => name === 'th' || attribs.role === 'columnheader';

const widthOf = (cell: Element): number => Math.min(Math.max(Math.trunc(Number(cell.attribs.colspan)) || 1, 1), 100);

/** A row's cell in each column, so one that spans columns comes several times. */
export const columnsOf = (row: Element): Element[] =>
  (filledRow(row) ?? childElements(row)).flatMap((cell) => Array<Element>(widthOf(cell)).fill(cell));

/** None if `table` is no table, or only lays out others. */
export const cellsByRow = (table: Element): Element[][] =>
  table.name !== 'table' || findElement(table, ({ name }) => name === 'table')
    ? []
    : findElements(table, ({ name }) => name === 'tr').map(childElements);

/** A row's texts as column names, without the signs of sorting. */
export const headingsIn = (row: Element): string[] =>
  columnsOf(row).map((cell) =>
    textIn(cell)
      .slice(0, 80)
      .replace(/[\s:▲▼△▽↑↓⇅↕]{1,6}$/, ''),
  );

/** The few rows before `row`, the nearest first. Headings may have a table of their own. */
export function rowsAbove(row: Element, levels = 5): Element[] {
  const isLike = (other: Element): boolean =>
    other.name === row.name && childElements(other).length > 1 && hasWords(seenText(other));
  const above: Element[] = [];
  for (const other of elementsBefore(row, levels)) {
    above.push(...(other.name === 'tr' ? [other] : elementsOf([other])).filter(isLike).slice(-3).reverse());
    if (above.length >= 3) break;
  }
  return above;
}

/** The row of heading cells of the table that `row` is in. */
export function headingRow(row: Element): Element | undefined {
  const table = closest(row, ({ name }) => name === 'table');
  const sections = table ? childElements(table) : [];
  const head = sections.find(({ name }) => name === 'thead');
  const body = sections.find(({ name }) => name === 'tbody');
  const rows = head ? childElements(head) : (body ? childElements(body) : []).slice(0, 3);
  const filled = (candidate: Element): number =>
    childElements(candidate).filter((cell) => (head ?? cell.name === 'th') && textIn(cell)).length;
  const heading = best(rows, filled);
  return heading && filled(heading) > 1 ? heading : undefined;
}

export function markedHeadings(row: Element): string[] | undefined {
  const marked = row.name === 'tr' ? headingRow(row) : undefined;
  return marked && headingsIn(marked);
}

const filledRows = new WeakMap<ParentNode, ReadonlyMap<Element, Element[]>>();

/** A row's cells with those that reach into it from above, where that makes it a full row under the headings. */
export function filledRow(row: Element): Element[] | undefined {
  const { parent } = row;
  if (row.name !== 'tr' || !parent) return undefined;
  let rows = filledRows.get(parent);
  if (!rows) filledRows.set(parent, (rows = fillRows(childElements(parent))));
  return rows.get(row);
}

function fillRows(rows: readonly Element[]): Map<Element, Element[]> {
  const filled = new Map<Element, Element[]>();
  const spanOf = (cell: Element): number => Number(cell.attribs.rowspan) || 1;
  const first = rows.find((row) => childElements(row).some((cell) => spanOf(cell) > 1));
  const headings = first && headingRow(first);
  if (!headings) return filled;
  const width = childElements(headings).length;
  let reaching: { cell: Element; column: number; left: number }[] = [];
  for (const row of rows) {
    const own = childElements(row);
    const cells = reaching.reduce((all, { cell, column }) => all.toSpliced(column, 0, cell), own);
    if (reaching.length > 0 && own.length > 1 && cells.length === width) filled.set(row, cells);
    const leftOf = (cell: Element): number => (reaching.find((each) => each.cell === cell)?.left ?? spanOf(cell)) - 1;
    reaching = cells.map((cell, column) => ({ cell, column, left: leftOf(cell) })).filter(({ left }) => left > 0);
  }
  return filled;
}

export const isBold = (row: Element): boolean =>
  childElements(row).every(
    (cell) => !hasWords(seenText(cell)) || elementsOf([cell]).some(({ name }) => /^(?:b|strong|th)$/.test(name)),
  );
