// What `--queue` and `worker` do, for the library. The queue's modules are loaded only when one of these is called.
import type { z } from 'zod';
import type { CrawlReport } from '../../engine/crawl.js';
import type { RunControls } from '../../engine/events.js';
import { type CrawlOptions, crawlOptions } from '../../input/crawl-options.js';
import { checkOptions, type HarvestOptions, harvestOptions, OptionError } from '../../input/options.js';
import { workerOptions } from '../../input/worker-options.js';
import type { Report } from '../../output/report.js';
import type { OrderStatus } from '../../store/fleet/status.js';
import type { ServiceControls } from '../log.js';
import type { Order } from './order.js';

export type OrderOptions =
  ({ readonly command: 'harvest' } & HarvestOptions) | ({ readonly command: 'crawl' } & CrawlOptions);

export type WorkerOptions = Omit<z.input<typeof workerOptions>, 'cancel'> & ServiceControls;

export interface QueuedOrder {
  readonly id: number;
  /** Absent if the same order was under way already. */
  readonly sites?: number;
  /** Waits for the workers, and writes the output folder. An abort ends only the wait. */
  wait(
    controls?: Pick<RunControls, 'signal' | 'onProgress'>,
  ): Promise<{ report: Report | CrawlReport; status: OrderStatus }>;
}

const SCHEMAS = { harvest: harvestOptions, crawl: crawlOptions };

/** Hands the sites of a harvest or a crawl to the workers of `store`. */
export async function queueOrder({ command, ...given }: OrderOptions): Promise<QueuedOrder> {
  if (!Object.hasOwn(SCHEMAS, command)) throw new OptionError('command', 'must be harvest or crawl.');
  return placeOrder({ command, options: checkOptions(SCHEMAS[command], given) } as Order);
}

/** The same for options that have been checked. */
export async function placeOrder(order: Order): Promise<QueuedOrder> {
  const receipt = await (await import('./submit.js')).submitOrder(order);
  return {
    ...receipt,
    wait: async (controls = {}) => (await import('./collect.js')).collectOrder(receipt.id, order, controls),
  };
}

/** Ends an order for all workers. What it has harvested stays. */
export async function cancelOrder({ store, id }: { readonly store: string; readonly id: number }): Promise<void> {
  const settings = checkOptions(workerOptions, { store });
  await (await import('./submit.js')).cancelOrder(settings.store, id);
}

/** Takes sites from the queue until `signal` aborts, or with `once` until none has work left. */
export async function runWorker({ signal, onProgress, ...given }: WorkerOptions): Promise<void> {
  const settings = checkOptions(workerOptions.omit({ cancel: true }), given);
  await (await import('./worker.js')).runWorker(settings, { signal, onProgress });
}
