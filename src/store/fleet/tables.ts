import type { Generated } from 'kysely';
import type { Stopped } from '../../errors.js';

/** The work that is queued. BullMQ decides who does it and when. Times are ISO 8601 in UTC. */
export interface FleetTables {
  /** One command that was given with `--queue`. */
  orders: {
    id: Generated<number>;
    command: 'harvest' | 'crawl';
    /** Equal for equal commands. Erased at the end, like `content`. */
    key: string | null;
    /** JSON: its options and files, secrets included. */
    content: string | null;
    queued_at: string;
    /** When a worker first took one of its sites. */
    started_at: string | null;
    finished_at: string | null;
    stopped: Stopped | null;
  };

  /** One site's part of an order. */
  shares: {
    order_id: number;
    site: string;
    /** JSON: the order's start addresses on this site. */
    urls: string;
    /** New links set a share back to `waiting`, also while a worker has it. */
    state: 'waiting' | 'running' | 'done';
    started_at: string | null;
    /** Spent in the turns that have ended. */
    requests: Generated<number>;
    pages: Generated<number>;
    /** Turns that were lost with their worker. */
    takeovers: Generated<number>;
    /** How the last turn ended, and whether it read a page. */
    stopped: Stopped | null;
    advanced: Generated<0 | 1>;
    error: string | null;
    /** JSON: the reports of forms that could not be learned, which no harvest holds. */
    unharvested: string | null;
  };

  /** A worker's turn at a site. Only the holder of `token` may write. */
  turns: {
    site: string;
    token: string;
    order_id: number;
    worker: string;
    started_at: string;
    /** As of the last write. */
    requests: Generated<number>;
    pages: Generated<number>;
    /** Its part of the order's limits. */
    max_requests: number | null;
    max_pages: number | null;
  };

  workers: { name: string; seen_at: string };
}

/** Part of the first migration. `serial` is the database's type for a generated key. */
export const fleetTables = (serial: string): string[] => [
  `create table orders (
    id ${serial}, command text not null, key text unique, queued_at text not null, started_at text,
    finished_at text, stopped text, content text)`,

  `create table shares (
    order_id bigint not null, site text not null, urls text not null, state text not null, started_at text,
    requests bigint not null default 0, pages bigint not null default 0, takeovers integer not null default 0,
    stopped text, advanced integer not null default 0, error text, unharvested text, primary key (order_id, site))`,
  "create index open_shares_by_site on shares (site, order_id) where state <> 'done'",
  "create index open_shares_by_order on shares (order_id) where state <> 'done'",

  `create table turns (
    site text primary key, token text not null, order_id bigint not null, worker text not null,
    started_at text not null, requests bigint not null default 0, pages bigint not null default 0,
    max_requests bigint, max_pages bigint)`,

  'create table workers (name text primary key, seen_at text not null)',
];
