import type { Selectable, Updateable } from 'kysely';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

export type SourceRow = Selectable<Schema['sources']>;
export type HarvestRow = Selectable<Schema['harvests']>;

export const sourceNamed = (db: Database, name: string): Promise<SourceRow | undefined> =>
  db.selectFrom('sources').selectAll().where('name', '=', name).executeTakeFirst();

export const sourcesAt = (db: Database, url: string): Promise<SourceRow[]> =>
  db.selectFrom('sources').selectAll().where('url', '=', url).execute();

export const allSources = (db: Database): Promise<SourceRow[]> =>
  db.selectFrom('sources').selectAll().orderBy('id').execute();

export async function saveSource(tx: Database, source: Pick<SourceRow, 'name' | 'url' | 'options'>): Promise<number> {
  const { id } = await tx
    .insertInto('sources')
    .values(source)
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ options: source.options }))
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

export async function saveTemplate(tx: Database, sourceId: number, entry: object): Promise<void> {
  const template = JSON.stringify(entry);
  await tx.updateTable('sources').set({ template }).where('id', '=', sourceId).execute();
}

/** A subquery for each source's latest harvest or refresh. A `where` on it narrows what counts. */
export const latestPassIds = (db: Database) =>
  db
    .selectFrom('harvests')
    .select((row) => row.fn.max('id').as('id'))
    .groupBy('source_id');

export const lastHarvest = (db: Database, sourceId: number): Promise<HarvestRow | undefined> =>
  harvestsOf(db, sourceId).selectAll().orderBy('id', 'desc').limit(1).executeTakeFirst();

const harvestsOf = (db: Database, sourceId: number) =>
  db.selectFrom('harvests').where('source_id', '=', sourceId).where('kind', '=', 'harvest');

/** The finished harvests of a source that have kept their answers. There is seldom more than one. */
export const harvestsWithAnswers = (db: Database, sourceId: number) =>
  harvestsOf(db, sourceId)
    .select(['id', 'site'])
    .where('finished_at', 'is not', null)
    .where((row) => row.exists(row.selectFrom('answers').select('position').whereRef('harvest_id', '=', 'harvests.id')))
    .execute();

export async function startHarvest(
  tx: Database,
  harvest: Pick<HarvestRow, 'source_id' | 'kind' | 'setup' | 'site'>,
): Promise<HarvestRow> {
  const earlier = harvestsOf(tx, harvest.source_id).select('id');
  const ended = await earlier
    .select('baseline')
    .where((row) => row.or([row('finished_at', 'is not', null), row('failed_at', 'is not', null)]))
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  const givenUp = earlier.where('finished_at', 'is', null);
  if (harvest.kind === 'harvest') await tx.deleteFrom('answers').where('harvest_id', 'in', givenUp).execute();
  return tx
    .insertInto('harvests')
    .values({ ...harvest, baseline: ended ? (ended.baseline ?? ended.id) : null, started_at: new Date().toISOString() })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function updateHarvest(tx: Database, id: number, values: Updateable<Schema['harvests']>): Promise<void> {
  await tx.updateTable('harvests').set(values).where('id', '=', id).execute();
}

/** The report of each source's latest harvest that has one, as JSON. */
export async function latestReports(db: Database): Promise<string[]> {
  const latest = latestPassIds(db).where('kind', '=', 'harvest').where('report', 'is not', null);
  const reports = db.selectFrom('harvests').select('report').where('id', 'in', latest).orderBy('source_id');
  return (await reports.execute()).flatMap(({ report }) => report ?? []);
}

export async function reportsOfRound(db: Database, round: string): Promise<string[]> {
  const rows = await db.selectFrom('harvests').select('report').where('round', '=', round).execute();
  return rows.flatMap(({ report }) => report ?? []);
}

export async function endRound(tx: Database, round: string): Promise<void> {
  await tx.updateTable('harvests').set({ round: null }).where('round', '=', round).execute();
}
