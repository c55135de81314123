import { CompiledQuery, type Dialect, PostgresDialect, PostgresQueryCompiler } from 'kysely';
import pg from 'pg';
import { messageOf } from '../errors.js';
import { storable } from './parameters.js';

/**
 * Workers rely on seeing what others committed while they waited for a lock, whatever the server's default. And a
 * frozen worker's transaction must not hold its rows against the one that takes over. Both are set for each
 * transaction, since a pooler such as PgBouncer keeps no settings for a connection.
 */
const BEGIN = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '20s'";
const CONNECT_MS = 30_000;

class Compiler extends PostgresQueryCompiler {
  protected override addParameter(parameter: unknown): void {
    super.addParameter(storable(parameter));
  }
}

export function postgresDialect(connectionString: string): Dialect {
  // Keys, counts and sums stay far below 2^53, so they can be numbers, as they are from SQLite.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({ connectionString, types, max: 4, connectionTimeoutMillis: CONNECT_MS });
  // A lost connection fails its next query. Without listeners it would end the process instead.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  const dialect = new PostgresDialect({ pool });
  const driver = dialect.createDriver();
  driver.beginTransaction = async (connection) => {
    await connection.executeQuery(CompiledQuery.raw(BEGIN));
  };
  return Object.assign(dialect, { createDriver: () => driver, createQueryCompiler: () => new Compiler() });
}

/** Runs one statement on a connection of its own. */
export async function askOnce(settings: pg.ClientConfig, statement: string): Promise<unknown> {
  const client = new pg.Client({ ...settings, connectionTimeoutMillis: CONNECT_MS }).on('error', () => undefined);
  try {
    await client.connect();
    return (await client.query({ text: statement, rowMode: 'array' })).rows[0]?.[0];
  } finally {
    await client.end();
  }
}

/**
 * pg verifies the certificate under every `sslmode`, and warns unless that is spelled out. Unlike libpq, it does not
 * go without TLS where that is only preferred and the server has none.
 */
export async function withSslModeSettled(url: string): Promise<string> {
  const mode = /(?<=[?&]sslmode=)(allow|prefer|require|verify-ca)\b/;
  const verified = url.includes('uselibpqcompat=true') ? url : url.replace(mode, 'verify-full');
  if (!/^(allow|prefer)$/.test(mode.exec(url)?.[0] ?? '')) return verified;
  const refusal = await askOnce({ connectionString: verified }, 'select').then(() => '', messageOf);
  return refusal.includes('does not support SSL') ? url.replace(mode, 'disable') : verified;
}
