import {
  changesOptions,
  type ChangesOptions,
  checkOptions,
  type StoreOptions,
  storeOptions,
} from '../input/options.js';
import { type Change, readChanges } from '../store/changes.js';
import { openStore, type StoreLocation } from '../store/open.js';
import { currentRecords, type HarvestedRecord, toRecord } from '../store/records.js';
import type { Database } from '../store/store.js';

/** A store's current records, oldest first. It may be read while a run writes to it. */
export async function* records(options: StoreOptions = {}): AsyncGenerator<HarvestedRecord> {
  for await (const row of rowsOf(checkOptions(storeOptions, options), currentRecords)) yield toRecord(row);
}

/** What each source's latest harvest found added, changed or removed, or all such changes `since` a time. */
export async function* changes(options: ChangesOptions = {}): AsyncGenerator<Change> {
  const { since, ...location } = checkOptions(changesOptions, options);
  yield* rowsOf(location, (db) => readChanges(db, since?.toISOString()));
}

async function* rowsOf<Row>(
  location: StoreLocation,
  read: (db: Database) => AsyncIterable<Row[]>,
): AsyncGenerator<Row> {
  const store = await openStore(location);
  try {
    for await (const rows of read(store.db)) yield* rows;
  } finally {
    await store.close();
  }
}
