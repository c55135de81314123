import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Libsql from 'libsql';
import type { Json } from '../../extract/answer.js';
import { storable } from '../../store/parameters.js';
import { flatText } from '../document-text.js';
import { type Pieces, type Table, type TableColumn, tooLarge, uniqueNames } from './table.js';

const MOST_COLUMNS = 2000;
/** `numeric` keeps a whole number whole. Dates are ISO 8601 text, which SQLite's date functions read. */
const TYPES: Partial<Record<TableColumn['type'], string>> = { number: 'numeric', money: 'real', boolean: 'integer' };

const quoted = (name: string): string => `"${name.replaceAll('\0', ' ').replaceAll('"', '""')}"`;

/** A database with a table for each table, indexed on its first column. SQLite needs a file, so it is built in one. */
export async function* sqliteOf(tables: readonly Table[]): Pieces {
  const folder = await mkdtemp(join(tmpdir(), 'deeptrawl-export-'));
  const path = join(folder, 'export.sqlite');
  const db = new Libsql(path);
  try {
    db.exec('pragma journal_mode = off; pragma synchronous = off; begin');
    // Tables and indexes share their names, and those that begin with sqlite_ are SQLite's own.
    const unique = uniqueNames();
    const nameFor = (name: string): string => quoted(unique(name.replace(/^sqlite_/i, '_$&')));
    for (const table of tables) await fill(db, table, nameFor);
    db.exec('commit');
    yield* createReadStream(path);
  } finally {
    db.close();
    await rm(folder, { recursive: true, force: true });
  }
}

async function fill(db: Libsql.Database, { name, columns, rows: read }: Table, nameFor: (name: string) => string) {
  if (columns.length > MOST_COLUMNS) throw tooLarge(name, columns.length, 'columns', 'SQLite', MOST_COLUMNS);
  const [table, unique] = [nameFor(name), uniqueNames()];
  const names = columns.map((column) => quoted(unique(column.name)));
  const declared = columns.map(({ type }, index) => `${names[index]} ${TYPES[type] ?? 'text'}`);
  db.exec(`create table ${table} (${declared.join(', ')})`);
  const insert = db.prepare(`insert into ${table} values (${names.map(() => '?').join()})`);
  for await (const rows of read()) for (const row of rows) insert.run(row.map(cellOf));
  db.exec(`create index ${nameFor(`${name} index`)} on ${table} (${names[0]})`);
}

const cellOf = (value: Json): unknown =>
  storable(typeof value === 'object' && value !== null ? flatText(value) : value);
