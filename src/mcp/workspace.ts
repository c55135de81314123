import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../errors.js';
import type { ProgressEvent, RunControls } from '../index.js';

/** `path` within `root`, which is a real path. Links are followed, so that none leads out. */
export function inside(root: string, path: string): string {
  const full = resolve(root, path);
  let existing = full;
  while (!existsSync(existing)) existing = dirname(existing);
  if (!`${realpathSync(existing)}${sep}`.startsWith(`${root}${sep}`))
    throw new UsageError(`${path} is outside ${root}, the only folder that this server may use.`);
  return full;
}

/** A tool's work on a site, as `status` shows it. */
export interface ToolJob {
  readonly tool: string;
  readonly dataset?: string;
  state: 'running' | 'ended' | 'failed';
  progress?: ProgressEvent;
  result?: unknown;
  error?: string;
}

/** Runs one job at a time, since two runs would each keep the pace and together exceed it. */
export class Jobs {
  latest?: ToolJob;
  private stopper = new AbortController();
  private ended: Promise<unknown> = Promise.resolve();

  constructor(private readonly delayMs: number) {}

  start(about: Pick<ToolJob, 'tool' | 'dataset'>, work: (controls: RunControls) => Promise<unknown>): void {
    if (this.latest?.state === 'running')
      throw new UsageError(`A ${this.latest.tool} is still running. Wait for it with status, or end it with stop.`);
    const pause = sleep(this.latest ? this.delayMs : 0);
    const job: ToolJob = (this.latest = { ...about, state: 'running' });
    const { signal } = (this.stopper = new AbortController());
    this.ended = pause
      .then(() => work({ signal, onProgress: (event) => (job.progress = event) }))
      .then(
        (result) => Object.assign(job, { state: 'ended', result, progress: undefined }),
        (error: unknown) => Object.assign(job, { state: 'failed', error: messageOf(error) }),
      );
  }

  /** The latest job, once it has ended or the time is up. */
  async after(seconds: number): Promise<ToolJob | undefined> {
    await Promise.race([this.ended, sleep(seconds * 1000, undefined, { ref: false })]);
    return this.latest;
  }

  async stop(): Promise<ToolJob | undefined> {
    this.stopper.abort();
    await this.ended;
    return this.latest;
  }
}
