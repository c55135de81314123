import { type Dialect, PostgresDialect, PostgresQueryCompiler, type QueryCompiler } from 'kysely';
import pg from 'pg';
import { storable } from './parameters.js';

/** A frozen worker's open transaction must not hold its rows against the worker that takes over. */
const IDLE_TRANSACTION_MS = 20_000;

class Compiler extends PostgresQueryCompiler {
  protected override addParameter(parameter: unknown): void {
    super.addParameter(storable(parameter));
  }
}

class StoreDialect extends PostgresDialect {
  override createQueryCompiler(): QueryCompiler {
    return new Compiler();
  }
}

export function postgresDialect(connectionString: string): Dialect {
  // Keys, counts and sums stay far below 2^53, so they can be numbers, as they are from SQLite.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({
    connectionString,
    types,
    max: 4,
    connectionTimeoutMillis: 30_000,
    idle_in_transaction_session_timeout: IDLE_TRANSACTION_MS,
  });
  // A lost connection fails its next query. Without listeners it would end the process instead.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return new StoreDialect({ pool });
}
