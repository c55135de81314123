import type { Request } from 'playwright';
import type { Submission } from '../../forms/model.js';
import { cutShort, redirectLoop } from '../failures.js';
import { within } from '../pace.js';
import { DEFAULT_HEADERS } from '../request-headers.js';
import type { Reply, Traffic } from '../traffic.js';
import { BrowserRequest, type TabNetwork, Withdrawn } from './browser-request.js';
import { type Pause, submissionOf } from './network.js';
import { carriesData, hasAnEnd, kindOf, mayCarryData } from './request-kinds.js';
import { type PageExchange, type RequestKind, RequestLog } from './request-log.js';

export interface TabOptions {
  /** A document that was just fetched. The first visit to its address costs no request. */
  readonly prefetched?: Reply;
  /** It starts without the session that a login has brought. */
  readonly signedOut?: boolean;
}

/** The browser asks for a refused icon again with every page. One that is not found, it remembers. */
const isIcon = ({ resourceType, request }: Pause): boolean =>
  resourceType === 'Other' && request.headers.Accept?.startsWith('image/') === true;
const NOT_FOUND: Reply = { url: '', status: 404, headers: {}, cookies: [], body: Buffer.alloc(0) };

const ASSET_CACHE_BYTES = 32 * 2 ** 20;
/** By then a request has been paused, and is logged in its own right. */
const PAUSE_MS = 2000;

/** Takes one tab's requests through the gate, and logs them. */
export class TabTraffic {
  readonly log = new RequestLog();
  private prefetched?: Reply;
  /** The browser's own cache would ask again for each script that has no lifetime, on every page. */
  private readonly assets = new Map<string, Reply>();
  private assetBytes = 0;
  /** The addresses, without their queries, of scripts that have turned out to carry data. */
  private readonly dataScripts = new Set<string>();

  constructor(
    private readonly tab: TabNetwork,
    private readonly traffic: Traffic,
    options: TabOptions,
  ) {
    this.prefetched = options.prefetched;
    tab.context.on('request', (request) => this.madeInPage(request));
    tab.context.on('requestfailed', (request) => this.failedInPage(request));
  }

  async handle(pause: Pause): Promise<void> {
    const { headers: { 'user-agent': mark, ...own } = {}, ...submission } = submissionOf(pause);
    const request = { ...submission, headers: { ...DEFAULT_HEADERS, ...own } };
    const type = kindOf(pause, request);
    const kind = type === 'asset' && this.dataScripts.has(withoutQuery(request.url)) ? 'api' : type;
    const browser = new BrowserRequest(pause, this.tab);
    const exchange = kind && (await this.log.track(request, kind, () => this.send(request, kind, pause, browser)));
    browser.finish(isIcon(pause) ? NOT_FOUND : exchange?.reply);
  }

  private async send(request: Submission, kind: RequestKind, pause: Pause, { send: transport }: BrowserRequest) {
    const kept = this.takeKept(request, kind);
    if (kept) return { request, kind, reply: kept };
    const asset = kind === 'asset';
    const isAnswer = asset && mayCarryData(pause) ? carriesData : undefined;
    try {
      const how = { transport, asset, isAnswer, wantsBody: hasAnEnd, mayBeHeld: kind === 'api' };
      const exchange: PageExchange = { request, kind, reply: await this.traffic.send(request, how) };
      if (isAnswer?.(exchange.reply)) {
        this.dataScripts.add(withoutQuery(request.url));
        return { ...exchange, kind: 'api' as const };
      }
      if (asset) this.keep(exchange);
      return exchange;
    } catch (error) {
      if (error instanceof Withdrawn) return undefined;
      throw error;
    }
  }

  private takeKept({ method, url }: Submission, kind: RequestKind): Reply | undefined {
    const { prefetched } = this;
    if (kind === 'asset') return this.assets.get(url);
    if (kind !== 'document' || method !== 'GET' || prefetched?.url.replace(/#.*/, '') !== url) return undefined;
    this.prefetched = undefined;
    return prefetched;
  }

  private keep({ request, reply }: PageExchange): void {
    if (reply.status !== 200 || reply.headers['cache-control']?.includes('no-store')) return;
    this.assetBytes += reply.body.length;
    if (this.assetBytes < ASSET_CACHE_BYTES) this.assets.set(request.url, { ...reply, cookies: [] });
  }

  /** A page can look idle before the script that it has just asked for is paused. This news always comes first. */
  private madeInPage(made: Request): void {
    if (made.resourceType() !== 'script' || !made.url().includes('?')) return;
    const paused = within(PAUSE_MS, made.response()).then(() => undefined);
    void this.log.track({ method: 'GET', url: made.url() }, 'asset', () => paused);
  }

  /** Two failures show only after the page has been given the reply. */
  private failedInPage(failed: Request): void {
    const [url, cause] = [failed.url(), failed.failure()?.errorText ?? ''];
    const cut = cutShort(url, cause);
    if (cut) {
      this.assets.delete(url);
      this.log.retract(url, cut);
    } else if (cause.includes('TOO_MANY_REDIRECTS') && ['document', 'xhr', 'fetch'].includes(failed.resourceType())) {
      let first = failed;
      for (let before; (before = first.redirectedFrom()); ) first = before;
      const request = { method: first.method(), url: first.url() };
      const kind = failed.isNavigationRequest() ? 'document' : 'api';
      this.log.fail({ request, kind, error: redirectLoop(request.url) });
    }
  }
}

const withoutQuery = (url: string): string => url.replace(/\?.*/, '');
