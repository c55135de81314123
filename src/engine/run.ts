import { RunStopped } from '../errors.js';
import { Frontier } from '../frontier/frontier.js';
import { removeDrafts } from '../output/files.js';
import { archiveExchange } from '../store/archive.js';
import { lockFolder, openStore } from '../store/open.js';
import type { Store } from '../store/store.js';
import type { Exchange } from '../web/traffic.js';
import { type Web, type WebControls, type WebOptions, withWeb } from './web.js';

/** Tasks that run at once, however many hosts there are. */
const MOST_TASKS = 64;

/** Everything that one harvest, crawl or refresh works with. */
export interface Run extends Web {
  readonly store: Store;
  readonly frontier: Frontier;
}

/** Locks the output folder and opens its store for the length of `work`. */
export async function withRun<T>(
  options: WebOptions,
  controls: WebControls,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  const unlock = lockFolder(options.out);
  let store: Store | undefined;
  try {
    await removeDrafts(options.out);
    store = await openStore(options, { create: true });
    return await withRunOn(store, options, controls, work);
  } finally {
    await store?.close();
    unlock();
  }
}

/** A run on a store that the caller keeps open, and that other runs may share. */
export function withRunOn<T>(
  store: Store,
  options: WebOptions,
  controls: WebControls,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  const archive = (exchange: Exchange): Promise<void> => archiveExchange(store, exchange, Object.keys(options.headers));
  const onExchange = options.archive ? archive : undefined;
  return withWeb(options, { ...controls, onExchange }, (web) => work({ ...web, store, frontier: new Frontier() }));
}

/** Runs the frontier until it is dry or the run is stopped. Each lane keeps its own site within `concurrency`. */
export async function drain({ frontier, signal }: Run): Promise<'finished' | RunStopped['reason']> {
  const { runTasks } = await import('../web/crawlee.js');
  const next: Frontier['next'] = () => {
    signal.throwIfAborted();
    return frontier.next();
  };
  try {
    await runTasks({ next }, MOST_TASKS);
    return 'finished';
  } catch (error) {
    if (error instanceof RunStopped) return error.reason;
    throw error;
  }
}
