import { UsageError } from '../../errors.js';
import type { ExportSettings } from '../../input/options.js';
import { readExchanges } from '../../store/archive.js';
import { currentPages } from '../../store/crawl/pages.js';
import { allSources } from '../../store/harvests.js';
import { currentRecords, toRecord } from '../../store/records.js';
import type { Database, Store } from '../../store/store.js';
import { printableJson } from '../terminal.js';
import { type CsvRow, csvOf } from './csv.js';

const RECORD_COLUMNS = ['id', 'url', 'fields', 'source', 'query', 'firstSeen', 'lastSeen'];
const PAGE_COLUMNS = ['url', 'title', 'text', 'importance', 'firstSeen', 'lastSeen', 'changedAt'];

/** The export in pieces. If there can be none, it throws before the first. */
export async function exportOf(
  { db, name }: Store,
  { format, pages, to }: ExportSettings,
): Promise<AsyncIterable<string | Uint8Array>> {
  if (format === 'warc') {
    if ((await readExchanges(db).next()).done) {
      throw new UsageError(
        `The store at ${name} holds no requests and replies. Harvest or crawl with --archive first.`,
      );
    }
    const { warcOf } = await import('./warc.js');
    return warcOf(readExchanges(db), to?.endsWith('.gz') ?? false);
  }
  const wantsPages = pages || (await allSources(db)).length === 0;
  const read = () => (wantsPages ? pageRows(db) : recordRows(db));
  return format === 'csv' ? csvOf(wantsPages ? PAGE_COLUMNS : RECORD_COLUMNS, read) : jsonLines(read());
}

async function* recordRows(db: Database): AsyncGenerator<CsvRow[]> {
  for await (const rows of currentRecords(db)) yield rows.map((row) => ({ ...toRecord(row) }));
}

async function* pageRows(db: Database): AsyncGenerator<CsvRow[]> {
  for await (const rows of currentPages(db)) yield rows.map(({ id, ...line }) => line);
}

async function* jsonLines(batches: AsyncIterable<readonly CsvRow[]>): AsyncGenerator<string> {
  for await (const rows of batches) yield rows.map((row) => `${printableJson(row)}\n`).join('');
}
