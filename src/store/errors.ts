import { DeeptrawlError, messageOf } from '../errors.js';

/** The store or the output folder cannot be used. It ends the whole run, not one source. */
export class StoreError extends DeeptrawlError {
  override readonly name = 'StoreError';
}

class ConnectionLost extends StoreError {}

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

/** As Node, SQLite and PostgreSQL each say it. SQLite reports a quota or a file size limit as an I/O error. */
const DISK_FULL = /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE)|53100)$/;
const NOT_WRITABLE = /^(EACCES|EPERM|EROFS|EEXIST|ENOTDIR|EISDIR|SQLITE_(READONLY|CANTOPEN|IOERR|BUSY|CORRUPT)\w*)$/;
const CONNECTION_LOST =
  /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|08...|57P0.|25P03)$|^Connection terminated|connection error|trying to connect/;

/** Turns a fault of the disk or the database server into a message for the user. Other errors pass unchanged. */
export function explainWriteError(error: unknown, place: string): unknown {
  const code = codeOf(error);
  const kept = 'What was saved before is intact';
  if (DISK_FULL.test(code)) {
    return new StoreError(`The disk that holds ${place} is full. ${kept}: free some space and run the command again.`);
  }
  if (code === '22P05') {
    return new StoreError(
      `${place} cannot hold a site's text: ${messageOf(error)}. ${kept}: copy it to a database in UTF8.`,
    );
  }
  if (NOT_WRITABLE.test(code)) return new StoreError(`Cannot write to ${place}: ${messageOf(error)}`);
  if (!(error instanceof DeeptrawlError) && CONNECTION_LOST.test(code || messageOf(error))) {
    return new ConnectionLost(`Lost the connection to ${place}. ${kept}: run the command again once it is back.`);
  }
  return error;
}

export const isConnectionLost = (error: unknown): boolean => explainWriteError(error, '') instanceof ConnectionLost;
