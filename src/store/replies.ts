// The result pages that are kept for conditional requests.
import { upsert } from './batches.js';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

type Row = Schema['replies'];
type Entry = Pick<Row, 'form' | 'key' | 'used_at'>;

export const cachedReply = (db: Database, { form, key }: Entry): Promise<Row | undefined> =>
  db.selectFrom('replies').selectAll().where('form', '=', form).where('key', '=', key).executeTakeFirst();

export const saveReply = (tx: Database, row: Row): Promise<void> =>
  upsert(tx, 'replies', [row], { key: ['form', 'key'], replaced: ['used_at', 'headers', 'body'] });

export async function touchReply(tx: Database, { form, key, used_at }: Entry): Promise<void> {
  await tx.updateTable('replies').set({ used_at }).where('form', '=', form).where('key', '=', key).execute();
}

/** Forgets a form's pages that have not been used `since`. Returns whether any is left. */
export async function keepCached(tx: Database, form: string, since: string): Promise<boolean> {
  await tx.deleteFrom('replies').where('form', '=', form).where('used_at', '<', since).execute();
  return (await tx.selectFrom('replies').select('key').where('form', '=', form).limit(1).execute()).length > 0;
}
