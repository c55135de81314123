import type { BrowserContext } from 'playwright';
import { messageOf, RequestFailed } from '../../errors.js';
import { codeOf, finalFailure, tooLarge, tooSlow } from '../failures.js';
import { within } from '../pace.js';
import { asOctets, asText, headOf } from '../request-headers.js';
import type { Attempt, Reply, Tunnel } from '../traffic.js';
import { type BrowserNetwork, idOf, type Pause, submissionOf } from './network.js';

export interface TabNetwork {
  readonly network: BrowserNetwork;
  readonly context: BrowserContext;
  readonly tunnel: Tunnel;
}

/** The page no longer wants a reply, or has gone. */
export class Withdrawn extends RequestFailed {
  override readonly message = 'The browser dropped a request.';
}

/** How often a request that takes long is checked on. */
const CHECK_MS = 250;
/** How far the browser's memory may grow for other reasons while a body is read. */
const SPARE_BYTES = 128 * 2 ** 20;
const NO_BODY = Buffer.alloc(0);

/** One hop of a request that the browser sends itself. The page gets the reply once the gate has accepted it. */
export class BrowserRequest {
  private wasSent = false;
  private received?: Reply;
  /** As the page made it. Later pauses show it as it was sent. */
  private readonly asked: Pause;

  constructor(
    private pause: Pause,
    private readonly tab: TabNetwork,
  ) {
    this.asked = pause;
  }

  readonly send = async (attempt: Attempt, overHttp: () => Promise<Reply>): Promise<Reply> => {
    if (this.wasSent) await this.nextPause(attempt, () => this.redirectToItself());
    this.wasSent = true;
    await this.nextPause(attempt, () => this.release(attempt));
    const { responseStatusCode: status, responseHeaders = [] } = this.pause;
    if (status === undefined) return this.afterFailure(attempt, overHttp);
    const lines = responseHeaders.map(({ name, value }) => [name, asOctets(value)] as const);
    const { head, length } = headOf(attempt.url, status, lines);
    const isWanted =
      attempt.onHead(status, head.headers) && !(status >= 300 && status < 400 && 'location' in head.headers);
    if (isWanted && length > attempt.limits.bodyBytes) throw tooLarge(attempt);
    return (this.received = { ...head, body: isWanted ? await this.readBody(attempt) : NO_BODY });
  };

  /** Gives the page a reply, which need not be the one that the browser received, or fails the request there. */
  finish(reply?: Reply): void {
    const { network } = this.tab;
    if (!reply) network.refuse(this.pause);
    else if (reply === this.received) network.resume(this.pause);
    else network.answer(this.pause, reply);
  }

  private release({ url, request: { method, headers = {}, body } }: Attempt): Promise<unknown> {
    const asked = submissionOf(this.pause);
    // The browser adds its cookies itself, and shows none here if one of them is not UTF-8.
    const lines = Object.entries(headers).filter(
      ([name, value]) => name !== 'cookie' || value !== asked.headers?.cookie,
    );
    const released = {
      requestId: this.pause.requestId,
      interceptResponse: true,
      headers: lines.map(([name, value]) => ({ name, value: asText(value) })),
      // Only a hook changes these.
      ...(url.href !== new URL(asked.url).href && { url: url.href }),
      ...(method !== asked.method && { method }),
      ...(!(body ?? NO_BODY).equals(asked.body ?? NO_BODY) && { postData: body?.toString('base64') ?? '' }),
    };
    return this.tab.network.session.send('Fetch.continueRequest', released).catch(rethrow);
  }

  /** Makes the browser try again, with the same method and body. */
  private redirectToItself(): void {
    const { url: location, headers } = this.asked.request;
    const cors = { 'access-control-allow-origin': headers.Origin ?? '*', 'access-control-allow-credentials': 'true' };
    this.tab.network.answer(this.pause, { status: 307, headers: { location, ...cors }, cookies: [], body: NO_BODY });
  }

