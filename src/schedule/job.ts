import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { RefreshSettings } from '../input/crawl-options.js';
import type { Order } from './queue/order.js';
import { type Findings, failure } from './result.js';

/** A schedule's command, read and checked. */
export type Job = (Order | { readonly command: 'refresh'; readonly options: RefreshSettings }) & {
  readonly queue: boolean;
  /** Where its relative paths start. */
  readonly directory: string;
};

/** `since`: from when on changes count. */
export interface Errand {
  readonly job: Job;
  readonly since: string;
}

/** `findings` is null if the job was interrupted. */
export type JobMessage = { readonly notice: string } | { readonly findings: Findings | null };

/**
 * Runs a job in a process of its own, so that no crash or leak of one job reaches the runner. Its options go by
 * message, where other users of the machine cannot see them. Undefined if it was interrupted.
 */
export async function forkJob(
  errand: Errand,
  { signal, onNotice }: { signal?: AbortSignal; onNotice: (message: string) => void },
): Promise<Findings | undefined> {
  const cwd = errand.job.directory;
  if (!existsSync(cwd)) return failure(`The schedule's directory ${cwd} does not exist.`);
  const child = fork(new URL('./job-process.js', import.meta.url), {
    cwd,
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  let findings: Findings | null | undefined;
  child.on('message', (message: JobMessage) => {
    if ('notice' in message) onNotice(message.notice);
    else findings = message.findings;
  });
  const interrupt = (): void => void child.kill('SIGTERM');
  signal?.addEventListener('abort', interrupt);
  try {
    child.send(errand);
    if (signal?.aborted) interrupt();
    const [code, killedBy] = (await once(child, 'close')) as [number | null, string | null];
    if (findings || signal?.aborted) return findings ?? undefined;
    return failure(
      findings === null
        ? 'It was stopped from outside.'
        : `Its process ended with ${killedBy ?? `code ${String(code)}`}.`,
    );
  } finally {
    signal?.removeEventListener('abort', interrupt);
  }
}
