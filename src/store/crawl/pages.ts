import { type RawBuilder, type Selectable, sql } from 'kysely';
import type { Print } from '../../page/volatile.js';
import { type History, halfLifeMs } from '../../refresh/rate.js';
import { inBatches } from '../batches.js';
import { fromJson } from '../json.js';
import type { Database } from '../store.js';
import type { CrawlTables } from './tables.js';

/** Pages are large, so fewer are read at a time than other rows. */
export const PAGE_BATCH = 200;

const NO_HISTORY: History = { revisits: 0, changes: 0, watchedMs: 0 };

type PageRow = Selectable<CrawlTables['pages']>;
/** A store's `currentRevision`. */
type Revision = RawBuilder<number>;
export type StoredPage = Omit<PageRow, 'prints'> & { readonly prints: readonly Print[] };

/** A page as one visit found it. */
export type PageContent = Pick<
  StoredPage,
  'id' | 'url' | 'site' | 'route' | 'title' | 'text' | 'hash' | 'prints' | 'etag' | 'last_modified'
>;

const parsed = <Row extends { prints: string }>(row: Row): Omit<Row, 'prints'> & Pick<StoredPage, 'prints'> => ({
  ...row,
  prints: fromJson<Print[]>(row.prints),
});

export const livePages = (db: Database) => db.selectFrom('pages').where('removed_at', 'is', null);

// The statements that run for every page are plain SQL: building one costs more than running it.

/** Undefined for a removed page too. */
export async function pageById(db: Database, id: number): Promise<StoredPage | undefined> {
  const { rows } = await sql<PageRow>`select * from pages where id = ${id} and removed_at is null`.execute(db);
  return rows[0] && parsed(rows[0]);
}

/** Another page of the site with the same content. */
export async function findOriginal(db: Database, { id, site, hash }: PageContent) {
  const { rows } = await sql<Pick<PageRow, 'id' | 'url'>>`
    select id, url from pages where hash = ${hash} and site = ${site} and id <> ${id} limit 1`.execute(db);
  return rows.at(0);
}

export async function pagesOnRoute(db: Database, site: string, route: string) {
  const onRoute = livePages(db).where('site', '=', site).where('route', '=', route);
  const oldest = onRoute.orderBy('first_seen').orderBy('id').limit(PAGE_BATCH);
  return (await oldest.select(['id', 'url', 'prints', 'revisits']).execute()).map(parsed);
}

export async function setPageHash(tx: Database, id: number, hash: string | null): Promise<void> {
  await tx.updateTable('pages').set({ hash }).where('id', '=', id).execute();
}

const expiry = (now: Date, history: History): string => new Date(now.getTime() + halfLifeMs(history)).toISOString();

/** A page that was removed and is back starts a new history. */
export async function addPage(tx: Database, page: PageContent, revision: Revision): Promise<void> {
  const { id, url, site, route, title, text, hash, prints, etag, last_modified } = page;
  const now = new Date();
  const at = now.toISOString();
  const insert = sql`
    insert into pages (id, url, site, route, title, text, hash, prints, etag, last_modified, first_seen, last_seen,
      changed_at, expires_at, revision)
    values (${id}, ${url}, ${site}, ${route}, ${title}, ${text}, ${hash}, ${JSON.stringify(prints)}, ${etag},
      ${last_modified}, ${at}, ${at}, ${at}, ${expiry(now, NO_HISTORY)}, ${revision})
    on conflict (id) do nothing`;
  if ((await insert.execute(tx)).numAffectedRows) return;
  await tx.deleteFrom('pages').where('id', '=', id).execute();
  await insert.execute(tx);
}

function afterVisit(page: StoredPage, changed: boolean) {
  const now = new Date();
  const history = { revisits: page.revisits + 1, changes: page.changes + Number(changed) };
  const watchedMs = now.getTime() - Date.parse(page.first_seen);
  return { ...history, last_seen: now.toISOString(), expires_at: expiry(now, { ...history, watchedMs }) };
}

/** A visit found the page as it was. */
export async function confirmPage(
  tx: Database,
  page: StoredPage,
  { hash, etag, last_modified }: Pick<PageContent, 'hash' | 'etag' | 'last_modified'> = page,
): Promise<void> {
  const change = { ...afterVisit(page, false), hash, etag, last_modified };
  await tx.updateTable('pages').set(change).where('id', '=', page.id).execute();
}

export async function changePage(
  tx: Database,
  before: StoredPage,
  page: PageContent,
  revision: Revision,
): Promise<void> {
  const visit = afterVisit(before, true);
  await keepVersion(tx, before, visit.last_seen);
  const { id, ...content } = page;
  const change = { ...content, ...visit, prints: JSON.stringify(page.prints), changed_at: visit.last_seen, revision };
  await tx.updateTable('pages').set(change).where('id', '=', id).execute();
}

/** Its text moves to its versions. */
export async function removePage(tx: Database, page: StoredPage, revision: Revision): Promise<void> {
  await keepVersion(tx, page, new Date().toISOString());
  await dropPage(tx, page.id, revision);
}

/** Removes a page without keeping a version. */
export async function dropPage(tx: Database, id: number, revision: Revision): Promise<void> {
  const change = { removed_at: new Date().toISOString(), text: '', prints: '[]', hash: null, revision };
  await tx.updateTable('pages').set(change).where('id', '=', id).execute();
}

async function keepVersion(tx: Database, { id, title, text, changed_at }: StoredPage, now: string): Promise<void> {
  const version = { page_id: id, title, text, first_seen: changed_at, replaced_at: now };
  await tx.insertInto('page_versions').values(version).execute();
}

export async function forgetPageVersions(tx: Database, replacedBefore: string): Promise<void> {
  await tx.deleteFrom('page_versions').where('replaced_at', '<', replacedBefore).execute();
}

/** The lines of pages.jsonl. */
export function currentPages(db: Database) {
  const times = ['first_seen as firstSeen', 'last_seen as lastSeen', 'changed_at as changedAt'] as const;
  return inBatches(livePages(db).select(['id', 'url', 'title', 'text', 'importance', ...times]), ['id'], PAGE_BATCH);
}
