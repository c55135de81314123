import { Agent, type Dispatcher } from 'undici';
import type { AddressGuard } from './address-guard.js';
import { ACCEPT_ENCODING, decompress } from './decompress.js';
import { codeOf, tooLarge, tooSlow } from './failures.js';
import { LIMITS } from './limits.js';
import { proxyAgent, proxyFor } from './proxy.js';
import type { Attempt, Reply } from './traffic.js';

/** These describe the bytes on the wire, which a reply no longer holds. Cookies have a field of their own. */
const LEFT_OUT = new Set(['content-encoding', 'content-length', 'transfer-encoding', 'set-cookie']);

/** One request and its whole reply, within the limits on size and time. Politeness is the caller's job. */
export class HttpClient {
  /** By the address of their proxy. The empty one connects directly. */
  private readonly dispatchers = new Map<string, Dispatcher>();

  constructor({ lookup }: AddressGuard) {
    this.dispatchers.set(
      '',
      new Agent({ connect: { lookup, autoSelectFamily: true }, maxHeaderSize: LIMITS.headerBytes }),
    );
  }

  async request(attempt: Attempt): Promise<Reply> {
    const { head, encoding, body } = await this.receive(attempt);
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
    let size = 0;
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
            const lines = Object.entries(raw).flatMap(([name, values = []]) =>
              [values].flat().map((value) => [name, value] as const),
            );
            start = headOf(url, status, lines);
            if (!onHead(status, start.head.headers)) {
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
          onResponseError: (_, error) => reject(error),
        },
      );
    }).finally(() => clearTimeout(deadline));
  }
}

/** A reply without its body, and what its header lines say of the body on the wire. */
export function headOf(url: URL, status: number, lines: readonly (readonly [string, string])[]) {
  const all = new Map<string, string[]>();
  for (const [name, value] of lines) all.set(name.toLowerCase(), [...(all.get(name.toLowerCase()) ?? []), value]);
  const kept = [...all].filter(([name]) => !LEFT_OUT.has(name));
  // A Location that is sent twice is one address, not a list.
  const headers = Object.fromEntries(kept.map(([name, values]) => [name, [...new Set(values)].join(', ')]));
  const head: Omit<Reply, 'body'> = { url: url.href, status, headers, cookies: all.get('set-cookie') ?? [] };
  return { head, length: Number(all.get('content-length')?.[0]), encoding: all.get('content-encoding')?.join() };
}
