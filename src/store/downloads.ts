import { inBatches, upsert } from './batches.js';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

type Download = Schema['downloads'];

export const saveDownload = (tx: Database, download: Download): Promise<void> =>
  upsert(tx, 'downloads', [download], { key: ['file'], replaced: ['url', 'bytes', 'at'] });

export const downloadNamed = (db: Database, file: string): Promise<Download | undefined> =>
  db.selectFrom('downloads').selectAll().where('file', '=', file).executeTakeFirst();

export const readDownloads = (db: Database): AsyncGenerator<Download[]> =>
  inBatches(db.selectFrom('downloads').selectAll(), ['file']);
