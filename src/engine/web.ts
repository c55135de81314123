import { setMaxListeners } from 'node:events';
import { z } from 'zod';
import { DeeptrawlError, messageOf, RunStopped } from '../errors.js';
import type { FoundRecord } from '../extract/answer.js';
import type { Submission } from '../forms/model.js';
import type { RunOptions } from '../input/options.js';
import type { Account } from '../session/login/account.js';
import { LazyBrowser } from '../web/browser/browser.js';
import { changedBy } from '../web/hooks.js';
import type { OpenTraffic } from '../web/open-traffic.js';
import type { Exchange } from '../web/traffic.js';
import type { ListedRecord, ProgressEvent, RunControls } from './events.js';

export type WebOptions = RunOptions & { readonly urls: readonly string[] };

type Wrapped<A extends unknown[], R> = (...args: A) => Promise<Awaited<R>>;

/** One run's means of reaching sites. Nothing in it is shared with another run. */
export interface Web {
  readonly options: WebOptions;
  readonly traffic: OpenTraffic;
  readonly browser: LazyBrowser;
  /** Its reason is a `RunStopped`. */
  readonly signal: AbortSignal;
  readonly prepare?: Wrapped<Parameters<NonNullable<RunControls['prepare']>>, unknown>;
  /** Set where the user has a session with a site. */
  readonly account?: Account;
  readonly emit: (event: ProgressEvent) => void;
  readonly notice: (message: string) => void;
  /** The record as the program's hook leaves it. */
  readonly onRecord?: (record: ListedRecord) => Promise<FoundRecord | null>;
}

export interface WebControls extends RunControls {
  /** One that the caller has started already. The run closes it. */
  readonly browser?: LazyBrowser;
  readonly onExchange?: (exchange: Exchange) => Promise<void>;
}

export const browserFor = ({ browser, headed, userAgent, storageState }: RunOptions): LazyBrowser =>
  new LazyBrowser({ path: browser, headed, userAgent, storageState });

const hasSession = ({ login, steps, storageState, headers }: RunOptions): boolean =>
  (login ?? steps ?? storageState) !== undefined || Object.keys(headers).some((name) => /^cookie$/i.test(name));

/** For a step that may be cut short, since what follows it meets the limit or the interruption again. */
export function ignoreStop(error: unknown): void {
  if (!(error instanceof RunStopped)) throw error;
}

const editedRecord = z.object({ url: z.string().nullable(), fields: z.record(z.string(), z.json()) });

async function editedBy(hook: NonNullable<RunControls['onRecord']>, listed: ListedRecord): Promise<FoundRecord | null> {
  // The planner goes on reading the record as the site gave it.
  const record = structuredClone(listed);
  const edit = await hook(record);
  if (edit === null) return null;
  const { data, error } = editedRecord.safeParse(JSON.parse(JSON.stringify({ ...record, ...edit })));
  if (error) throw new Error(`it left a record that cannot be stored: ${z.prettifyError(error)}`);
  return { ...data, id: listed.id };
}

export async function withWeb<T>(
  options: WebOptions,
  controls: WebControls,
  work: (web: Web) => Promise<T>,
): Promise<T> {
  const { openTraffic } = await import('../web/open-traffic.js');
  const stop = new AbortController();
  const { signal } = stop;
  setMaxListeners(0, signal);
  const interrupt = (): void => stop.abort(new RunStopped('interrupted'));
  let hookFailure: DeeptrawlError | undefined;
  /** If a program's hook throws, the run stops as it does on Ctrl-C, and then rejects with the hook's name. */
  const hook = <A extends unknown[], R>(name: string, given?: (...args: A) => R): Wrapped<A, R> | undefined =>
    given &&
    (async (...args): Promise<Awaited<R>> => {
      try {
        return await given(...args);
      } catch (cause) {
        const kept = 'What was read is kept, and the same call goes on from there.';
        if (!signal.aborted)
          hookFailure = new DeeptrawlError(`The ${name} hook failed (${messageOf(cause)}). ${kept}`, { cause });
        interrupt();
        throw signal.reason;
      }
    });

  const { onRequest, onResponse, onRecord, onExchange, onProgress } = controls;
  let account: Account | undefined;
  const browser = controls.browser ?? browserFor(options);
  const traffic: OpenTraffic = openTraffic({
    ...options,
    signal,
    startUrls: options.urls,
    onExchange: onExchange && ((exchange) => onExchange(account?.secrets.hideIn(exchange) ?? exchange)),
    onRequest: hook('onRequest', onRequest && ((request: Submission) => changedBy(onRequest, request))),
    onResponse: hook('onResponse', onResponse),
    inBrowser: (attempt, overHttp) => browser.fetch(attempt, traffic, overHttp),
  });
  if (controls.signal?.aborted) interrupt();
  controls.signal?.addEventListener('abort', interrupt);
  const deadline = options.maxTimeMs && setTimeout(() => stop.abort(new RunStopped('limit')), options.maxTimeMs);
  try {
    if (hasSession(options)) {
      account = await (await import('../session/login/account.js')).Account.open(options, traffic, browser);
      await account.renew(0).catch(ignoreStop);
    }
    return await work({
      account,
      options,
      traffic,
      browser,
      signal,
      onRecord: hook('onRecord', onRecord && ((record: ListedRecord) => editedBy(onRecord, record))),
      prepare: hook('prepare', controls.prepare),
      emit: (event) => onProgress?.(event),
      notice: (message) => onProgress?.({ type: 'notice', message }),
    });
  } finally {
    clearTimeout(deadline);
    controls.signal?.removeEventListener('abort', interrupt);
    await Promise.all([browser.close(), traffic.close()]);
    // It is the cause of whatever `work` ended with.
    if (hookFailure) throw hookFailure;
  }
}
