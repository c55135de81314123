import { lstat, writeFile } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { DeeptrawlError, messageOf, UsageError } from '../../errors.js';
import type { ExportSettings } from '../../input/options.js';
import { readExchanges } from '../../store/archive.js';
import { currentPages } from '../../store/crawl/pages.js';
import { allSources } from '../../store/harvests.js';
import { shownRecords } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import { linesOf, replaceFile } from '../files.js';
import { sourceReports } from '../report.js';
import type { TaskContext } from '../task.js';
import { printableJson } from '../terminal.js';
import { csvOf } from './csv.js';
import { type Pieces, splitTables, type Table } from './table.js';
import { aboutTable, type Cells, pageTable, recordTable } from './tables.js';

export async function writeExport(store: Store, settings: ExportSettings, to: string | Writable, task: TaskContext) {
  const pieces = await exportOf(store, settings, task);
  if (typeof to !== 'string') return pipeline(pieces, to, { end: false });
  // A link, a pipe or a device is written through, not replaced.
  const old = await lstat(to).catch(() => undefined);
  if (old?.isFile() ?? true) return replaceFile(to, pieces, { mode: old?.mode, unlocked: true });
  await writeFile(to, pieces).catch((error: unknown) => {
    throw task.signal?.aborted ? error : new DeeptrawlError(`Cannot export to ${to}: ${messageOf(error)}`);
  });
}

/** Each format's library is loaded only when it is asked for. */
async function exportOf(
  { db, name }: Store,
  { format, pages, bare, to }: ExportSettings,
  task: TaskContext,
): Promise<Pieces> {
  async function* withProgress<Batch extends readonly unknown[]>(batches: AsyncIterable<Batch> | Iterable<Batch>) {
    for await (const batch of batches) {
      yield batch;
      await task.advance(batch.length);
    }
  }
  const sources = await allSources(db);
  const wantsPages = pages || sources.length === 0;
  const tableOf = (cells: Cells): Table => {
    const table = wantsPages ? pageTable(db, bare) : recordTable(db, sources, cells, bare);
    return { ...table, rows: () => withProgress(table.rows()) };
  };
  const about = aboutTable(wantsPages ? [] : await sourceReports(db));
  const tablesOf = (cells: Cells): Table[] => [
    ...splitTables(tableOf(cells), sources.length > 1 ? ['id', 'source'] : ['id']),
    ...(wantsPages ? [] : [about]),
  ];
  switch (format) {
    case 'jsonl':
      if (bare) throw new UsageError('--bare applies to the formats that are tables: csv, xlsx, sqlite and parquet.');
      return wantsPages
        ? linesOf(withProgress(currentPages(db)), ({ id, ...page }) => printableJson(page))
        : linesOf(withProgress(shownRecords(db)), printableJson);
    case 'csv':
      return csvOf(tableOf('text'), task.notice);
    case 'xlsx':
      return (await import('./xlsx.js')).xlsxOf(tablesOf('mixed'));
    case 'sqlite':
      return (await import('./sqlite.js')).sqliteOf(tablesOf('typed'));
    case 'parquet':
      return (await import('./parquet.js')).parquetOf(tableOf('typed'), { deeptrawl: JSON.stringify(about.objects) });
    case 'warc':
      if ((await readExchanges(db).next()).done) {
        throw new UsageError(
          `The store at ${name} holds no requests and replies. Harvest or crawl with --archive first.`,
        );
      }
      return (await import('./warc.js')).warcOf(withProgress(readExchanges(db)), to?.endsWith('.gz') ?? false);
  }
}
