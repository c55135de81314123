import type { Command } from 'commander';
import { RunStopped, UsageError } from '../errors.js';
import { orderRows } from '../output/fleet-summary.js';
import { counted, type SummaryRow, table } from '../output/terminal.js';
import type { QueuedOrder } from '../schedule/queue/fleet.js';
import type { Order } from '../schedule/queue/order.js';
import { exitCodeOf } from './exit.js';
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
  const queued = await (await import('../schedule/queue/fleet.js')).placeOrder(order);
  const { id, sites } = queued;
  const receipt = sites === undefined ? 'The same command is under way' : `Queued ${counted(sites, 'site')}`;
  if (!quiet) console.error(`${receipt} as order ${id}.`);
  if (wait) return waitFor(queued, order.options.out, quiet);
  if (!quiet)
    console.error('`deeptrawl worker` does the work, and `deeptrawl status` shows it, with the same --store.');
}

async function waitFor(order: QueuedOrder, out: string, quiet?: boolean): Promise<void> {
  const collecting = watched(quiet, (controls) => order.wait(controls));
  const { report, status } = await collecting.catch((error: unknown) => {
    if (error instanceof RunStopped) console.error('The workers go on. Run the same command to wait for them again.');
    throw error;
  });
  const { unmetRows } = await import('../output/run-summary.js');
  const crawl = 'crawl' in report ? report.crawl : undefined;
  const totals = [crawl && counted(crawl.pages.fresh + crawl.pages.expired, 'page'), counted(report.records, 'record')];
  const rows: SummaryRow[] = [
    ...orderRows(status),
    ...(crawl?.failed ?? []).map(({ reason }): SummaryRow => ['Failed', reason]),
    ...unmetRows(report),
    ['Output', `${totals.filter(Boolean).join(' and ')} in ${out}`],
  ];
  const isPartial = status.errors.length > 0 || Boolean(crawl?.failures);
  if (!quiet || isPartial || report.unmet?.length) console.error(table(rows));
  process.exitCode = exitCodeOf(report, isPartial);
}
