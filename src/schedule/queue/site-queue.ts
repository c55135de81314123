import { createHash } from 'node:crypto';
import { createPostgresBackend, type Job, type PostgresQueueBackend, Queue, Worker } from 'bullmq';
import { messageOf } from '../../errors.js';
import { BATCH, chunks } from '../../store/batches.js';
import { codeOf, StoreError } from '../../store/errors.js';
import { CLOSING, openSites, schemaOf } from '../../store/fleet/orders.js';
import { openStore } from '../../store/open.js';
import { askOnce, withSslModeSettled } from '../../store/postgres.js';
import type { Store } from '../../store/store.js';
import { Lease } from './lease.js';

const QUEUE = 'sites';
const STALL_CHECK_MS = 1000;
const RECONNECT_MS = 2000;

type Connection = Parameters<typeof createPostgresBackend>[1]['connection'];
type SiteJob = Readonly<{ site: string }>;

export interface SiteHandler {
  /** How many at once. */
  readonly sites: number;
  readonly leaseMs: number;
  /** Works on a site, and returns the sites that need a turn after it. */
  readonly take: (site: string, lease: Lease) => Promise<readonly string[]>;
  readonly onError: (error: unknown) => void;
}

/**
 * BullMQ, holding at most one job for each site: the job's id is its primary key. A job says only that the site has
 * work. What the work is stays in the store, so a job that comes twice or gets lost does no harm.
 */
export class SiteQueue {
  readonly #queue: Queue<SiteJob, unknown, string, SiteJob, unknown, string, PostgresQueueBackend, Connection>;

  private constructor(
    readonly store: Store,
    private readonly connection: Connection,
  ) {
    this.#queue = new Queue(QUEUE, { connection }, createPostgresBackend);
    // A lost connection fails the next call.
    this.#queue.on('error', () => undefined);
  }

  /** Opens the store at `url` and its queue for the length of `work`. */
  static async using<T>(url: string, work: (queue: SiteQueue) => Promise<T>): Promise<T> {
    const store = await openStore({ out: '', store: url }, { create: true });
    let queue: SiteQueue | undefined;
    try {
      try {
        queue = new SiteQueue(store, await connectionTo(url, await schemaOf(store.db)));
        await queue.#queue.waitUntilReady();
      } catch (error) {
        throw new StoreError(`Cannot open the queue at ${store.name}: ${messageOf(error)}`);
      }
      return await work(queue);
    } finally {
      if (queue) await queue.#queue.close();
      await store.close();
    }
  }

  /** Passes over the sites that are waiting or with a worker already. */
  async add(sites: readonly string[]): Promise<void> {
    const jobs = sites.map((site) => ({
      name: 'site',
      data: { site },
      opts: { jobId: jobIdOf(site), removeOnComplete: true, removeOnFail: true, lifo: site === CLOSING },
    }));
    for (const some of chunks(jobs)) await this.#queue.addBulk(some);
  }

  /** Like `add`, for sites whose work is saved: `replenish` makes up for a failure. */
  offer(sites: readonly string[]): Promise<void> {
    return this.add(sites).catch(() => undefined);
  }

  /**
   * Once no job is waiting, adds those that are missing: a process died between saving work and adding its job, or
   * added it while the site's last job was ending. Returns whether any site has work.
   */
  async replenish(): Promise<boolean> {
    if ((await this.#queue.getRanges(['waiting'], 0, 0)).length > 0) return true;
    const active = new Set(await this.#queue.getRanges(['active'], 0, -1));
    const open = await openSites(this.store.db);
    await this.add(open.filter((site) => !active.has(jobIdOf(site))).slice(0, BATCH));
    return open.length > 0;
  }

  /** Starts taking sites. The function that it returns takes no more, and waits for those under way. */
  serve({ sites, leaseMs, take, onError }: SiteHandler): () => Promise<void> {
    const process = async (job: Job<SiteJob>, token = ''): Promise<readonly string[]> => {
      const lease = new Lease(token, leaseMs, async () => (await job.extendLock(token, leaseMs)) > 0);
      return take(job.data.site, lease).finally(() => lease.end());
    };
    const settings = {
      connection: this.connection,
      concurrency: sites,
      lockDuration: leaseMs,
      // BullMQ's own renewal tells a job nothing when the database cannot be reached.
      skipLockRenewal: true,
      stalledInterval: STALL_CHECK_MS,
      // Takeovers are counted with the share, which outlives its jobs.
      maxStalledCount: 1_000_000,
      runRetryDelay: RECONNECT_MS,
    };
    const worker = new Worker(QUEUE, process, settings, createPostgresBackend);
    worker.on('completed', (_, next) => void this.offer(next));
    // A job that is no longer this worker's cannot be completed, which its turn has reported already.
    worker.on('error', (error) => ('code' in error && Number(error.code) < 0 ? undefined : onError(error)));
    return () => worker.close();
  }
}

/** BullMQ refuses ids with a colon, and those that are numbers. */
const jobIdOf = (site: string): string => `site-${encodeURIComponent(site)}`;

/** Each store has a queue of its own, in a schema beside it. */
async function connectionTo(url: string, storeSchema: string): Promise<Connection> {
  const address = new URL(await withSslModeSettled(url));
  // Left in the address, these would replace the option by which BullMQ finds its schema.
  const options = address.searchParams.get('options') ?? undefined;
  address.searchParams.delete('options');
  // A pooler refuses that option, as a violation of the protocol, or drops it.
  const probe = askOnce({ connectionString: address.href, options: '-c search_path=probe' }, 'show search_path');
  const path = await probe.catch((error: unknown) => (codeOf(error) === '08P01' ? '' : Promise.reject(error as Error)));
  if (path !== 'probe')
    throw new Error("it cannot work through a pooler such as PgBouncer. Give the server's own port.");
  const suffix =
    storeSchema === 'public' ? '' : `_${createHash('sha256').update(storeSchema).digest('hex').slice(0, 12)}`;
  return { connectionString: address.href, options, schema: `deeptrawl_queue${suffix}`, migrate: true, max: 2 };
}
