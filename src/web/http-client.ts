import { Agent, type Dispatcher } from 'undici';
import type { AddressGuard } from './address-guard.js';
import { ACCEPT_ENCODING, decompress } from './decompress.js';
import { codeOf, shown, TryFailed, tooLarge, tooSlow } from './failures.js';
import { LIMITS } from './limits.js';
import { proxyAgent, proxyFor } from './proxy.js';
import { headOf } from './request-headers.js';
import type { Attempt, Reply } from './traffic.js';

/** One request and its whole reply, within the limits on size and time. Politeness is the caller's job. */
export class HttpClient {
  /** By the address of their proxy. The empty one connects directly. */
  private readonly dispatchers = new Map<string, Dispatcher>();
  /** The hosts from which a proxy has brought anything but a 403. */
  private readonly reached = new Set<string>();

  constructor({ lookup }: AddressGuard) {
    const direct = new Agent({ connect: { lookup, autoSelectFamily: true }, maxHeaderSize: LIMITS.headerBytes });
    this.dispatchers.set('', direct);
  }

  async request(attempt: Attempt): Promise<Reply> {
    const { head, encoding, body } = await this.receive(attempt);
    if (attempt.proxy) this.checkNotRefusedByProxy(attempt, head.status);
    try {
      return { ...head, body: encoding ? await decompress(body, encoding, attempt.limits.bodyBytes) : body };
    } catch (error) {
      throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(attempt) : error;
    }
  }

  /** Ends the requests in flight too. */
  async close(): Promise<void> {
    await Promise.all([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  /** A proxy refuses a plain HTTP request with a 403 of its own, which looks just like a site's. */
  private checkNotRefusedByProxy({ url, proxy }: Attempt, status: number): void {
    if (status !== 403) this.reached.add(url.host);
    if (this.reached.has(url.host) || url.protocol !== 'http:' || url.pathname === '/robots.txt') return;
    if (!proxyFor(url, proxy)) return;
    throw new TryFailed(
      'absent',
      `${shown(url)} is refused (403) by the proxy, or by the site behind it. Check --proxy.`,
    );
  }

  private dispatcherFor({ url, proxy }: Attempt): Dispatcher {
    const address = proxyFor(url, proxy)?.href ?? '';
    const dispatcher = this.dispatchers.get(address) ?? proxyAgent(new URL(address));
    this.dispatchers.set(address, dispatcher);
    return dispatcher;
  }

  private receive(attempt: Attempt): Promise<ReturnType<typeof headOf> & { body: Buffer }> {
    const { url, request, limits, onHead } = attempt;
    const { method, body } = request;
    const headers = { ...request.headers, 'accept-encoding': ACCEPT_ENCODING };
    const target = { origin: url.origin, path: url.pathname + url.search, method, headers, body };
    const chunks: Buffer[] = [];
    let [size, hasStarted] = [0, false];
    let start: ReturnType<typeof headOf>;
    let deadline: NodeJS.Timeout | undefined;
    return new Promise<typeof start & { body: Buffer }>((resolve, reject) => {
      const end = (): void => resolve({ ...start, body: Buffer.concat(chunks, size) });
      this.dispatcherFor(attempt).dispatch(
        { ...target, headersTimeout: limits.silenceMs, bodyTimeout: limits.silenceMs },
        {
          onRequestStart: (controller) => {
            clearTimeout(deadline);
            deadline = setTimeout(() => controller.abort(tooSlow(attempt)), limits.replyMs);
          },
          onResponseStart: (controller, status, raw) => {
            start = headOf(url, status, Object.entries(raw));
            hasStarted = true;
            // A 304 may give the length of the body that it leaves out, which undici would miss.
            if (!onHead(status, start.head.headers) || (status === 304 && start.length > 0)) {
              end();
              controller.abort(new Error('The body is not wanted.'));
            } else if (method !== 'HEAD' && start.length > limits.bodyBytes) controller.abort(tooLarge(attempt));
          },
          onResponseData: (controller, chunk) => {
            size += chunk.length;
            if (size > limits.bodyBytes) controller.abort(tooLarge(attempt));
            else chunks.push(chunk);
          },
          onResponseEnd: end,
          onResponseError: (_, error) => {
            // undici reports a fault in the headers as a wrong length, once it has read a length.
            const inHeaders = !hasStarted && codeOf(error).endsWith('LENGTH_MISMATCH');
            reject(inHeaders ? new Error('bad response') : error);
          },
        },
      );
    }).finally(() => clearTimeout(deadline));
  }
}
