import type { Generated } from 'kysely';
import type { UrlKind, UrlReason, UrlState } from '../../frontier/states.js';

/** Times are ISO 8601 in UTC. JSON is kept as text. */
export interface CrawlTables {
  /** The frontier: every address that a crawl has met. */
  urls: {
    id: Generated<number>;
    /** Its canonical form, without the parameters that were found not to matter. */
    key: string;
    url: string;
    site: string;
    kind: UrlKind;
    /** Links between a start URL and this one. */
    depth: number;
    /** The page on which it was first found. */
    parent_id: number | null;
    state: UrlState;
    reason: UrlReason | null;
    /** An error's message, a file's type, or the pattern of a trap's addresses. */
    note: string | null;
    /** The address that it redirects to, names as canonical, or is a copy of. */
    same_as: number | null;
    /** JSON: the ids that it links to. */
    links: string | null;
    /** JSON: hashes of what it was the first page to say. */
    gists: string | null;
  };

  /** Each distinct page, under the id of its address. A removed page stays, so that its removal can be followed. */
  pages: {
    id: number;
    url: string;
    site: string;
    /** Its path with the names of single things blanked, such as `/news/*`. */
    route: string;
    title: string;
    /** Its main content, a section a line. */
    text: string;
    /** Of its lasting content: equal for copies. */
    hash: string | null;
    /** JSON: the hashes of its sections, by which a change is told from an advert. */
    prints: string;
    etag: string | null;
    last_modified: string | null;
    /** From 0 to 1, and a guess until the crawl that found it ends. */
    importance: Generated<number>;
    first_seen: string;
    last_seen: string;
    changed_at: string;
    /** The last refresh that got neither the page nor word that it is gone. */
    missed_at: string | null;
    /** When it is more likely changed than not. */
    expires_at: string;
    /** Visits after the first, and those of them that found a change. */
    revisits: Generated<number>;
    changes: Generated<number>;
    removed_at: string | null;
    /** Moves when the page is added, changed or removed, or its importance moves. See `Store.mark`. */
    revision: number;
  };

  /** What a page said from `first_seen` until a change was found at `replaced_at`. */
  page_versions: {
    id: Generated<number>;
    page_id: number;
    title: string;
    text: string;
    first_seen: string;
    replaced_at: string;
  };

  /** The origins of the start URLs that users have named. */
  crawl_starts: { url: string };

  /** Sites in the scope of a crawl. `finished_at` is null while the crawl of one is under way. */
  crawl_sites: { site: string; finished_at: string | null };

  /** What a crawl has learned about a site. `value` is JSON. */
  crawl_lessons: { site: string; topic: string; subject: string; value: string };

  /** The search forms that a crawl has met. */
  crawl_forms: {
    site: string;
    fingerprint: string;
    url: string;
    selector: string | null;
    /** A `dormant` form was met in an earlier pass. Its page stays the source of its records. */
    state: 'waiting' | 'harvested' | 'unusable' | 'dormant';
    met_at: string;
  };

  /** What users searched for: one row a search. The `impact` policy reads it. */
  searches: { id: Generated<number>; query: string; at: string };
}

/** Part of the first migration. `serial` is the database's type for a generated key. */
export const crawlTables = (serial: string): string[] => [
  `create table urls (
    id ${serial}, key text not null unique, url text not null, site text not null, kind text not null,
    depth integer not null, parent_id bigint, state text not null, reason text, note text, same_as bigint,
    links text, gists text)`,
  'create index urls_by_site on urls (site, id)',

  `create table pages (
    id bigint primary key, url text not null, site text not null, route text not null, title text not null, hash text,
    etag text, last_modified text, importance double precision not null default 0.1, first_seen text not null,
    last_seen text not null, changed_at text not null, expires_at text not null, revisits integer not null default 0,
    changes integer not null default 0, missed_at text, removed_at text, revision bigint not null, prints text not null,
    text text not null)`,
  'create index pages_by_content on pages (hash, site)',
  'create index pages_by_route on pages (site, route)',
  'create index pages_by_revision on pages (revision, id)',

  `create table page_versions (
    id ${serial}, page_id bigint not null, first_seen text not null, replaced_at text not null, title text not null,
    text text not null)`,
  'create index page_versions_by_page on page_versions (page_id, id)',

  'create table crawl_starts (url text primary key)',
  'create table crawl_sites (site text primary key, finished_at text)',

  `create table crawl_lessons (
    site text not null, topic text not null, subject text not null, value text not null,
    primary key (site, topic, subject))`,

  `create table crawl_forms (
    site text not null, fingerprint text not null, url text not null, selector text, state text not null,
    met_at text not null, primary key (site, fingerprint))`,

  `create table searches (id ${serial}, query text not null, at text not null)`,
];
