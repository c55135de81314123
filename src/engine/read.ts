// The library's functions that work from a store alone. They may run while a harvest writes to it.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import type { z } from 'zod';
import {
  type ChangesOptions,
  changesOptions,
  checkOptions,
  exportOptions,
  publishOptions,
  type StoreOptions,
  searchOptions,
  storeOptions,
} from '../input/options.js';
import type { Published } from '../output/publish.js';
import type { Report } from '../output/report.js';
import type { SearchHit } from '../output/search/search.js';
import { type TaskContext, type TaskControls, taskOf } from '../output/task.js';
import { type Change, readChanges } from '../store/changes.js';
import { lockFolder, openStore, type StoreLocation, withStore } from '../store/open.js';
import { type HarvestedRecord, shownRecords } from '../store/records.js';
import type { Database, Store } from '../store/store.js';
import { templateFileIn, updateColumns } from './columns.js';

export type SearchOptions = z.input<typeof searchOptions>;
export type PublishOptions = z.input<typeof publishOptions>;
/** `to` is a path, or a stream that is left open. */
export type ExportOptions = Omit<z.input<typeof exportOptions>, 'to'> & { readonly to: string | Writable };

/** A store's current records, oldest first. */
export async function* records(options: StoreOptions = {}): AsyncGenerator<HarvestedRecord> {
  yield* rowsOf(checkOptions(storeOptions, options), shownRecords);
}

/** What each source's latest harvest found added, changed or removed, or all such changes `since` a time. */
export async function* changes(options: ChangesOptions = {}): AsyncGenerator<Change> {
  const { since, ...location } = checkOptions(changesOptions, options);
  yield* rowsOf(location, (db) => readChanges(db, since?.toISOString()));
}

/** The records and pages that hold every word of `query`, best first. It first indexes what has changed. */
export async function search({ signal, onProgress, ...given }: SearchOptions & TaskControls): Promise<SearchHit[]> {
  const { query, limit, ...location } = checkOptions(searchOptions, given);
  const { findMatches, indexChanges } = await import('../output/search/search.js');
  return runTask(location, { signal, onProgress }, async (store, task) => {
    await indexChanges(store, task);
    return findMatches(store, query, limit);
  });
}

/** Writes a store's records, pages or archive in one of the export formats. A file is replaced whole or not at all. */
export async function exportData({ signal, onProgress, to, ...given }: ExportOptions & TaskControls): Promise<void> {
  const settings = checkOptions(exportOptions, { ...given, to: typeof to === 'object' ? undefined : to || '' });
  const { writeExport } = await import('../output/export/export.js');
  // A table needs every column, with its type, before its first row.
  const exact = settings.format !== 'jsonl' && settings.format !== 'warc';
  await runTask(settings, { signal, onProgress, exact }, (store, task) => writeExport(store, settings, to, task));
}

/** Sends an OpenSearch index the records and pages that changed since it was last published to. */
export async function publish({ signal, onProgress, ...given }: PublishOptions & TaskControls): Promise<Published> {
  const settings = checkOptions(publishOptions, given);
  const { publish: send } = await import('../output/publish.js');
  return runTask(settings, { signal, onProgress }, (store, task) =>
    send(store, settings.to, task.notice, { onBatch: task.advance, proxy: settings.proxy }),
  );
}

/** Rewrites the folder's files with the columns that its template file has now. No site is visited. */
export async function applyColumns(options: StoreOptions = {}): Promise<Report> {
  const location = checkOptions(storeOptions, options);
  const { out } = location;
  const { folderSources, writeFolder } = await import('./outputs.js');
  return withStore(location, async (store) => {
    const unlock = lockFolder(out);
    try {
      await updateColumns(store, { file: await templateFileIn(out), exact: true, write: true });
      const last = await readFile(join(out, 'report.json'), 'utf8').catch(() => '{}');
      const { records, sources = [], ...facts } = JSON.parse(last) as Partial<Report>;
      const reported = await folderSources(store.db, sources);
      return await writeFolder(store, out, { requests: 0, stopped: 'finished', ...facts }, reported);
    } finally {
      unlock();
    }
  });
}

async function runTask<T>(
  location: StoreLocation,
  { exact, ...controls }: TaskControls & { readonly exact?: boolean },
  work: (store: Store, task: TaskContext) => Promise<T>,
): Promise<T> {
  controls.signal?.throwIfAborted();
  return withStore(location, async (store) => {
    await updateColumns(store, { file: await templateFileIn(location.out), exact, signal: controls.signal });
    return work(store, taskOf(controls));
  });
}

async function* rowsOf<Row>(
  location: StoreLocation,
  read: (db: Database) => AsyncIterable<Row[]>,
): AsyncGenerator<Row> {
  const store = await openStore(location);
  try {
    await updateColumns(store, { file: await templateFileIn(location.out) });
    for await (const rows of read(store.db)) yield* rows;
  } finally {
    await store.close();
  }
}
