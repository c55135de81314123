import type { Selectable } from 'kysely';
import type { Database } from '../store.js';
import type { CrawlTables } from './tables.js';

export type CrawlForm = Selectable<CrawlTables['crawl_forms']>;

/** The form as it is to be harvested. Undefined if this pass has met it before. */
export function meetForm(tx: Database, form: Omit<CrawlForm, 'state' | 'met_at'>): Promise<CrawlForm | undefined> {
  const met = { state: 'waiting', met_at: new Date().toISOString() } as const;
  return tx
    .insertInto('crawl_forms')
    .values({ ...form, ...met })
    .onConflict((conflict) =>
      conflict.columns(['site', 'fingerprint']).doUpdateSet(met).where('crawl_forms.state', '=', 'dormant'),
    )
    .returningAll()
    .executeTakeFirst();
}

export const waitingForms = (db: Database): Promise<CrawlForm[]> =>
  db.selectFrom('crawl_forms').selectAll().where('state', '=', 'waiting').orderBy('met_at').execute();

export async function closeForm(tx: Database, form: CrawlForm, state: 'harvested' | 'unusable'): Promise<void> {
  const row = tx.updateTable('crawl_forms').where('site', '=', form.site).where('fingerprint', '=', form.fingerprint);
  await row.set({ state }).execute();
}
