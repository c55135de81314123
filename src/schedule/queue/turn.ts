import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ProgressEvent } from '../../engine/events.js';
import { type Run, withRunOn } from '../../engine/run.js';
import { messageOf } from '../../errors.js';
import { troubleOf } from '../../output/fleet-summary.js';
import { counted } from '../../output/terminal.js';
import { explainWriteError, isConnectionLost, StoreError } from '../../store/errors.js';
import {
  CLOSING,
  finishOrder,
  nextShare,
  type OrderRow,
  orderById,
  reopenShares,
  type ShareRow,
} from '../../store/fleet/orders.js';
import { endTurn, holdTurn, startTurn, type TurnEnding, type Usage } from '../../store/fleet/turns.js';
import { fromJson } from '../../store/json.js';
import type { Store } from '../../store/store.js';
import { sleep } from '../../web/pace.js';
import type { Log } from '../log.js';
import { closeOrder } from './closing.js';
import type { Lease } from './lease.js';
import { limitsForTurn, type TurnLimits } from './limits.js';
import { type Order, type PackedOrder, unpackOrder, withOptions } from './order.js';
import { type ShareWork, workOnShare } from './share.js';
import type { SiteQueue } from './site-queue.js';

/** A site that takes down every worker must not go round the fleet for ever. */
const MOST_TAKEOVERS = 10;
const QUEUE_LINKS_MS = 1000;
const LONGEST_PACE_MS = 60_000;

/** What all turns of one worker have in common. */
export interface Worker {
  readonly name: string;
  readonly store: Store;
  readonly queue: SiteQueue;
  readonly browser: string;
  readonly log: Log;
  /** Aborts when the worker must hand its sites back. */
  readonly signal: AbortSignal;
}

interface Assignment {
  readonly share: ShareRow;
  readonly row: OrderRow;
  readonly order: PackedOrder;
  readonly limits: TurnLimits;
}

/** One worker's time with one site, for one order. */
export class Turn {
  /** Refuses every write once the site has gone to another worker. */
  readonly #store: Store;
  readonly #signal: AbortSignal;
  /** Other sites for which links were saved, and which are not queued yet. */
  readonly #linked = new Set<string>();
  #traffic = { requests: 0 };
  #pages = 0;

