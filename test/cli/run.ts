import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export function start(program: string, args: readonly string[], cwd?: string) {
  const child = spawn(program, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code: code as number | null, stdout, stderr }),
  );
  return { child, ended };
}

/** Starts the built command line. */
export const startCli = (...args: string[]) => start(process.execPath, [CLI, ...args]);
export const runCli = (...args: string[]) => startCli(...args).ended;

export const harvestArguments = (url: string, out: string, ...flags: string[]) => [
  ...['harvest', url, '--out', out, '--delay', '0'],
  ...flags,
];
