import { createRequire } from 'node:module';
import type * as Crawlee from '@crawlee/basic';
import type { Lane, WorkItem } from '../frontier/work.js';

// An import would first scan each of its CommonJS files for exports, which adds half to the time it takes to load.
const crawlee = createRequire(import.meta.url)('@crawlee/basic') as typeof Crawlee;
const { AutoscaledPool, Configuration, EventManager, Log, LogLevel } = crawlee;

/** Crawlee's own event manager polls the system by spawning `ps`. A pool of fixed size has no use for that. */
class QuietEvents extends EventManager {}

/** A configuration for one pool, so that nothing is global and nothing is written to disk. */
function isolatedConfiguration(): Crawlee.Configuration {
  const configuration = new Configuration({ memoryMbytes: 4096, storageClientOptions: { persistStorage: false } });
  configuration.useEventManager(new QuietEvents(configuration));
  return configuration;
}

/**
 * Runs a lane's tasks until it is dry and none is running. The first error stops new work, and is thrown once the
 * running tasks have ended. `lane.next()` is never called while an earlier call is pending.
 *
 * This is the pool inside Crawlee's crawlers, without the crawler around it: that would add a request queue, retries,
 * a time limit and a SIGINT handler, where the frontier, traffic and the command line already have their own.
 */
export async function runTasks(lane: Lane, concurrency: number): Promise<void> {
  const errors: unknown[] = [];
  const hasFailed = (): boolean => errors.length > 0;
  let ready: WorkItem | undefined;
  let ended = 0;
  let dryAt = -1;

  async function takeTask(): Promise<boolean> {
    // A task that ends while the lane is being asked may have added work, so an empty answer from then is stale.
    while (!hasFailed()) {
      const askedAt = ended;
      try {
        ready = await lane.next();
      } catch (error) {
        errors.push(error);
      }
      if (ready) return !hasFailed();
      dryAt = askedAt;
      if (dryAt === ended) break;
    }
    return false;
  }

  async function runTask(): Promise<void> {
    const task = ready;
    ready = undefined;
    try {
      await task?.run();
    } catch (error) {
      errors.push(error);
    }
    ended++;
  }

  await new AutoscaledPool(
    {
      minConcurrency: concurrency,
      maxConcurrency: concurrency,
      isTaskReadyFunction: takeTask,
      runTaskFunction: runTask,
      isFinishedFunction: () => Promise.resolve(hasFailed() || dryAt === ended),
      log: new Log({ level: LogLevel.OFF }),
    },
    isolatedConfiguration(),
  ).run();
  if (hasFailed()) throw errors[0];
}
