import type { Element, ParentNode } from 'domhandler';
import { childElements, closest } from '../../page/dom.js';
import { best } from '../../collections.js';
import { clean, previousElement, seenText } from './markup.js';

export function columnOf(cell: Element): number {
  let column = 0;
  for (let at = previousElement(cell); at; at = previousElement(at)) column += Number(at.attribs.colspan) || 1;
  return column;
}

/** The row of heading cells of the table that `row` is in. */
export function headingRow(row: Element): Element | undefined {
  const table = closest(row, ({ name }) => name === 'table');
  const sections = table ? childElements(table) : [];
  const head = sections.find(({ name }) => name === 'thead');
  const body = sections.find(({ name }) => name === 'tbody');
  const rows = head ? childElements(head) : (body ? childElements(body) : []).slice(0, 3);
  const filled = (candidate: Element): number =>
    childElements(candidate).filter((cell) => (head ?? cell.name === 'th') && clean(seenText(cell))).length;
  const heading = best(rows, filled);
  return heading && filled(heading) > 1 ? heading : undefined;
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
