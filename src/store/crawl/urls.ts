import { type Insertable, type Selectable, sql, type Updateable } from 'kysely';
import { OUT_OF_BOUNDS, TIERS, type UrlReason, type UrlState, type UrlStatus } from '../../frontier/states.js';
import { chunks, inBatches, inChunks } from '../batches.js';
import { fromJson } from '../json.js';
import type { Database, Store } from '../store.js';
import { livePages } from './pages.js';
import type { CrawlTables } from './tables.js';

type Table = CrawlTables['urls'];
/** Sites share this many locks, since PostgreSQL has room for only a few thousand. */
const SITE_LOCKS = 1024;
const COLUMNS = ['id', 'key', 'url', 'site', 'kind', 'depth', 'state', 'reason'] as const;

export type UrlRow = Pick<Selectable<Table>, (typeof COLUMNS)[number]>;
export type NewUrl = Omit<UrlRow, 'id'> & Pick<Insertable<Table>, 'parent_id'>;
export type UrlChange = Updateable<Table>;

const LISTED = sql.raw(COLUMNS.join());
const urlRows = (db: Database) => db.selectFrom('urls').select(COLUMNS);
const numbersIn = (json?: string | null): number[] => fromJson(json ?? '[]');

export const urlById = async (db: Database, id: number): Promise<UrlRow | undefined> =>
  (await sql<UrlRow>`select ${LISTED} from urls where id = ${id}`.execute(db)).rows[0];

/** The page of the same site on which an address was first found. */
export const parentOf = (db: Database, { id, site }: UrlRow): Promise<UrlRow | undefined> =>
  urlRows(db)
    .where('id', '=', db.selectFrom('urls').select('parent_id').where('id', '=', id))
    .where('site', '=', site)
    .executeTakeFirst();

export async function urlsByKey(db: Database, keys: readonly string[]): Promise<Map<string, UrlRow>> {
  const found = new Map<string, UrlRow>();
  for (const some of chunks(keys)) {
    const { rows } = await sql<UrlRow>`select ${LISTED} from urls where key in (${sql.join(some)})`.execute(db);
    for (const row of rows) found.set(row.key, row);
  }
  return found;
}

/** Ids rise in the order given. */
export async function insertUrls(tx: Database, urls: readonly NewUrl[]): Promise<UrlRow[]> {
  const added = await inChunks(urls, (some) => tx.insertInto('urls').values(some).returning(['key', 'id']).execute());
  const ids = new Map(added.map(({ key, id }) => [key, id]));
  return urls.map(({ parent_id, ...url }) => ({ ...url, id: ids.get(url.key) ?? 0 }));
}

export async function updateUrls(tx: Database, ids: readonly number[], change: UrlChange): Promise<void> {
  for (const some of chunks(ids)) await tx.updateTable('urls').set(change).where('id', 'in', some).execute();
}

/** The addresses that a fetched page links to. */
export async function urlsLinkedFrom(db: Database, id: number): Promise<UrlRow[]> {
  const row = await db.selectFrom('urls').select('links').where('id', '=', id).executeTakeFirst();
  return inChunks(numbersIn(row?.links), (some) => urlRows(db).where('id', 'in', some).execute());
}

/** Workers that share a store write to each other's sites. Taking the locks in one order rules out a deadlock. */
export function writeOnSites<T>(store: Store, sites: Iterable<string>, work: (tx: Database) => Promise<T>): Promise<T> {
  return store.write(async (tx) => {
    if (store.dialect === 'postgres') {
      await sql`
        select pg_advisory_xact_lock(1, number) from (
          select distinct hashtext(site) & ${SITE_LOCKS - 1} as number
          from unnest(${[...new Set(sites)]}::text[]) as site order by number
        ) as numbers`.execute(tx);
    }
    return work(tx);
  });
}

export interface UrlFilter {
  readonly site?: string;
  readonly states?: readonly UrlState[];
  readonly reasons?: readonly UrlReason[];
  /** Only addresses with a query. */
  readonly hasQuery?: boolean;
}

function matching(db: Database, { site, states, reasons, hasQuery }: UrlFilter) {
  let query = db.selectFrom('urls');
  if (site !== undefined) query = query.where('site', '=', site);
  if (states) query = query.where('state', 'in', states);
  if (reasons) query = query.where('reason', 'in', reasons);
  return hasQuery ? query.where('key', 'like', '%?%') : query;
}

export const readUrls = (db: Database, filter: UrlFilter): AsyncGenerator<UrlRow[]> =>
  inBatches(matching(db, filter).select(COLUMNS), ['id']);

/** Only what the queue needs, since there may be millions. */
export const readNodes = (db: Database, filter: UrlFilter) =>
  inBatches(matching(db, filter).select(['id', 'url', 'depth', 'state']), ['id']);

export const QUEUED: UrlFilter = { states: TIERS };
/** Left alone for a reason that may not hold in another run. */
export const SET_ASIDE: UrlFilter = { states: ['skipped'], reasons: [...OUT_OF_BOUNDS, 'robots', 'action'] };

/** A visited address, as a node of the link graph. */
export interface Visited {
  readonly id: number;
  readonly site: string;
  readonly parentId: number | null;
  readonly sameAs: number | null;
  readonly reason: UrlReason | null;
  readonly links: readonly number[];
  readonly gists: readonly number[];
}

export async function* readVisited(db: Database, filter: UrlFilter = {}): AsyncGenerator<Visited[]> {
  const visited = matching(db, filter)
    .select(['id', 'site', 'parent_id as parentId', 'same_as as sameAs', 'reason', 'links', 'gists'])
    .where((row) => row.or([row('links', 'is not', null), row('same_as', 'is not', null)]));
  for await (const rows of inBatches(visited, ['id'])) {
    yield rows.map((row) => ({ ...row, links: numbersIn(row.links), gists: numbersIn(row.gists) }));
  }
}

/** Pages that gave way to a canonical address which holds no page, or to an original that has since been removed. */
export async function orphans(db: Database, site?: string): Promise<UrlRow[]> {
  const { rows } = await sql<UrlRow>`
    select ${LISTED} from urls
    where state = 'fetched' ${site === undefined ? sql`` : sql`and site = ${site}`} and (
      reason = 'copy' and exists (select 1 from pages where pages.id = urls.same_as and removed_at is not null)
      or reason = 'alias' and exists (
        select 1 from urls as target
        where target.id = urls.same_as and target.state in ('fetched', 'failed', 'skipped', 'demoted')
          and coalesce(target.reason, '') not in ('page', 'barren', 'copy', 'alias', 'same-page')))`.execute(db);
  return rows;
}

/** The first address of a site that gave a page. */
export const firstKeptUrl = (db: Database, site: string): Promise<UrlRow | undefined> =>
  urlRows(db)
    .where('site', '=', site)
    .where('id', 'in', livePages(db).select('id').where('site', '=', site))
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();

/** What became of an address, or of the one that it redirects to. */
export async function fateOf(db: Database, id: number): Promise<UrlStatus & { url: string; note: string | null }> {
  const fates = db.selectFrom('urls').select(['url', 'state', 'reason', 'note', 'same_as']);
  const at = (some: number) => fates.where('id', '=', some).executeTakeFirstOrThrow();
  const row = await at(id);
  return row.reason === 'redirect' && row.same_as !== null ? at(row.same_as) : row;
}
