import { printable } from '../output/terminal.js';
import type { Log } from '../schedule/log.js';

/** Timed lines on stderr, for the commands that run for days. */
export const stderrLog =
  (quiet?: boolean): Log =>
  (message, level) => {
    const time = new Date().toISOString().replace(/\.\d+/, '');
    if (level || !quiet) console.error(`${time} ${level ? 'error: ' : ''}${printable(message)}`);
  };
