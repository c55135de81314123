import { setMaxListeners } from 'node:events';
import { CookieJar } from 'tough-cookie';
import { RunStopped } from '../errors.js';
import type { Submission } from '../forms/model.js';
import { DEFAULT_USER_AGENT } from '../version.js';
import { AddressGuard, type GuardOptions } from './address-guard.js';
import { BrowserMissing } from './browser/find.js';
import { FAILURES, networkFailure, TryFailed } from './failures.js';
import { responseOf, type TrafficHooks } from './hooks.js';
import { HttpClient } from './http-client.js';
import { LIMITS, type WebLimits } from './limits.js';
import { backoffMs, HostPace, retryAfterMs, sleep } from './pace.js';
import { isForwarded } from './proxy.js';
import { followRedirects, fetchableUrl } from './redirects.js';
import { RequestHeaders, withoutCredentials } from './request-headers.js';
import { Robots } from './robots.js';
import { statusFailure } from './status-failure.js';
import type { Attempt, Exchange, Reply, SendOptions, Tunnel } from './traffic.js';
import { openTunnel } from './tunnel.js';

export interface GateOptions extends GuardOptions {
  /** Between the starts of two requests to a host. */
  readonly delayMs: number;
  /** Requests in flight to a host. */
  readonly concurrency: number;
  readonly maxRequests?: number;
  /** Ends all waits and requests, which throw its reason: a `RunStopped`. */
  readonly signal?: AbortSignal;
  readonly ignoreRobots?: boolean;
  readonly userAgent?: string;
  /** Sent to the origins of `startUrls` only. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly proxy?: string;
  /** Gets every counted request with its whole reply, without cookies or credentials. */
  readonly onExchange?: (exchange: Exchange) => void | Promise<void>;
  /** Makes one try in the browser, for requests that allow it. */
  readonly inBrowser?: SendOptions['transport'];
  /** What it returns is sent in place of a counted request. */
  readonly onRequest?: (request: Submission) => Promise<Submission>;
  readonly onResponse?: TrafficHooks['onResponse'];
  readonly limits?: Partial<Pick<WebLimits, 'bodyBytes' | 'silenceMs' | 'replyMs'>>;
}

interface Hop extends SendOptions {
  readonly url: URL;
  readonly request: Submission;
  readonly pace: HostPace;
  readonly onCounted?: () => void;
}

/** A page waits for its scripts, and often works without one that is down. */
const ASSET_TRIES = 2;
const ROBOTS_TRIES = 4;

/** The way out for every request of one run: address guard, robots.txt, pace, budget, and tries, in that order. */
export class Gate {
  readonly userAgent: string;
  private sent = 0;
  private readonly stop = new AbortController();
  private readonly paces = new Map<string, HostPace>();
  /** The origins whose replies or certificates only the browser accepts, and how HTTP failed there. */
  private readonly browserOnly = new Map<string, TryFailed>();
  private readonly guard: AddressGuard;
  private readonly headers: RequestHeaders;
  private readonly client: HttpClient;
  private readonly robots: Robots;
  private readonly limits: WebLimits;
  private opened?: Promise<Tunnel>;

  constructor(private readonly options: GateOptions) {
    this.userAgent = options.userAgent ?? DEFAULT_USER_AGENT;
    this.guard = new AddressGuard(options);
    this.headers = new RequestHeaders(this.userAgent, options.headers ?? {}, options.startUrls);
    this.limits = { ...LIMITS, ...options.limits };
    this.client = new HttpClient(this.guard);
    this.robots = new Robots((url) => this.fetchRobots(url), [this.userAgent, DEFAULT_USER_AGENT]);
    // Every waiting request listens.
    setMaxListeners(0, this.stop.signal);
    if (options.signal?.aborted) this.onAbort();
    else options.signal?.addEventListener('abort', this.onAbort);
  }

  /** `onCounted` is called for each try that counts as a request. */
  async send(request: Submission, how: SendOptions = {}, onCounted?: () => void): Promise<Reply> {
    const { onRequest } = this.options;
    if (!onRequest || how.asset) return this.admit(request, how, onCounted);
    const reply = await this.admit(await onRequest(request), how, onCounted);
    // Links and cookies still belong to the address that was asked for.
    return Object.assign(reply, { url: fetchableUrl(request.url).href });
  }

