import type { Selectable, SelectQueryBuilder } from 'kysely';
import { type Query, queryKey } from '../forms/model.js';
import type { Fields } from '../extract/answer.js';
import type { PartialRecipe } from '../recipe/recipe.js';
import { inBatches } from './batches.js';
import { readViews } from './columns.js';
import type { HarvestRow } from './harvests.js';
import { fromJson } from './json.js';
import type { Schema } from './schema.js';
import type { Database } from './store.js';

export type RecordRow = Selectable<Schema['records']>;
/** The harvest on whose behalf records are read or written. */
export type PassRow = Pick<HarvestRow, 'id' | 'source_id' | 'baseline'>;

/** One line of records.jsonl. */
export interface HarvestedRecord {
  /** The same in every harvest of its source. */
  readonly id: string;
  /** The form's address, with its pinned values. */
  readonly source: string;
  /** The record's own page. */
  readonly url: string | null;
  /** The text as the site shows it. */
  readonly fields: Fields;
  /** The same names, with numbers and money as numbers and dates as ISO 8601. */
  readonly values: Fields;
  /** Every input that was sent with a value when it was found. */
  readonly query: Query;
  readonly firstSeen: string;
  readonly lastSeen: string;
}

/** The same text for the same query, whatever the order of its inputs. */
export const queryJson = (query: Query): string =>
  JSON.stringify(Object.fromEntries(fromJson<[string, string][]>(queryKey(query))));

type Content = Pick<RecordRow, 'fields' | 'details'>;

/** The fields from result pages together with those from the record's own page. */
export const fieldsOf = ({ fields, details }: Content): Fields =>
  details ? { ...fromJson<Fields>(fields), ...fromJson<Fields>(details) } : fromJson(fields);

export const fieldsJson = (row: Content): string => (row.details ? JSON.stringify(fieldsOf(row)) : row.fields);

/** Each further column slows down the writing of records.jsonl, so callers add those they need. */
export const withSource = (db: Database) =>
  db
    .selectFrom('records')
    .innerJoin('sources', 'sources.id', 'records.source_id')
    .select(['key', 'records.id', 'records.url', 'fields', 'details', 'sources.name as source']);

/** Every source's records that have not been removed, oldest first. */
export function currentRecords(db: Database) {
  const all = withSource(db)
    .select(['source_id', 'query', 'seen_in', 'first_seen', 'last_seen'])
    .where('removed_at', 'is', null);
  return inBatches(all, ['key']);
}

/** One source's records that have not been removed. */
export const recordsOf = (db: Database, sourceId: number | SelectQueryBuilder<Schema, 'sources', { id: number }>) =>
  db.selectFrom('records').where('source_id', '=', sourceId).where('removed_at', 'is', null);

/** The current records, as their sources' columns show them. Unless `typed`, their `values` are left empty. */
export async function* shownRecords(db: Database, typed = true): AsyncGenerator<HarvestedRecord[]> {
  const views = await readViews(db);
  const defaults = new Map<number, Query>();
  for await (const rows of currentRecords(db)) {
    for (const { seen_in: pass } of rows) if (!defaults.has(pass)) defaults.set(pass, await defaultsOf(db, pass));
    yield rows.map((row) => {
      const { id, source, url, first_seen: firstSeen, last_seen: lastSeen } = row;
      const [view, stored] = [views(source), fieldsOf(row)];
      const [fields, values] = [view.fields(stored), typed ? view.values(stored) : {}];
      const query = { ...defaults.get(row.seen_in), ...fromJson<Query>(row.query) };
      return { id, source, url, fields, values, query, firstSeen, lastSeen };
    });
  }
}

/** What a harvest's form sent for the inputs that a query left alone. A stored query lacks these: it names its slice. */
async function defaultsOf(db: Database, harvestId: number): Promise<Query> {
  const harvest = await db.selectFrom('harvests').select('site').where('id', '=', harvestId).executeTakeFirst();
  const { inputs = [] } = fromJson<PartialRecipe>(harvest?.site ?? '{}');
  return Object.fromEntries(inputs.flatMap(({ name, initial }) => (initial ? [[name, initial]] : [])));
}

/** The stored fields of one source's current records. */
export async function* currentFields(db: Database, sourceId: number): AsyncGenerator<Fields[]> {
  const contents = recordsOf(db, sourceId).select(['key', 'fields', 'details']);
  for await (const rows of inBatches(contents, ['key'])) yield rows.map(fieldsOf);
}

/**
 * Parts of a source's current records. A pass has `seen` some, of which some are still `unvisited`. The others are
 * `missing`, or `outdated` if they are from before its baseline.
 */
type Part = 'all' | 'seen' | 'unvisited' | 'missing' | 'outdated';

function partOf(db: Database, { id, source_id, baseline }: PassRow, part: Part) {
  const all = recordsOf(db, source_id);
  const seen = all.where('seen_in', '>=', id);
  return {
    all,
    seen,
    unvisited: seen.where('visited_in', '<', id),
    missing: all.where('seen_in', '<', id).where('seen_in', '>=', baseline ?? id),
    outdated: all.where('seen_in', '<', baseline ?? id),
  }[part];
}

export async function countRecords(db: Database, pass: PassRow, part: Part): Promise<number> {
  const counted = partOf(db, pass, part).select((row) => row.fn.countAll<number>().as('count'));
  return (await counted.executeTakeFirstOrThrow()).count;
}

export const readRecords = (db: Database, pass: PassRow, part: Part): AsyncGenerator<RecordRow[]> =>
  inBatches(partOf(db, pass, part).selectAll(), ['key']);

export const firstRecords = (db: Database, pass: PassRow, part: Part, count: number): Promise<RecordRow[]> =>
  partOf(db, pass, part).selectAll().orderBy('key').limit(count).execute();

/** Missing records that this pass has not looked for, those that have waited longest first. */
export function recordsToCheck(db: Database, pass: PassRow, foundBy?: Query): AsyncGenerator<RecordRow[]> {
  const unchecked = partOf(db, pass, 'missing').selectAll().where('visited_in', '<', pass.id);
  return inBatches(foundBy ? unchecked.where('query', '=', queryJson(foundBy)) : unchecked, ['visited_in', 'key']);
}