  private async nextPause(attempt: Attempt, step: () => unknown): Promise<void> {
    const { waiting } = this.tab.network;
    const id = idOf(this.pause);
    const paused = new Promise<Pause>((resolve) => waiting.set(id, resolve));
    try {
      await step();
      const pause = await watch(paused, attempt.limits.silenceMs, attempt.signal, () => this.checkStillWanted());
      if (pause) return void (this.pause = pause);
    } finally {
      waiting.delete(id);
    }
    await this.stopLoading().catch(() => undefined);
    throw finalFailure(attempt, 'net::ERR_TIMED_OUT');
  }

  /** A request in flight cannot be failed, and a page that waits for its own document answers nothing. */
  private async stopLoading(): Promise<void> {
    const { context } = this.tab;
    for (const page of this.pause.resourceType === 'Document' ? context.pages() : []) {
      const session = await context.newCDPSession(page);
      const { targetInfo } = await session.send('Target.getTargetInfo');
      if (targetInfo.targetId === this.pause.frameId) await session.send('Page.stopLoading');
    }
  }

  private async readBody(attempt: Attempt): Promise<Buffer> {
    const { limits, signal } = attempt;
    let least = Infinity;
    const body = await watch(this.askForBody(), limits.replyMs, signal, async (checks) => {
      // Nothing else tells how much has arrived, or how far it has unpacked.
      const held = await this.tab.network.memory().catch(() => 0);
      least = Math.min(least, held || Infinity);
      if (held - least > limits.bodyBytes + SPARE_BYTES) throw tooLarge(attempt);
      // Each of these checks gets its own copy of the body in the end, so they are made ever more seldom.
      if (checks > 1 && Number.isInteger(Math.log2(checks))) await this.checkStillWanted();
    });
    if (!body) throw tooSlow(attempt);
    if (body.length > limits.bodyBytes) throw tooLarge(attempt);
    return body;
  }

  private async askForBody(): Promise<Buffer> {
    const { requestId } = this.pause;
    const read = await this.tab.network.session.send('Fetch.getResponseBody', { requestId }).catch(rethrow);
    return Buffer.from(read.body, read.base64Encoded ? 'base64' : 'utf8');
  }

  /** The browser does not say when a page withdraws a request, but it then no longer knows the request's id. */
  private async checkStillWanted(): Promise<void> {
    const error = await within(CHECK_MS / 5, this.askForBody()).catch((error: unknown) => error);
    if (error instanceof Withdrawn) throw error;
  }

  private async afterFailure(attempt: Attempt, overHttp: () => Promise<Reply>): Promise<Reply> {
    const { network, context, tunnel } = this.tab;
    const { request, responseErrorReason: reason = 'Failed' } = this.pause;
    const known = tunnel.failureAt(attempt.url) ?? (reason === 'Failed' ? undefined : new Error(`net::${reason}`));
    if (known) throw known;
    // Only Node knows the certificates in this file.
    const mayBeTrusted = process.env.NODE_EXTRA_CA_CERTS && attempt.url.protocol === 'https:';
    const reply = mayBeTrusted && (await overHttp().catch(unlessIncompleteChain));
    if (reply) return reply;
    // The browser names the failure only once it has reached the page.
    const named = context.waitForEvent('requestfailed', {
      predicate: (failed) => failed.url() === request.url,
      timeout: 8 * CHECK_MS,
    });
    network.resume(this.pause);
    const failed = await named.catch(() => undefined);
    throw finalFailure(attempt, failed?.failure()?.errorText ?? 'net::ERR_FAILED');
  }
}

/** What `work` brings, or undefined if that takes over `ms`. Until then `check` is called now and again. */
async function watch<T>(work: Promise<T>, ms: number, signal: AbortSignal, check: (checks: number) => Promise<void>) {
  const deadline = performance.now() + ms;
  for (let checks = 1; ; checks++) {
    const result = await within(CHECK_MS, work);
    if (result !== undefined || performance.now() > deadline) return result;
    signal.throwIfAborted();
    await check(checks);
  }
}

function rethrow(error: unknown): never {
  throw /Invalid InterceptionId|has been closed/.test(messageOf(error)) ? new Withdrawn() : error;
}

/** The browser has failed too, so it cannot complete the chain, and its own error says so. */
function unlessIncompleteChain(error: unknown): undefined {
  if (!codeOf(error).startsWith('UNABLE_TO_')) throw error;
}
