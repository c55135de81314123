// A store's records, pages and sources as tables.
import { groupBy } from '../../collections.js';
import type { Fields, Json } from '../../extract/answer.js';
import { isSubTable } from '../../recipe/columns.js';
import { columnsOf } from '../../store/columns.js';
import { currentPages } from '../../store/crawl/pages.js';
import type { SourceRow } from '../../store/harvests.js';
import { shownRecords } from '../../store/records.js';
import type { Database } from '../../store/store.js';
import { VERSION } from '../../version.js';
import { columnReports } from '../column-report.js';
import { recordsMet, type SourceReport } from '../report.js';
import { verdictText } from '../summary.js';
import { some } from '../terminal.js';
import type { Table, TableColumn, TableRow } from './table.js';

/** `text`: as the site shows it. `typed`: as in `values`. `mixed`: typed, or as shown where a value does not read. */
export type Cells = 'text' | 'typed' | 'mixed';

const typed = <Name extends string>(types: Record<Name, TableColumn['type']>) =>
  Object.entries<TableColumn['type']>(types).map(([name, type]) => ({ name: name as Name, type }));

const LEADING = typed({ id: 'text', url: 'text' });
const TRAILING = typed({ source: 'text', query: 'text', firstSeen: 'datetime', lastSeen: 'datetime' });
const PAGE_COLUMNS = typed({ url: 'text', title: 'text', text: 'text', importance: 'number' });
const PAGE_TIMES = typed({ firstSeen: 'datetime', lastSeen: 'datetime', changedAt: 'datetime' });
const ABOUT = typed({
  ...{ source: 'text', url: 'text', harvested: 'datetime', records: 'number', verdict: 'text', stopped: 'text' },
  ...{ failures: 'number', warnings: 'text', exported: 'datetime', software: 'text' },
} as const);

/** All sources in one table. `bare` leaves out the columns that say how and when a record was found. */
export function recordTable(db: Database, sources: readonly SourceRow[], cells: Cells, bare: boolean): Table {
  const visible = merged(sources.flatMap((source) => columnReports(columnsOf(source).columns)));
  const fields = cells === 'text' ? visible.map(({ name }): TableColumn => ({ name, type: 'text' })) : visible;
  // An id is unique only within its source.
  const trailing = bare ? TRAILING.slice(0, sources.length > 1 ? 1 : 0) : TRAILING;
  return {
    name: 'records',
    columns: [...LEADING, ...withFreeNames(fields), ...trailing],
    async *rows() {
      for await (const records of shownRecords(db, cells !== 'text')) {
        yield records.map((record) => [
          ...LEADING.map(({ name }) => record[name]),
          ...rowOf(fields, record.fields, record.values, cells),
          ...trailing.map(({ name }) => record[name]),
        ]);
      }
    },
  };
}

/** One column for each name. It is text where sources disagree on its type or unit, and for a table within a sub-table. */
function merged(all: readonly TableColumn[], isSub = false): TableColumn[] {
  return [...groupBy(all, ({ name }) => name)].map(([name, same]): TableColumn => {
    const { type = 'text', unit } = same[0] ?? {};
    if (same.some((other) => other.type !== type || other.unit !== unit)) return { name, type: 'text' };
    if (type !== 'table') return { name, type, unit };
    const columns = isSub ? [] : same.flatMap((column) => column.columns ?? []);
    return columns.length > 0 ? { name, type, columns: merged(columns, true) } : { name, type: 'text' };
  });
}

/** A field that is named like one of the fixed columns becomes `fields.url`, for example. */
function withFreeNames(fields: readonly TableColumn[]): TableColumn[] {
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

/** Where and when the data came from, and with what verdict: a row for each source. */
export function aboutTable(reports: readonly SourceReport[]): Table & { readonly objects: readonly Fields[] } {
  const objects = reports.map((report) => ({
    source: report.source,
    url: report.url,
    harvested: report.harvest?.startedAt ?? null,
    exported: new Date().toISOString(),
    records: report.records,
    verdict: verdictText(report.coverage, recordsMet(report)),
    stopped: report.stopped,
    failures: report.failures,
    warnings: some(report.warnings ?? [], ' '),
    software: `deeptrawl ${VERSION}`,
  }));
  const rows = objects.map((one) => ABOUT.map(({ name }) => one[name]));
  return { name: 'about', columns: ABOUT, objects, rows: () => [rows] };
}
