import { type Selectable, sql } from 'kysely';
import type { Schema } from './schema.js';
import { countWhere, type Database } from './store.js';

/** Results kept for each schedule. */
const KEPT_RUNS = 1000;

export type ScheduleRun = Selectable<Schema['schedule_runs']>;
export type EndedRun = ScheduleRun & { readonly result: string };

/** Part of the first migration. `serial` is the database's type for a generated key. */
export const scheduleTables = (serial: string): string[] => [
  `create table schedule_runs (id ${serial}, name text not null, started_at text not null, webhook text, result text)`,
  'create index schedule_runs_by_name on schedule_runs (name, id)',
];

/** Runs from before `added` are those of an earlier schedule of that name. */
const runsOf = (db: Database, { name, added = '' }: { name: string; added?: string }) =>
  db.selectFrom('schedule_runs').selectAll().where('name', '=', name).where('started_at', '>=', added);

export interface RunHistory {
  readonly last?: EndedRun;
  /** The first run after `last`. It is under way, or was interrupted. */
  readonly open?: ScheduleRun;
}

export async function historyOf(db: Database, schedule: { name: string; added?: string }): Promise<RunHistory> {
  const runs = runsOf(db, schedule).limit(1);
  const ended = runs.where('result', 'is not', null).$narrowType<{ result: string }>();
  const last = await ended.orderBy('id', 'desc').executeTakeFirst();
  const later = runs.where('id', '>', last?.id ?? 0);
  return { last, open: await later.orderBy('id').executeTakeFirst() };
}

export const startRun = (tx: Database, name: string): Promise<ScheduleRun> =>
  tx
    .insertInto('schedule_runs')
    .values({ name, started_at: new Date().toISOString() })
    .returningAll()
    .executeTakeFirstOrThrow();

export async function endRun(tx: Database, { id, name }: ScheduleRun, result: object, notify: boolean): Promise<void> {
  const values = { result: JSON.stringify(result), webhook: notify ? ('pending' as const) : null };
  await tx.updateTable('schedule_runs').set(values).where('id', '=', id).execute();
  const own = tx.selectFrom('schedule_runs').select('id').where('name', '=', name);
  const newestDropped = own.orderBy('id', 'desc').limit(1).offset(KEPT_RUNS);
  await tx.deleteFrom('schedule_runs').where('name', '=', name).where('id', '<=', newestDropped).execute();
}

/** Oldest first. */
export const unsentRuns = (db: Database, schedule: { name: string; added?: string }): Promise<EndedRun[]> =>
  runsOf(db, schedule).where('webhook', '=', 'pending').$narrowType<{ result: string }>().orderBy('id').execute();

export async function settleWebhook(tx: Database, id: number, webhook: 'delivered' | 'failed'): Promise<void> {
  await tx.updateTable('schedule_runs').set({ webhook }).where('id', '=', id).execute();
}

/** What happened to each site's pages from `since` on, and how many it had `earlier`. */
export function pageChangesBySite(db: Database, since: string) {
  const counts = [
    countWhere(sql`first_seen < ${since}`).as('earlier'),
    countWhere(sql`first_seen >= ${since} and removed_at is null`).as('added'),
    countWhere(sql`first_seen < ${since} and changed_at >= ${since} and removed_at is null`).as('changed'),
    countWhere(sql`first_seen < ${since} and removed_at >= ${since}`).as('removed'),
  ];
  return db.selectFrom('pages').select('site').select(counts).groupBy('site').execute();
}
