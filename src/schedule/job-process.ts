// The process that `forkJob` starts. It does one errand, and stops cleanly if its runner does or dies.
import type { ProgressEvent } from '../engine/events.js';
import { messageOf, RunStopped } from '../errors.js';
import type { Errand, JobMessage } from './job.js';
import { perform } from './perform.js';
import { failure } from './result.js';

const stop = new AbortController();
for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => stop.abort());

const send = (message: JobMessage): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

function onProgress(event: ProgressEvent): void {
  if (event.type === 'notice') void send({ notice: event.message });
}

async function run(errand: Errand): Promise<void> {
  const findings = await perform(errand, { signal: stop.signal, onProgress }).catch((error: unknown) =>
    error instanceof RunStopped ? null : failure(messageOf(error)),
  );
  await send({ findings });
  process.exit();
}

process.once('message', (errand: Errand) => void run(errand));
