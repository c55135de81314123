import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../errors.js';
import type { WorkerSettings } from '../../input/worker-options.js';
import { isConnectionLost } from '../../store/errors.js';
import { forgetWorker, HEARTBEAT_MS, saveHeartbeat } from '../../store/fleet/census.js';
import { openStore } from '../../store/open.js';
import { findBrowser } from '../../web/browser/find.js';
import { type Log, withoutRepeats } from '../log.js';
import { type Lease, LeaseLost } from './lease.js';
import { SiteQueue } from './site-queue.js';
import { type Crew, Turn } from './turn.js';

const LOOK_MS = 500;
/** Without a pause, a worker whose disk is full would run through the whole queue. */
const AFTER_FAULT_MS = 2000;

/** Takes sites from the queue until the signal aborts, and then hands back those that it has. */
export async function runWorker(settings: WorkerSettings, controls: { signal?: AbortSignal; log: Log }): Promise<void> {
  // Found out only at its first form, a missing browser would fail one site after another.
  const browser = await findBrowser(settings.browser);
  const store = await openStore({ out: '', store: settings.store }, { create: true });
  let queue: SiteQueue | undefined;
  try {
    queue = await SiteQueue.open(store, settings.store);
    // Containers may share a host name and a process id.
    const worker = `${hostname()}-${process.pid}-${randomBytes(2).toString('hex')}`;
    const { signal = new AbortController().signal, log } = controls;
    await serve({ worker, store, queue, browser, signal, log: withoutRepeats(log) }, settings);
  } finally {
    await queue?.close();
    await store.close();
  }
}

async function serve(crew: Crew, { sites, leaseMs, once }: WorkerSettings): Promise<void> {
  const { worker, store, queue, signal, log } = crew;
  const onError = (error: unknown): void => log(faultOf(error, crew), 'error');
  const beat = (): Promise<void> => store.write((tx) => saveHeartbeat(tx, worker)).catch(onError);
  await beat();
  const heart = setInterval(() => void beat(), HEARTBEAT_MS);
  const stop = queue.serve({ sites, leaseMs, onError, take: (site, lease) => take(crew, site, lease) });
  log(`Worker ${worker} takes up to ${sites} sites at once from ${store.name}`);
  while (!signal.aborted) {
    const hasWork = await queue.replenish().catch(onError);
    if (once && hasWork === false) break;
    await setTimeout(LOOK_MS, undefined, { signal }).catch(() => undefined);
  }
  await stop();
  clearInterval(heart);
  await store.write((tx) => forgetWorker(tx, worker));
}

/** A turn that fails leaves its share open, and the site comes round again. */
async function take(crew: Crew, site: string, lease: Lease): Promise<string[]> {
  try {
    return crew.signal.aborted ? [site] : await new Turn(crew, site, lease).take();
  } catch (error) {
    crew.log(`${site || 'closing an order'}: ${faultOf(error, crew)}`, 'error');
    if (!(error instanceof LeaseLost)) await setTimeout(AFTER_FAULT_MS);
    return [site];
  }
}

/** The store's own message would have the user run the command again, which a worker does not need. */
const faultOf = (error: unknown, { store }: Crew): string =>
  isConnectionLost(error) ? `Lost the connection to ${store.name}. Trying again.` : messageOf(error);
