import type { Generated } from 'kysely';
import type { CrawlTables } from './crawl/tables.js';
import type { FleetTables } from './fleet/tables.js';

/** JSON, as text. Both databases keep it byte for byte, where `jsonb` would reorder keys and refuse NUL. */
type JsonText = string;
/** ISO 8601 in UTC. */
type Time = string;

export interface Schema extends CrawlTables, FleetTables {
  /** One row. */
  store_info: { version: number; revision: number };

  /** One form with its pinned values. */
  sources: {
    id: Generated<number>;
    name: string;
    url: string;
    /** The options that decide what is asked of this form, so that `refresh` can ask again. */
    options: JsonText;
    /** What the last run learned: the source's entry in the template file. */
    template: JsonText | null;
    /** How its fields are shown. See `SourceColumns`. */
    columns: JsonText | null;
  };

  /** One pass over a source, which may take several runs. A refresh is a pass that asks only some slices. */
  harvests: {
    id: Generated<number>;
    source_id: number;
    kind: 'harvest' | 'refresh';
    /**
     * Its changes are told against the records met in this harvest or later. Null where there is nothing to compare
     * with: in a source's first harvest, and after a redesign.
     */
    baseline: number | null;
    started_at: Time;
    finished_at: Time | null;
    /** What the planner was given at the start. */
    setup: JsonText;
    /** What is known of the site. Saved with the pages, so that ids and field names survive a crash. */
    site: JsonText;
    requests: Generated<number>;
    /** When a run reached the end of its plan with failures left. */
    failed_at: Time | null;
    report: JsonText | null;
    /**
     * Names the command that finished it, until that command has dealt with all of its addresses and written its
     * files. If it is cut short, running it again passes over this source instead of starting its next harvest.
     */
    round: string | null;
  };

  /** The journal of an unfinished harvest: every answer, in the order in which the planner saw it. */
  answers: {
    harvest_id: number;
    position: number;
    /** How many asks the planner had issued by then. 0 once the answer is set aside. */
    issued: number;
    /** Requests spent and records met by then. */
    requests: number;
    records: number;
    ask: string;
    page: number;
    answer: JsonText;
  };

  records: {
    key: Generated<number>;
    source_id: number;
    id: string;
    url: string | null;
    /** From result pages. */
    fields: JsonText;
    /** From its own page. */
    details: JsonText | null;
    query: JsonText;
    first_seen: Time;
    last_seen: Time;
    /** The last harvest that met it in an answer. */
    seen_in: number;
    /** The last harvest that read its own page, or looked for it after it went missing. */
    visited_in: Generated<number>;
    removed_at: Time | null;
    /** Moves when the record is added, changed or removed. See `Store.mark`. */
    revision: number;
  };

  /** A record's versions: at most one change for each harvest. */
  changes: {
    harvest_id: number;
    record_key: number;
    change: 'added' | 'changed' | 'removed';
    at: Time;
    fields: JsonText;
    before: JsonText | null;
  };

  /** Queries that were read to their end, with how often they were found changed. */
  slices: {
    source_id: number;
    query: JsonText;
    pages: number;
    records: number;
    /** Of the ids that it returned, in any order. */
    digest: number;
    /** All of them, and those that found it other than the visit before. */
    visits: number;
    changes: number;
    first_visit: Time;
    last_visit: Time;
  };

  /** `file` is a path within the output folder. */
  downloads: { file: string; url: string; bytes: number; at: Time };

  /** How far each copy of the store has followed it: an OpenSearch index, or `full_text`, which full-text.ts queries. */
  followers: { name: string; mark: number };

  /** Documents that a follower did not accept, by their numbers. */
  rejections: { follower: string; document: number };

  /** Kept under `--archive`. */
  exchanges: {
    id: Generated<number>;
    at: Time;
    method: string;
    url: string;
    request_headers: JsonText;
    request_body: Buffer | null;
    status: number;
    headers: JsonText;
    body: Buffer;
  };

  /** `form` is the source's address, `key` a hash of the page's, and `body` is gzipped. */
  replies: { form: string; key: string; used_at: Time; headers: JsonText; body: Buffer };

  schedule_runs: {
    id: Generated<number>;
    name: string;
    started_at: Time;
    /** Null while it runs, and for good if it was interrupted. */
    result: JsonText | null;
    /** Null where there is nothing to tell, or nobody to tell it to. */
    webhook: 'pending' | 'delivered' | 'failed' | null;
  };
}
