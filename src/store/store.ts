import { type Kysely, type RawBuilder, sql } from 'kysely';
import { explainWriteError } from './errors.js';
import type { Schema } from './schema.js';

export type Dialect = 'sqlite' | 'postgres';
export type Database = Kysely<Schema>;
/** Runs first in every transaction, and throws if this process may no longer write. */
export type Fence = (tx: Database) => Promise<void>;

export class Store {
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(
    /** For reading. Within `write`, use its transaction instead: SQLite's one connection is busy with it. */
    readonly db: Database,
    readonly dialect: Dialect,
    /** Where it is, without a password. */
    readonly name: string,
    private readonly fence?: Fence,
  ) {}

  /** Every write goes through here. Transactions commit in the order of the calls. */
  write<T>(work: (tx: Database) => Promise<T>): Promise<T> {
    const written = this.#lastWrite.then(async () => {
      try {
        return await this.db.transaction().execute(async (tx) => {
          await this.fence?.(tx);
          return work(tx);
        });
      } catch (error) {
        throw explainWriteError(error, this.name);
      }
    });
    this.#lastWrite = written.catch(() => undefined);
    return written;
  }

  /** The same store and connections, for a worker whose right to write can be taken away. */
  fenced(fence: Fence): Store {
    return new Store(this.db, this.dialect, this.name, fence);
  }

  /** What to put in the `revision` of the rows that `tx` adds, changes or removes. */
  revision(tx: Database): Promise<number> {
    return selectValue(tx, this.currentRevision);
  }

  /** The same within a statement, which saves a query. */
  get currentRevision(): RawBuilder<number> {
    // A shared counter would make every worker wait for the slowest one's commit.
    return this.dialect === 'sqlite' ? sql`(select revision from store_info)` : sql`pg_current_xact_id()::text::bigint`;
  }

  /**
   * Every write that has not committed yet will have a revision of at least this. To follow the store, take a mark,
   * read the rows whose revision is at least the mark before, and keep the new one. A row may come twice.
   */
  mark(): Promise<number> {
    if (this.dialect === 'postgres')
      return selectValue(this.db, sql<number>`pg_snapshot_xmin(pg_current_snapshot())::text::bigint`);
    return this.write(async (tx) => {
      await sql`update store_info set revision = revision + 1`.execute(tx);
      return this.revision(tx);
    });
  }

  async close(): Promise<void> {
    await this.#lastWrite;
    await this.db.destroy();
  }
}

/** The value of one expression. */
export async function selectValue<T>(db: Database, expression: RawBuilder<T>): Promise<T> {
  const { value } = await db.selectNoFrom(expression.as('value')).$castTo<{ value: T }>().executeTakeFirstOrThrow();
  return value;
}

export const countWhere = (condition: RawBuilder<unknown>) => sql<number>`count(*) filter (where ${condition})`;
