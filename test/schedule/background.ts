import { onTestFinished, vi } from 'vitest';
import { CLI, start } from '../cli/run.js';

/** A command that runs until it is stopped, or until the test ends. */
export function inBackground(args: readonly string[], nodeFlags: readonly string[] = []) {
  const { child, ended } = start(process.execPath, [...nodeFlags, CLI, ...args]);
  let log = '';
  child.stderr.on('data', (chunk: Buffer) => (log += chunk.toString()));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), ended);
  onTestFinished(async () => {
    await stop('SIGKILL');
  });
  return { child, ended, stop, log: () => log };
}

/** The time limit only catches a hang. */
export const until = <T>(condition: () => T | Promise<T>) =>
  vi.waitUntil(condition, { timeout: 170_000, interval: 50 });