  private async admit(request: Submission, how: SendOptions, onCounted?: () => void): Promise<Reply> {
    const url = fetchableUrl(request.url);
    const pace = this.paceOf(url);
    const hop = { ...how, url, request, pace, onCounted };
    this.checkOpen(hop);
    await this.guard.check(url);
    if (!how.asset && !this.options.ignoreRobots) pace.crawlDelayMs = await this.robots.admit(url);
    const { tries = how.asset ? ASSET_TRIES : Infinity } = how;
    for (let failures = 1; ; failures++) {
      const httpFailure = how.orInBrowser && this.browserOnly.get(url.origin);
      try {
        if (how.asset) return await pace.unpaced(() => this.tryOnce(hop));
        return await pace.paced(() => this.tryCounted(hop), how.mayBeHeld);
      } catch (error) {
        if (httpFailure && error instanceof BrowserMissing) throw httpFailure;
        if (!(error instanceof TryFailed)) throw error;
        if (error.kind === 'needs-browser' && how.orInBrowser && this.options.inBrowser && !httpFailure) {
          this.browserOnly.set(url.origin, error);
        } else if (error.isFinal || failures >= Math.min(tries, FAILURES[error.kind].tries)) throw error;
      }
      this.checkOpen(hop);
      await this.backOff(failures);
    }
  }

  backOff(failures: number): Promise<void> {
    return sleep(backoffMs(failures, this.options.delayMs), this.stop.signal);
  }

  tunnel(): Promise<Tunnel> {
    return (this.opened ??= openTunnel(this.guard, this.stop.signal, this.options.proxy));
  }

  /** The sitemaps that the robots.txt of this address's site lists. */
  async sitemaps(url: string): Promise<string[]> {
    return this.robots.sitemaps(fetchableUrl(url));
  }

  /** When the pace of this address's host next allows a request, on the clock of `Date.now()`. */
  readyAt(url: string): number {
    const waitMs = this.paces.get(new URL(url).host)?.waitMs ?? -Infinity;
    return Math.max(0, Math.ceil(Date.now() + waitMs));
  }

  async close(): Promise<void> {
    const { signal } = this.options;
    signal?.removeEventListener('abort', this.onAbort);
    this.stop.abort(signal?.reason instanceof RunStopped ? signal.reason : new RunStopped('interrupted'));
    await this.client.close();
  }

  private readonly onAbort = (): void => void this.close();

  private checkOpen({ asset, isAnswer }: Hop): void {
    this.stop.signal.throwIfAborted();
    if ((!asset || isAnswer) && this.sent >= (this.options.maxRequests ?? Infinity)) throw new RunStopped('limit');
  }

  private async tryCounted(hop: Hop): Promise<Reply> {
    // Nothing is awaited between the check and the count, so concurrent requests cannot overdraw the budget.
    this.checkOpen(hop);
    this.count(hop);
    try {
      const reply = await this.tryOnce(hop);
      hop.pace.recover();
      return reply;
    } catch (error) {
      if (error instanceof TryFailed) hop.pace.slowDown(FAILURES[error.kind].strain);
      throw error;
    }
  }

  private count({ onCounted }: Hop): void {
    this.sent++;
    onCounted?.();
  }

  private async tryOnce(hop: Hop): Promise<Reply> {
    const { url, request, pace, asset, wantsBody, isAnswer } = hop;
    const isWanted = (status: number, headers: Reply['headers']): boolean =>
      status < 200 || status > 299 || (wantsBody?.(headers) ?? true);
    const reply = await this.transmit(hop, (status, headers) => {
      if (status >= 400) pace.hold(retryAfterMs(headers));
      return isWanted(status, headers);
    });
    const carriesData = !asset || isAnswer?.(reply);
    if (asset && carriesData) this.count(hop);
    if (carriesData && !hop.unarchived && isWanted(reply.status, reply.headers)) {
      await this.options.onExchange?.({
        request: { ...request, headers: withoutCredentials({ ...request.headers, 'user-agent': this.userAgent }) },
        reply: { ...reply, cookies: [] },
      });
    }
    if (carriesData) await this.options.onResponse?.(responseOf(reply, request));
    const failure = statusFailure(url, reply);
    if (failure) throw failure;
    return reply;
  }

  private async transmit(hop: Hop, onHead: Attempt['onHead']): Promise<Reply> {
    const { signal } = this.stop;
    const { proxy, inBrowser } = this.options;
    const { url, request, orInBrowser, transport = orInBrowser && this.browserOnly.has(url.origin) && inBrowser } = hop;
    const headers = this.headers.for(url, request.headers, hop.asGuest);
    const attempt = { url, request: { ...request, headers }, limits: this.limits, signal, proxy, onHead };
    const overHttp = (): Promise<Reply> => this.client.request(attempt);
    try {
      return await (transport && !isForwarded(url, proxy) ? transport(attempt, overHttp) : overHttp());
    } catch (error) {
      signal.throwIfAborted();
      throw networkFailure(attempt, error);
    }
  }

  private fetchRobots(url: string): Promise<Reply> {
    return followRedirects({ method: 'GET', url }, new CookieJar(), (hop) =>
      this.send(hop, { asset: true, tries: ROBOTS_TRIES, orInBrowser: true }),
    );
  }

  private paceOf({ host }: URL): HostPace {
    const { delayMs, concurrency } = this.options;
    const pace = this.paces.get(host) ?? new HostPace(host, { delayMs, concurrency, signal: this.stop.signal });
    this.paces.set(host, pace);
    return pace;
  }
}