  constructor(
    private readonly worker: Worker,
    private readonly site: string,
    private readonly lease: Lease,
  ) {
    this.#signal = AbortSignal.any([worker.signal, lease.signal]);
    this.#store = worker.store.fenced(async (tx) => {
      if (!(await holdTurn(tx, { site, token: lease.token }, this.#usage))) lease.lose();
      lease.signal.throwIfAborted();
    });
  }

  get #usage(): Usage {
    return { requests: this.#traffic.requests, pages: this.#pages };
  }

  /** Returns the sites that need a turn after this one. It rejects if the lease or the store is lost. */
  async take(): Promise<string[]> {
    const assignment = await this.#start();
    if (!assignment) return [];
    const { share } = assignment;
    const next: string[] = [];
    let ending: TurnEnding = {};
    try {
      if (share.takeovers >= MOST_TAKEOVERS) throw new Error(`${share.takeovers} workers were lost with this site.`);
      if (this.site === CLOSING) next.push(...(await closeOrder(this.#store, assignment.row, assignment.order)));
      else ending = await this.#work(assignment);
    } catch (error) {
      // These are no fault of the site's, and another turn may succeed.
      if (error instanceof StoreError || isConnectionLost(error)) throw error;
      ending = { stopped: 'finished', error: messageOf(error) };
    }
    const isLast = await this.#store.write(async (tx) => {
      if (this.site === CLOSING && ending.error) await finishOrder(tx, share.order_id, 'interrupted');
      return endTurn(tx, share, this.#usage, ending);
    });
    this.#report(share, ending);
    if (isLast) next.push(CLOSING);
    return (await nextShare(this.#store.db, this.site)) ? [...next, this.site] : next;
  }

  #start(): Promise<Assignment | undefined> {
    const { site, lease, worker } = this;
    // This may wait for a frozen worker's transaction. A store of its own keeps that from holding up other writes.
    return worker.store
      .fenced(() => Promise.resolve())
      .write(async (tx) => {
        const share = await startTurn(tx, { site, token: lease.token, worker: worker.name }, () => lease.renew());
        if (!share) return undefined;
        const row = await orderById(tx, share.order_id);
        const order = fromJson<PackedOrder>(row.content ?? '');
        return { share, row, order, limits: site === CLOSING ? {} : await limitsForTurn(tx, row, order, share) };
      });
  }

  async #work({ share, order: packed, limits }: Assignment): Promise<TurnEnding> {
    if (Object.values(limits).includes(0)) return { stopped: 'limit' };
    this.worker.log(`${this.site}: ${share.takeovers > 0 ? 'taken over' : 'taken'} for order ${share.order_id}`);
    const folder = await mkdtemp(join(tmpdir(), 'deeptrawl-turn-')).catch((error: unknown) => {
      throw explainWriteError(error, tmpdir());
    });
    try {
      const urls = packed.command === 'harvest' ? fromJson<string[]>(share.urls) : packed.options.urls;
      const order = withOptions(await unpackOrder(packed, folder), { ...limits, urls, browser: this.worker.browser });
      const controls = { signal: this.#signal, onProgress: (event: ProgressEvent) => this.#observe(event) };
      return endingOf(await withRunOn(this.#store, order.options, controls, (run) => this.#run(run, order, share)));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async #run(run: Run, order: Order, share: ShareRow): Promise<ShareWork> {
    this.#traffic = run.traffic;
    // If this fails, the sites are found when the order closes.
    const timer = setInterval(() => void this.#queueLinkedSites(share).catch(() => undefined), QUEUE_LINKS_MS);
    const working = workOnShare(run, order, share, (site) => this.#linked.add(site));
    const work = await working.finally(() => clearInterval(timer));
    await this.#queueLinkedSites(share);
    await this.#waitOutPace(run);
    return work;
  }

  /** The next worker knows nothing of this one's pace, so the site is kept until it may be asked again. */
  async #waitOutPace({ traffic }: Run): Promise<void> {
    const homes = [`http://${this.site}`, `http://www.${this.site}`].filter((url) => URL.canParse(url));
    const waitMs = Math.max(0, ...homes.map((url) => traffic.readyAt(url) - Date.now()));
    await sleep(Math.min(waitMs, LONGEST_PACE_MS), this.lease.signal);
  }

  async #queueLinkedSites({ order_id }: ShareRow): Promise<void> {
    const sites = [...this.#linked];
    this.#linked.clear();
    if (sites.length === 0) return;
    await this.#store.write((tx) => reopenShares(tx, order_id, sites));
    await this.worker.queue.offer(sites);
  }

  #observe(event: ProgressEvent): void {
    if (event.type === 'crawl') this.#pages = event.pages;
    if (event.type === 'notice') this.worker.log(`${this.site}: ${event.message}`);
  }

  #report({ order_id }: ShareRow, { stopped, error }: TurnEnding): void {
    const { site, worker } = this;
    const end = stopped === 'interrupted' ? 'handed back' : stopped === 'limit' ? 'stopped at the limit' : 'done';
    if (error) worker.log(`${site || `order ${order_id}`}: ${error}`, 'error');
    else if (site !== CLOSING) worker.log(`${site}: ${end} after ${counted(this.#traffic.requests, 'request')}`);
  }
}

function endingOf({ stopped, reports }: ShareWork): TurnEnding {
  if (reports.length === 0) return { stopped };
  const unharvested = JSON.stringify(reports.filter(({ harvest }) => !harvest));
  return { stopped, unharvested, error: reports.map(troubleOf).find(Boolean) ?? null };
}
