import type { ColumnStats } from '../recipe/column-survey.js';
import type { Column, ColumnType } from '../recipe/columns.js';
import { counted } from './terminal.js';

/** A visible column, as a report shows it. */
export interface ColumnReport {
  readonly name: string;
  readonly type: ColumnType;
  /** The currency or unit, as the site writes it. */
  readonly unit: string | null;
  /** The share of the records that have a value, from 0 to 1. */
  readonly filled: number;
  /** Of a sub-table. */
  readonly columns?: readonly ColumnReport[];
}

/** A column has emptied when it is filled less than this share as often as before. */
const EMPTIED = 0.1;

/** Rounded down, so that only a column without gaps is 100%. */
export const percent = (share: number): string =>
  share > 0 && share < 0.01 ? '<1%' : `${Math.floor(share * 100 + 1e-9)}%`;

export const typeText = ({ type, unit }: { type: ColumnType; unit?: string | null }): string =>
  unit ? `${type} (${unit})` : type;

const statsOf = (all: readonly ColumnStats[] | undefined, { key }: Column) => all?.find((one) => one.key === key);

export const columnReports = (columns: readonly Column[], stats?: readonly ColumnStats[]): ColumnReport[] =>
  columns
    .filter(({ hidden }) => !hidden)
    .map((column) => {
      const { name, type, detected } = column;
      const own = statsOf(stats, column);
      const sub = column.columns && { columns: columnReports(column.columns, own?.columns) };
      return { name, type, unit: detected?.unit ?? null, filled: own?.filled ?? 0, ...sub };
    });

/** Each sub-table is followed by its own columns, named after it. `path` leads to a column's values. */
export const flatColumns = (columns: readonly ColumnReport[] = [], within: readonly string[] = []): FlatColumn[] =>
  columns.flatMap((column) => {
    const path = [...within, column.name];
    return [{ ...column, name: path.join(' / '), path }, ...flatColumns(column.columns, path)];
  });
type FlatColumn = ColumnReport & { readonly path: readonly string[] };

/** What a person should check before using the visible columns. `previous` is of the harvest before. */
export function columnWarnings(
  columns: readonly Column[],
  stats?: readonly ColumnStats[],
  previous?: readonly ColumnStats[],
  within = '',
): string[] {
  return columns
    .filter(({ hidden }) => !hidden)
    .flatMap((column) => {
      const [now, before, name] = [statsOf(stats, column), statsOf(previous, column), within + column.name];
      if (!now) return [];
      const own = problemsOf(column, now, before).map((problem) => `The column "${name}" ${problem}.`);
      return [...own, ...columnWarnings(column.columns ?? [], now.columns, before?.columns, `${name} / `)];
    });
}

function problemsOf({ type, pinned, notation }: Column, now: ColumnStats, before?: ColumnStats): string[] {
  const [was, is, wasFilled] = [before?.detected, now.detected, before?.filled ?? 0];
  const isReread = !notation && was?.notation && is?.notation && was.notation !== is.notation;
  const unread = counted(now.unread, 'value that does', 'values that do');
  return [
    now.filled < wasFilled * EMPTIED &&
      `has emptied: it is ${percent(now.filled)} filled, and was ${percent(wasFilled)}`,
    was && is && !pinned && typeText(was) !== typeText(is) && `is now ${typeText(is)}, and was ${typeText(was)}`,
    isReread && `is now read in the notation "${is.notation}", and was in "${was.notation}"`,
    now.ambiguous && 'can be read in two ways, and stays text. Set its "type" and "notation" in template.json',
    now.unread > 0 && `has ${unread} not read as ${type}`,
  ].filter((problem) => typeof problem === 'string');
}
