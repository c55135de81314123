// What the writers of CSV, xlsx, SQLite and Parquet take. They know nothing of the store.
import { DeeptrawlError } from '../../errors.js';
import type { Json } from '../../extract/answer.js';
import type { ColumnType } from '../../recipe/columns.js';
import { figure } from '../terminal.js';

export interface TableColumn {
  readonly name: string;
  readonly type: ColumnType;
  readonly unit?: string | null;
  /** Of a sub-table, whose cell is a list of rows. */
  readonly columns?: readonly TableColumn[];
}

/** A cell for each column: a value as in a record's `values`, or null. */
export type TableRow = readonly Json[];

export interface Table {
  readonly name: string;
  readonly columns: readonly TableColumn[];
  /** Reads the rows in batches, from the start each time. */
  readonly rows: () => AsyncIterable<readonly TableRow[]> | Iterable<readonly TableRow[]>;
}

/** A file's content, in pieces. */
export type Pieces = AsyncIterable<string | Uint8Array>;

export function tooLarge(what: string, size: number, units: string, format: string, limit: number): Error {
  const excess = `${what} has ${figure(size)} ${units}, and ${format} holds ${figure(limit)}`;
  return new DeeptrawlError(`${excess}. Hide columns in template.json, or export as parquet or jsonl.`);
}

/** Gives each name one that no earlier one has, whatever its case, within `longest` characters. */
export function uniqueNames(longest = Infinity): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    for (let number = 1; ; number++) {
      const suffix = number > 1 ? ` (${number})` : '';
      const unique = name.slice(0, longest - suffix.length) + suffix;
      if (taken.size < taken.add(unique.toLowerCase()).size) return unique;
    }
  };
}

/** The table without its sub-tables, then each of those, its rows led by the `keys` of the row that they were in. */
export function splitTables(table: Table, keys: readonly string[]): Table[] {
  const { name, columns } = table;
  const mapped = (rowsOf: (row: TableRow) => TableRow[]) =>
    async function* () {
      for await (const rows of table.rows()) yield rows.flatMap(rowsOf);
    };
  const isPlain = (_: unknown, index: number): boolean => !columns[index]?.columns;
  const isKey = (_: unknown, index: number): boolean => keys.includes(columns[index]?.name ?? '');
  const subTables = columns.flatMap((column, index): Table[] => {
    if (!column.columns) return [];
    const rows = mapped((row) => ((row[index] ?? []) as TableRow[]).map((sub) => [...row.filter(isKey), ...sub]));
    return [{ name: column.name, columns: [...columns.filter(isKey), ...column.columns], rows }];
  });
  return [{ name, columns: columns.filter(isPlain), rows: mapped((row) => [row.filter(isPlain)]) }, ...subTables];
}

/** An ISO 8601 date or time as a moment. One without a zone keeps its reading on the clock, as if in UTC. */
export const momentOf = (iso: string): Date => new Date(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso);
