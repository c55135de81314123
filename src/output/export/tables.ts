// A store's records, pages and sources as tables.
import { groupBy } from '../../collections.js';
import type { Fields, Json } from '../../extract/answer.js';
import { type Column, isSubTable } from '../../recipe/columns.js';
import { columnsOf } from '../../store/columns.js';
import { currentPages } from '../../store/crawl/pages.js';
import type { SourceRow } from '../../store/harvests.js';
import { shownRecords } from '../../store/records.js';
import type { Database } from '../../store/store.js';
import { VERSION } from '../../version.js';
import { recordsMet, type SourceReport } from '../report.js';
import { verdictText } from '../summary.js';
import type { Table, TableColumn, TableRow } from './table.js';

/** `text`: as the site shows it. `typed`: as in `values`. `mixed`: typed, or as shown where a value does not read. */
export type Cells = 'text' | 'typed' | 'mixed';

const typed = <Name extends string>(types: Record<Name, TableColumn['type']>) =>
  Object.entries<TableColumn['type']>(types).map(([name, type]) => ({ name: name as Name, type }));

const LEADING = typed({ id: 'text', url: 'text' });
const TRAILING = typed({ source: 'text', query: 'text', firstSeen: 'datetime', lastSeen: 'datetime' });
const PAGE_COLUMNS = typed({ url: 'text', title: 'text', text: 'text', importance: 'number' });
const PAGE_TIMES = typed({ firstSeen: 'datetime', lastSeen: 'datetime', changedAt: 'datetime' });

/** All sources in one table. `bare` leaves out the columns that say how and when a record was found. */
export function recordTable(db: Database, sources: readonly SourceRow[], cells: Cells, bare: boolean): Table {
  const fields = merged(
    sources.flatMap((source) => columnsOf(source).columns),
    cells === 'text',
  );
  // An id is unique only within its source.
  const trailing = bare ? TRAILING.slice(0, sources.length > 1 ? 1 : 0) : TRAILING;
  return {
    name: 'records',
    columns: [...LEADING, ...headed(fields), ...trailing],
    async *rows() {
      for await (const records of shownRecords(db)) {
        yield records.map((record) => [
          ...LEADING.map(({ name }) => record[name]),
          ...rowOf(fields, record.fields, record.values, cells),
          ...trailing.map(({ name }) => record[name]),
        ]);
      }
    },
  };
}

/** The visible columns, once for each name. Where sources disagree on a type or a unit, the column is text. */
function merged(all: readonly Column[], asText: boolean, isSub = false): TableColumn[] {
  const visible = all.filter(({ hidden }) => !hidden);
  return Array.from(
    groupBy(visible, ({ name }) => name),
    ([name, same]): TableColumn => {
      const [{ type, detected }] = same as [Column];
      const agree = same.every((other) => other.type === type && other.detected?.unit === detected?.unit);
      if (asText || !agree) return { name, type: 'text' };
      if (type !== 'table') return { name, type, unit: type === 'text' ? undefined : detected?.unit };
      const columns = isSub
        ? []
        : merged(
            same.flatMap((column) => column.columns ?? []),
            false,
            true,
          );
      return columns.length > 0 ? { name, type, columns } : { name, type: 'text' };
    },
  );
}

/** A field that is named like one of the fixed columns becomes `fields.url`, for example. */
function headed(fields: readonly TableColumn[]): TableColumn[] {
  const fixed: readonly string[] = [...LEADING, ...TRAILING].map(({ name }) => name);
  return fields.map((column) => {
    let { name } = column;
    while (fixed.includes(name) || (name !== column.name && fields.some((other) => other.name === name))) {
      name = `fields.${name}`;
    }
    return { ...column, name };
  });
}

function rowOf(columns: readonly TableColumn[], fields: Fields, values: Fields, cells: Cells): TableRow {
  return columns.map(({ name, type, columns: subColumns }): Json => {
    if (!Object.hasOwn(fields, name)) return null;
    const [text = null, value = null] = [fields[name], values[name]];
    if (type === 'text') return text;
    if (!subColumns) return value ?? (cells === 'mixed' ? text || null : null);
    if (!isSubTable(text) || !isSubTable(value)) return null;
    return text.map((row, index) => rowOf(subColumns, row, value[index] ?? {}, cells));
  });
}

export function pageTable(db: Database, bare: boolean): Table {
  const columns = bare ? PAGE_COLUMNS.slice(0, -1) : [...PAGE_COLUMNS, ...PAGE_TIMES];
  return {
    name: 'pages',
    columns,
    async *rows() {
      for await (const pages of currentPages(db)) yield pages.map((page) => columns.map(({ name }) => page[name]));
    },
  };
}

/** Where and when the data came from, and with what verdict: an object for each source. */
export const provenanceOf = (reports: readonly SourceReport[]) =>
  reports.map((report) => ({
    ...{
      source: report.source,
      url: report.url,
      harvested: report.harvest?.startedAt ?? null,
      records: report.records,
    },
    verdict: verdictText(report.coverage, recordsMet(report)),
    stopped: report.stopped,
    failures: report.failures,
    warnings: (report.warnings ?? []).slice(0, 50).join('\n'),
    ...{ exported: new Date().toISOString(), software: `deeptrawl ${VERSION}` },
  }));

export function aboutTable(reports: readonly SourceReport[]): Table {
  const columns = typed({
    ...{ source: 'text', url: 'text', harvested: 'datetime', records: 'number', verdict: 'text', stopped: 'text' },
    ...{ failures: 'number', warnings: 'text', exported: 'datetime', software: 'text' },
  } as const);
  const rows = provenanceOf(reports).map((source) => columns.map(({ name }) => source[name]));
  return { name: 'about', columns, rows: () => [rows] };
}
