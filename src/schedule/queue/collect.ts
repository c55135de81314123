import { setTimeout } from 'node:timers/promises';
import { type CrawlReport, writeCrawlOutputs } from '../../engine/crawl.js';
import { startFailure } from '../../engine/crawl/pass.js';
import type { RunControls } from '../../engine/events.js';
import { writeOutputs } from '../../engine/outputs.js';
import { withRun } from '../../engine/run.js';
import { RunStopped } from '../../errors.js';
import type { Report, SourceReport } from '../../output/report.js';
import { sitesText } from '../../output/fleet-summary.js';
import { type OrderStatus, orderStatus, workerStatuses } from '../../store/fleet/status.js';
import { sharesOf } from '../../store/fleet/orders.js';
import { isConnectionLost } from '../../store/errors.js';
import { fromJson } from '../../store/json.js';
import type { Database } from '../../store/store.js';
import type { Order } from './order.js';

const POLL_MS = 500;
const NOTICE_MS = 10_000;

/** Waits for an order to end, and writes the output folder as the command would have. An abort ends only the wait. */
export function collectOrder(
  id: number,
  order: Order,
  controls: RunControls,
): Promise<{ report: Report | CrawlReport; status: OrderStatus }> {
  return withRun(order.options, controls, async (run) => {
    const status = await waitForEnd(run.store.db, id, controls);
    const shares = await sharesOf(run.store.db, id);
    const unharvested = shares.flatMap((share) => fromJson<SourceReport[]>(share.unharvested ?? '[]'));
    const extra = { stopped: status.stopped ?? 'finished', requests: status.requests };
    if (order.command === 'harvest') return { status, report: await writeOutputs(run, extra, unharvested) };
    const report = await writeCrawlOutputs(run, extra, unharvested);
    const failure = shares.every(({ pages }) => pages === 0) && (await startFailure(run.store.db, order.options));
    if (failure) throw failure;
    return { status, report };
  });
}

async function waitForEnd(db: Database, id: number, { signal, onProgress }: RunControls): Promise<OrderStatus> {
  let told = { message: '', at: 0 };
  for (;;) {
    // The workers outlast a restart of the database, and so does the wait for them.
    const status = await orderStatus(db, id).catch((error: unknown) => {
      if (!isConnectionLost(error)) throw error;
    });
    if (status?.finishedAt) return status;
    if (signal?.aborted) throw new RunStopped('interrupted');
    if (status && Date.now() - told.at >= NOTICE_MS) {
      const isServed = (await workerStatuses(db)).some(({ alive }) => alive);
      const message = isServed ? sitesText(status) : 'No worker is running. Start one: deeptrawl worker --store …';
      if (message !== told.message) onProgress?.({ type: 'notice', message });
      told = { message, at: Date.now() };
    }
    await setTimeout(POLL_MS);
  }
}
