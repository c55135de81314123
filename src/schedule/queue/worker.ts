import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../errors.js';
import type { WorkerSettings } from '../../input/worker-options.js';
import { isConnectionLost } from '../../store/errors.js';
import { forgetWorker, HEARTBEAT_MS, saveHeartbeat } from '../../store/fleet/status.js';
import { findBrowser } from '../../web/browser/find.js';
import { logTo, type ServiceControls } from '../log.js';
import { type Lease, LeaseLost } from './lease.js';
import { SiteQueue } from './site-queue.js';
import { type Worker, Turn } from './turn.js';

const REPLENISH_MS = 500;
/** Without a pause, a worker whose disk is full would run through the whole queue. */
const AFTER_FAULT_MS = 2000;

/** Takes sites from the queue until the signal aborts, and then hands back those that it has. */
export async function runWorker(settings: WorkerSettings, controls: ServiceControls): Promise<void> {
  // Found out only at its first form, a missing browser would fail one site after another.
  const browser = await findBrowser(settings.browser);
  // Containers may share a host name and a process id.
  const name = `${hostname()}-${process.pid}-${randomBytes(2).toString('hex')}`;
  const { signal = new AbortController().signal } = controls;
  const log = logTo(controls.onProgress);
  await SiteQueue.using(settings.store, (queue) =>
    serve({ name, store: queue.store, queue, browser, signal, log }, settings),
  );
}

async function serve(worker: Worker, { sites, leaseMs, once }: WorkerSettings): Promise<void> {
  const { name, store, queue, signal, log } = worker;
  const onError = (error: unknown): void => log(faultOf(error, worker), 'error');
  const beat = (): Promise<void> => store.write((tx) => saveHeartbeat(tx, name)).catch(onError);
  await beat();
  const heartbeat = setInterval(() => void beat(), HEARTBEAT_MS);
  const stop = queue.serve({ sites, leaseMs, onError, take: (site, lease) => take(worker, site, lease) });
  log(`Worker ${name} takes up to ${sites} sites at once from ${store.name}`);
  while (!signal.aborted) {
    const hasWork = await queue.replenish().catch(onError);
    if (once && hasWork === false) break;
    await setTimeout(REPLENISH_MS, undefined, { signal }).catch(() => undefined);
  }
  await stop();
  clearInterval(heartbeat);
  await store.write((tx) => forgetWorker(tx, name));
}

/** A turn that fails leaves its share open, and the site comes round again. */
async function take(worker: Worker, site: string, lease: Lease): Promise<string[]> {
  try {
    return worker.signal.aborted ? [site] : await new Turn(worker, site, lease).take();
  } catch (error) {
    worker.log(`${site || 'closing an order'}: ${faultOf(error, worker)}`, 'error');
    if (!(error instanceof LeaseLost)) await setTimeout(AFTER_FAULT_MS);
    return [site];
  }
}

/** The store's own message would have the user run the command again, which a worker does not need. */
const faultOf = (error: unknown, { store }: Worker): string =>
  isConnectionLost(error) ? `Lost the connection to ${store.name}. Trying again.` : messageOf(error);
