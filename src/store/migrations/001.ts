import { crawlTables } from '../crawl/tables.js';
import { fleetTables } from '../fleet/tables.js';
import { scheduleTables } from '../schedules.js';
import type { Migration } from './statements.js';

/** Terms only, under each document's number. The text itself stays in `records` and `pages`. */
const FULL_TEXT = {
  sqlite: ["create virtual table full_text using fts5(title, text, content='', contentless_delete=1, tokenize=ascii)"],
  postgres: [
    'create table full_text (rowid bigint primary key, terms tsvector not null)',
    'create index full_text_by_term on full_text using gin (terms)',
  ],
};

/** schema.ts says what the columns mean. */
export const firstVersion: Migration = ({ serial, bytes }, dialect) => [
  'create table store_info (version integer not null, revision bigint not null)',
  'insert into store_info values (0, 1)',

  `create table sources (
    id ${serial}, name text not null unique, url text not null, options text not null, template text)`,

  `create table harvests (
    id ${serial}, source_id bigint not null, kind text not null, baseline bigint,
    started_at text not null, finished_at text, setup text not null, site text not null,
    requests integer not null default 0, failed_at text, report text, round text)`,
  'create index harvests_by_source on harvests (source_id, id)',

  `create table answers (
    harvest_id bigint not null, position integer not null, issued integer not null, requests integer not null,
    records integer not null, ask text not null, page integer not null, answer text not null,
    primary key (harvest_id, position))`,

  `create table records (
    key ${serial}, source_id bigint not null, id text not null, url text, fields text not null, details text,
    query text not null, first_seen text not null, last_seen text not null, seen_in bigint not null,
    visited_in bigint not null default 0, removed_at text, revision bigint not null, unique (source_id, id))`,
  'create index records_by_source on records (source_id, key)',
  'create index records_by_revision on records (revision, key)',

  `create table changes (
    harvest_id bigint not null, record_key bigint not null, change text not null, at text not null,
    fields text not null, before text, primary key (harvest_id, record_key))`,

  `create table slices (
    source_id bigint not null, query text not null, pages integer not null, records integer not null,
    digest integer not null, visits integer not null, changes integer not null,
    first_visit text not null, last_visit text not null, primary key (source_id, query))`,

  'create table downloads (file text primary key, url text not null, bytes bigint not null, at text not null)',

  `create table exchanges (
    id ${serial}, at text not null, method text not null, url text not null, request_headers text not null,
    request_body ${bytes}, status integer not null, headers text not null, body ${bytes} not null)`,

  'create table followers (name text primary key, mark bigint not null)',
  'create table rejections (follower text not null, document bigint not null, primary key (follower, document))',
  ...FULL_TEXT[dialect],

  ...crawlTables(serial),
  ...scheduleTables(serial),
  ...fleetTables(serial),
];
