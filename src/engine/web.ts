import { setMaxListeners } from 'node:events';
import { RunStopped } from '../errors.js';
import type { RunOptions } from '../input/options.js';
import { LazyBrowser } from '../web/browser/browser.js';
import type { OpenTraffic } from '../web/open-traffic.js';
import type { Exchange } from '../web/traffic.js';
import type { ProgressEvent, RunControls } from './events.js';

export type WebOptions = RunOptions & { readonly urls: readonly string[] };

/** One run's means of reaching sites. Nothing in it is shared with another run. */
export interface Web {
  readonly options: WebOptions;
  readonly traffic: OpenTraffic;
  readonly browser: LazyBrowser;
  /** Its reason is a `RunStopped`. */
  readonly signal: AbortSignal;
  readonly emit: (event: ProgressEvent) => void;
}

export interface WebControls extends RunControls {
  /** One that the caller has started already. The run closes it. */
  readonly browser?: LazyBrowser;
  readonly onExchange?: (exchange: Exchange) => Promise<void>;
}

export const browserFor = ({ browser, headed, userAgent, storageState }: RunOptions): LazyBrowser =>
  new LazyBrowser({ path: browser, headed, userAgent, storageState });

export async function withWeb<T>(
  options: WebOptions,
  controls: WebControls,
  work: (web: Web) => Promise<T>,
): Promise<T> {
  const { delayMs, concurrency, maxRequests, ignoreRobots, userAgent, headers, proxy, storageState } = options;
  const { openTraffic } = await import('../web/open-traffic.js');
  const stop = new AbortController();
  const { signal } = stop;
  setMaxListeners(0, signal);
  const traffic = openTraffic({
    ...{ delayMs, concurrency, maxRequests, ignoreRobots, userAgent, headers, proxy, storageState, signal },
    startUrls: options.urls,
    onExchange: controls.onExchange,
  });
  const browser = controls.browser ?? browserFor(options);

  const interrupt = (): void => stop.abort(new RunStopped('interrupted'));
  if (controls.signal?.aborted) interrupt();
  controls.signal?.addEventListener('abort', interrupt);
  const deadline = options.maxTimeMs && setTimeout(() => stop.abort(new RunStopped('limit')), options.maxTimeMs);
  try {
    return await work({ options, traffic, browser, signal, emit: (event) => controls.onProgress?.(event) });
  } finally {
    clearTimeout(deadline);
    controls.signal?.removeEventListener('abort', interrupt);
    await Promise.all([browser.close(), traffic.close()]);
  }
}
