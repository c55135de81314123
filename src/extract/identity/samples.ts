import { best, share, sum } from '../../collections.js';
import type { Query } from '../../forms/model.js';
import { printOf } from '../values.js';
import type { Row } from '../view.js';

/** The rows that identity is learned from. */
export interface Samples {
  readonly rows: readonly Row[];
  readonly query: Query;
  /** The address of the view that has `rows`, and what its links resolve against. */
  readonly url: string;
  readonly base: string;
  readonly language: string;
  /** The rows of views that answer other queries. */
  readonly others: readonly (readonly Row[])[];
  /** Rows, each with the same record as another view shows it. */
  readonly pairs: readonly (readonly [Row, Row])[];
}

/** Reads one part of a row: a field, a link's parameter, a segment of its path. */
export type Getter = (row: Row) => string;

export const field =
  (name: string): Getter =>
  ({ fields }) =>
    printOf(fields, name);

const MOST_PAIRS = 40;

/** The share of `rows` with a value of their own. */
export const distinctness = (rows: readonly Row[], get: Getter): number =>
  new Set(rows.map(get).filter(Boolean)).size / rows.length;

/** The fields in which most of `rows` differ from each other. */
export const tellingFields = (rows: readonly Row[], names: readonly string[]): string[] =>
  names.filter((name) => distinctness(rows, field(name)) > 0.7);

export const fieldNames = (rows: readonly Row[]): string[] => [
  ...new Set(rows.flatMap(({ fields }) => Object.keys(fields))),
];

/** Pairs rows by their content, since a repeated answer may come in another order. */
export function pairRows(rows: readonly Row[], others: readonly Row[], least: number): [Row, Row][] {
  const names = fieldNames(rows);
  const telling = tellingFields(rows, names);
  return rows.slice(0, MOST_PAIRS).flatMap((row): [Row, Row][] => {
    const size = (name: string): number => Math.min(20, printOf(row.fields, name).length);
    const agreement = (other: Row, among: readonly string[]): number =>
      sum(among, (name) => (printOf(row.fields, name) === printOf(other.fields, name) ? size(name) : 0));
    const same = best(others, (other) => agreement(other, telling) * 4 + agreement(other, names));
    return same && agreement(same, telling) >= agreement(row, telling) * least && agreement(same, names) > 0
      ? [[row, same]]
      : [];
  });
}

/** Whether `get` differs between two views of most records. */
export function differsBetweenViews({ pairs }: Samples, get: Getter): boolean {
  const filled = pairs.filter((pair) => pair.some(get));
  return share(filled, ([row, other]) => get(row) !== get(other)) > 0.5;
}

/**
 * Whether `get` numbers the rows of a first page: 1, 2, 3, or "pos_0", "pos_1". Groups and columns show them in
 * another order. `gaps` is the share of the numbers that adverts may have taken.
 */
export function numbersRows({ rows }: Samples, get: Getter, gaps = 0): boolean {
  const parts = rows.map((row) => /^(.{0,30}?)(\d{1,5})(\D{0,2})$/.exec(get(row)));
  const numbers = new Set(parts.flatMap((part) => (part && part[1] === parts[0]?.[1] ? Number(part[2]) : [])));
  const places = rows.length / (1 - gaps);
  const last = numbers.has(0) ? places - 1 : places;
  return rows.length > 1 && numbers.size === rows.length && [...numbers].every((number) => number <= last);
}
