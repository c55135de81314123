import { Element } from 'domhandler';
import { best } from '../../collections.js';
import type { HtmlList } from '../layout.js';
import { TUNING } from '../tuning.js';
import { columnsOf, headingsIn, markedHeadings, rowsAbove } from './table.js';

/** For each column that the layout knows, where a page has it; -1 if it has not. */
export type ColumnOrder = readonly number[];

/** Follows a table's columns by their headings, when a site adds, removes or moves one. */
export class Columns {
  /** The layout's headings. A list of release 0.1 has none, but its fields are named after them. */
  private names: string[];

  constructor(private readonly list: HtmlList) {
    this.names = list.columns ?? [];
    if (list.version || list.columns) return;
    const cellStep = list.skip.length > 0 ? /^(?:t[dh]|div|span)(?::(\d\d?))?(?: |$)/ : /^t[dh]:(\d\d?)(?: |$)/;
    for (const [path, name] of Object.entries(list.fields)) {
      const cell = cellStep.exec(path);
      const at = Number(cell?.[1] ?? 1) - 1;
      // Of "Case" and "Case 2" in one cell, the first is the heading.
      if (cell && !name.startsWith('image') && (this.names[at]?.startsWith(name) ?? true)) this.names[at] = name;
    }
  }

  private known(texts: readonly string[]): number {
    return this.names.filter((name) => name !== '' && texts.includes(name)).length;
  }

  /** The headings over `rows`, or in the first few of them, if at least half of this list's are there. */
  headingsOver(rows: readonly Element[]): string[] | undefined {
    const [first] = rows;
    if (!first || this.names.length === 0) return undefined;
    const marked = markedHeadings(first);
    const found =
      marked ?? best([...rowsAbove(first), ...rows.slice(0, 3)].map(headingsIn), (texts) => this.known(texts));
    return found && this.known(found) >= Math.max(2, this.names.filter(Boolean).length / 2) ? found : undefined;
  }

  /** Whether a table with these headings lists the same kind of record. */
  agrees(headings: readonly string[]): boolean {
    return this.known(headings) >= Math.max(2, new Set(headings.filter(Boolean)).size * TUNING.sameColumns);
  }

  /** Undefined if every column is in its place. New ones are added to the layout, after the rest. */
  orderUnder(headings: readonly string[]): ColumnOrder | undefined {
    // A stored name that is no heading was guessed, or chosen by the user. Such a column goes by its position.
    const names = (this.list.columns ??= Array.from(this.names, (name) => (headings.includes(name) ? name : '')));
    this.names = names;
    const order = names.map(() => -1);
    let column = -1;
    for (const [at, heading] of headings.entries()) {
      const next = names[column + 1] ?? heading;
      // A heading may add that the table is sorted by it.
      const isReworded =
        !names.includes(heading) &&
        !headings.slice(at).includes(next) &&
        (heading.includes(next) || (heading !== '' && next.includes(heading)));
      const isNext = order[column + 1] === -1 && (next === heading || isReworded);
      column = isNext ? column + 1 : names.findIndex((name, i) => name === heading && order[i] === -1);
      if (column < 0) column = names.length;
      names[column] ||= heading;
      order[column] = at;
    }
    return order.every((at, i) => at === i) ? undefined : order;
  }
}

/** The cells of `row` in the layout's order, with an empty one for each column that it lacks. */
export function rearranged(row: Element, order: ColumnOrder): Element[] {
  const cells = columnsOf(row);
  const [first] = cells;
  return first ? [...new Set(order.map((at) => cells[at] ?? new Element(first.name, {})))] : [];
}
