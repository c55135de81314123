import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { V8_FLAGS } from '../cli/v8-flags.js';
import { PACKAGE_ROOT } from '../version.js';
import type { ScheduledJob } from './command.js';
import { failure, type JobResult } from './result.js';

/** `since`: from when on changes count. */
export interface JobRequest {
  readonly job: ScheduledJob;
  readonly since: string;
}

/** `result` is null if the job was interrupted. */
export type JobMessage = { readonly notice: string } | { readonly result: JobResult | null };

/**
 * Runs a job in a process of its own, so that no crash or leak of one job reaches the runner. Its options go by
 * message, where other users of the machine cannot see them. Undefined if it was interrupted.
 */
export async function forkJob(
  request: JobRequest,
  { signal, onNotice }: { signal?: AbortSignal; onNotice: (message: string) => void },
): Promise<JobResult | undefined> {
  const cwd = request.job.directory;
  if (!existsSync(cwd)) return failure(`The schedule's directory ${cwd} does not exist.`);
  const child = fork(new URL('dist/schedule/job-process.js', PACKAGE_ROOT), {
    cwd,
    // The runner's own flags may be those of a program that uses the library.
    execArgv: V8_FLAGS,
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  let result: JobResult | null | undefined;
  child.on('message', (message: JobMessage) => {
    if ('notice' in message) onNotice(message.notice);
    else result = message.result;
  });
  const interrupt = (): void => void child.kill('SIGTERM');
  signal?.addEventListener('abort', interrupt);
  try {
    child.send(request);
    if (signal?.aborted) interrupt();
    const [code, killedBy] = (await once(child, 'close')) as [number | null, string | null];
    if (result || signal?.aborted) return result ?? undefined;
    if (result === null) return failure('It was stopped from outside.');
    return failure(`Its process ended with ${killedBy ?? `code ${String(code)}`}.`);
  } finally {
    signal?.removeEventListener('abort', interrupt);
  }
}
