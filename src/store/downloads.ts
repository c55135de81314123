import { BATCH, inBatches } from './batches.js';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

type Download = Schema['downloads'];

export async function saveDownload(tx: Database, download: Download): Promise<void> {
  await tx
    .insertInto('downloads')
    .values(download)
    .onConflict((conflict) => conflict.column('file').doUpdateSet(download))
    .execute();
}

export const downloadNamed = (db: Database, file: string): Promise<Download | undefined> =>
  db.selectFrom('downloads').selectAll().where('file', '=', file).executeTakeFirst();

export const readDownloads = (db: Database): AsyncGenerator<Download[]> =>
  inBatches((last) =>
    db
      .selectFrom('downloads')
      .selectAll()
      .where('file', '>', last?.file ?? '')
      .orderBy('file')
      .limit(BATCH)
      .execute(),
  );
