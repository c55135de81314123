import { existsSync } from 'node:fs';
import { type Dialect, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import Libsql from 'libsql';
import AsyncLibsql from 'libsql/promise';
import { codeOf } from './errors.js';
import { storable } from './parameters.js';

const CACHED_STATEMENTS = 300;
const BUSY_TIMEOUT_MS = 30_000;
const COMMITS_BETWEEN_CHECKPOINTS = 50;

/** A checkpoint mostly waits for the disk, so a second connection makes them on a thread of its own. */
export function sqliteDialect(file: string): Dialect {
  const dialect = new SqliteDialect({ database: new Connection(file) });
  const driver = dialect.createDriver();
  const [commit, destroy] = [driver.commitTransaction.bind(driver), driver.destroy.bind(driver)];
  let commits = 0;
  let second: AsyncLibsql | undefined;
  let checkpoint: Promise<unknown> | undefined;
  driver.commitTransaction = async (connection) => {
    await commit(connection);
    if (++commits % COMMITS_BETWEEN_CHECKPOINTS > 0 || checkpoint) return;
    second ??= new AsyncLibsql(file, {});
    // What it fails to copy stays in the log, and SQLite's own checkpoint deals with that.
    const ended = () => (checkpoint = undefined);
    checkpoint = (second.exec('pragma wal_checkpoint(passive)') as Promise<void>).then(ended, ended);
  };
  driver.destroy = async () => {
    await checkpoint;
    second?.close();
    await destroy();
  };
  return Object.assign(dialect, { createDriver: () => driver });
}

/** libsql as Kysely expects it, with the ways in which it differs from better-sqlite3 smoothed over. */
class Connection implements SqliteDatabase {
  readonly #db: Libsql.Database;
  readonly #statements = new Map<string, SqliteStatement>();

  constructor(file: string) {
    this.#db = new Libsql(file);
    this.#db.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}; pragma journal_mode = wal; pragma synchronous = normal`);
    // Record ids arrive in no order, so their index is touched all over: keep it cached, and checkpoint seldom.
    this.#db.exec('pragma cache_size = -16000; pragma wal_autocheckpoint = 10000');
  }

  get inTransaction(): boolean {
    return this.#db.inTransaction;
  }

  prepare(sql: string): SqliteStatement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= CACHED_STATEMENTS) this.#statements.clear();
      // A transaction that reads first could not wait its turn for the write lock later.
      statement = adapt(this.#db.prepare(sql === 'begin' ? 'begin immediate' : sql));
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  close(): void {
    try {
      // libsql stays open until its statements are collected, so it would leave the log unmerged.
      this.#db.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
    } catch {
      // On a full disk the log stays, and is read with the database next time.
    }
    this.#statements.clear();
    this.#db.close();
  }
}

function adapt(statement: Libsql.Statement): SqliteStatement {
  const reader = statement.reader;
  const names = statement.columns().map(({ name }) => name);
  // libsql makes arrays faster than objects.
  if (reader) statement.raw();
  const all = (parameters: readonly unknown[]): unknown[] =>
    (statement.all(parameters.map(storable)) as unknown[][]).map((values) => {
      const row: Record<string, unknown> = {};
      names.forEach((name, i) => (row[name] = values[i] instanceof ArrayBuffer ? Buffer.from(values[i]) : values[i]));
      return row;
    });
  return {
    reader,
    all,
    run: (parameters) => statement.run(parameters.map(storable)),
    iterate: (parameters) => all(parameters).values(),
  };
}

/**
 * Takes the operating system's lock on `file`, which ends with the process however that ends. Node has no call for
 * it, and SQLite has. Returns the release, or undefined if the lock is held already.
 */
export function tryLock(file: string): (() => void) | undefined {
  const db = new Libsql(file);
  try {
    db.exec('pragma journal_mode = off; begin exclusive');
    return () => void db.close();
  } catch (error) {
    db.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

export function isLocked(file: string): boolean {
  if (!existsSync(file)) return false;
  const release = tryLock(file);
  release?.();
  return !release;
}
