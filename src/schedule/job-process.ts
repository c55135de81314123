// The process that `forkJob` starts. It does one job, and stops cleanly if its runner does or dies.
import type { ProgressEvent } from '../engine/events.js';
import { messageOf, RunStopped } from '../errors.js';
import type { JobRequest, JobMessage } from './job.js';
import { perform } from './perform.js';
import { failure } from './result.js';

const stop = new AbortController();
for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => stop.abort());

const send = (message: JobMessage): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

function onProgress(event: ProgressEvent): void {
  if (event.type === 'notice') void send({ notice: event.message });
}

async function run(request: JobRequest): Promise<void> {
  const result = await perform(request, { signal: stop.signal, onProgress }).catch((error: unknown) =>
    error instanceof RunStopped ? null : failure(messageOf(error)),
  );
  await send({ result });
  process.exit();
}

process.once('message', (request: JobRequest) => void run(request));
