import { join } from 'node:path';
import type { Command } from 'commander';
import { RunStopped, UsageError } from '../errors.js';
import { counted, figure, table } from '../output/terminal.js';
import type { Order } from '../schedule/queue/order.js';
import { EXIT } from './exit.js';
import { watched } from './watch.js';

export interface QueueFlags {
  readonly queue?: boolean;
  readonly wait?: boolean;
  readonly quiet?: boolean;
}

export const addQueueFlags = (command: Command): Command =>
  command
    .option('--queue', 'hand the sites to the workers of --store, and return')
    .option('--wait', 'with --queue: wait for the workers, then write the output folder');

export function isQueued({ queue = false, wait }: QueueFlags): boolean {
  if (wait && !queue) throw new UsageError('--wait applies only together with --queue.');
  return queue;
}

export async function runQueued(order: Order, { wait, quiet }: QueueFlags): Promise<void> {
  const say = (text: string): void => void (quiet || console.error(text));
  const { submitOrder } = await import('../schedule/queue/submit.js');
  const { id, sites } = await submitOrder(order);
  say(
    sites === undefined
      ? `The same command is under way as order ${id}.`
      : `Queued ${counted(sites, 'site')} as order ${id}.`,
  );
  if (!wait)
    return say('`deeptrawl worker` does the work, and `deeptrawl status` shows it. Give both the same --store.');

  const { collectOrder } = await import('../schedule/queue/collect.js');
  const { orderRows } = await import('../output/fleet-summary.js');
  const { report, status } = await watched(quiet, (controls) => collectOrder(id, order, controls)).catch(
    (error: unknown) => {
      if (error instanceof RunStopped) say('The workers go on. Run the same command to wait for them again.');
      throw error;
    },
  );
  const output = `${figure(report.records)} in ${join(order.options.out, 'records.jsonl')}`;
  const isPartial = status.errors.length > 0 || ('crawl' in report && report.crawl.failures > 0);
  if (!quiet || isPartial) console.error(table([...orderRows(status), ['Records', output]]));
  process.exitCode = status.stopped === 'interrupted' ? EXIT.interrupted : isPartial ? EXIT.partial : EXIT.done;
}
