import type { ProgressEvent, RunControls } from '../engine/events.js';
import { RunStopped } from '../errors.js';
import type { TaskControls, TaskEvent } from '../output/task.js';
import { counted, figure, printable } from '../output/terminal.js';
import type { ServiceControls } from '../schedule/log.js';
import { EXIT } from './exit.js';

const REDRAW_MS = { live: 100, plain: 5000 };
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const LIVE_LINES = 6;

/** Runs `work` with its progress on stderr. The first Ctrl-C stops it cleanly, and the second ends the process. */
export async function watched<T>(quiet: boolean | undefined, work: (controls: RunControls) => Promise<T>): Promise<T> {
  const display = quiet ? undefined : await openDisplay();
  const stop = new AbortController();
  let stoppedAt = 0;
  const interrupt = (): void => {
    // Under npm one Ctrl-C arrives twice: from the terminal, and passed on by npm.
    if (stoppedAt && Date.now() - stoppedAt > 500) process.exit(EXIT.interrupted);
    stoppedAt ||= Date.now();
    stop.abort(new RunStopped('interrupted'));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await work({ signal: stop.signal, onProgress: display?.show });
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    display?.close();
  }
}

/** The same for a search, an export or a publish, which print their progress only once they have taken a while. */
export function watchedTask<T>(verb: string, work: (controls: TaskControls) => Promise<T>): Promise<T> {
  let printedAt = Date.now();
  const onProgress = (event: TaskEvent): void => {
    if (event.type === 'progress' && Date.now() - printedAt < REDRAW_MS.plain) return;
    printedAt = Date.now();
    console.error(event.type === 'notice' ? printable(event.message) : `${verb} ${figure(event.done)} so far`);
  };
  return watched(true, ({ signal }) => work({ signal, onProgress }));
}

/** The same for the commands that run for days, which print timed lines. */
export function watchedService<T>(
  quiet: boolean | undefined,
  work: (controls: ServiceControls) => Promise<T>,
): Promise<T> {
  const onProgress: ServiceControls['onProgress'] = ({ type, message }) => {
    const time = new Date().toISOString().replace(/\.\d+/, '');
    if (type === 'error') console.error(`${time} error: ${printable(message)}`);
    else if (!quiet) console.error(`${time} ${printable(message)}`);
  };
  return watched(true, ({ signal }) => work({ signal, onProgress }));
}

/** Redraws in place on a terminal. Elsewhere it prints a plain line now and then. */
async function openDisplay(): Promise<{ show: (event: ProgressEvent) => void; close: () => void }> {
  const live = process.stderr.isTTY
    ? (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true })
    : undefined;
  const latest = new Map<string, Exclude<ProgressEvent, { type: 'notice' }>>();
  const draw = (): void => {
    const lines = [...latest.values()].slice(-LIVE_LINES).map((event) => printable(describe(event)));
    if (lines.length === 0) return;
    (live ?? console.error)(lines.join('\n'));
    if (!live) latest.clear();
  };
  const timer = setInterval(draw, live ? REDRAW_MS.live : REDRAW_MS.plain);
  return {
    show(event) {
      if (event.type !== 'notice') return void latest.set(event.type === 'harvest' ? event.source : '', event);
      live?.clear();
      console.error(printable(event.message));
    },
    close() {
      clearInterval(timer);
      live?.clear();
    },
  };
}

function describe(event: Exclude<ProgressEvent, { type: 'notice' }>): string {
  const requests = counted(event.requests, 'request');
  if (event.type === 'crawl') return `${counted(event.pages, 'page')} · ${figure(event.waiting)} waiting · ${requests}`;
  const { estimate } = event.coverage;
  const share = estimate
    ? `${Math.min(100, Math.floor((100 * event.records) / estimate))}% of about ${figure(estimate)}`
    : '';
  return [counted(event.records, 'record'), requests, share, event.doing, event.source].filter(Boolean).join(' · ');
}
