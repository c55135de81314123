import { isIP, type LookupFunction } from 'node:net';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { DeeptrawlError, PageSkipped } from '../errors.js';
import type { Submission } from '../forms/model.js';
import type { AddressGuard } from './address-guard.js';
import { decompress } from './decompress.js';
import { codeOf, networkFailure, shown, TryFailed } from './failures.js';
import type { Limits } from './limits.js';
import type { Reply } from './traffic.js';

type RawHeaders = Record<string, string | string[] | undefined>;
/** Hears of the status and headers as soon as they arrive, and says whether the body is wanted. */
type OnHead = (status: number, headers: Reply['headers']) => boolean;

interface RawReply extends Omit<Reply, 'url'> {
  readonly encoding: string;
}

/** These describe the bytes on the wire, which a reply no longer holds. Cookies have a field of their own. */
const LEFT_OUT = new Set(['content-encoding', 'content-length', 'transfer-encoding', 'set-cookie']);

/** One request and its whole reply, within the limits on size and time. Politeness is the caller's job. */
export class HttpClient {
  private readonly dispatcher: Dispatcher;

  constructor(
    guard: AddressGuard,
    private readonly limits: Limits,
    private readonly signal: AbortSignal,
    proxy?: string,
  ) {
    const maxHeaderSize = limits.headerBytes;
    // Most proxies tunnel to port 443 only, so plain HTTP is forwarded instead.
    this.dispatcher = proxy
      ? new ProxyAgent({ uri: proxy, proxyTunnel: false, maxHeaderSize })
      : new Agent({ connect: { lookup: guardedLookup(guard), autoSelectFamily: true }, maxHeaderSize });
  }

  async request(url: URL, request: Submission, onHead: OnHead): Promise<Reply> {
    try {
      const { encoding, body, ...head } = await this.receive(url, request, onHead);
      return {
        url: url.href,
        ...head,
        body: encoding ? await decompress(body, encoding, this.limits.bodyBytes) : body,
      };
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof DeeptrawlError) throw error;
      if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw this.tooLarge(url);
      if (codeOf(error) === 'UND_ERR_HEADERS_OVERFLOW') {
        const limit = `${this.limits.headerBytes / 1024} KiB`;
        throw new PageSkipped('too-large', `The headers of ${shown(url)} are over the limit of ${limit}.`);
      }
      throw networkFailure(url, error, this.dispatcher instanceof ProxyAgent);
    }
  }

  /** Ends the requests in flight too. */
  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private receive(url: URL, { method, headers, body }: Submission, onHead: OnHead): Promise<RawReply> {
    const { bodyBytes, silenceMs, replyMs } = this.limits;
    const target = { origin: url.origin, path: url.pathname + url.search, method, headers, body };
    let deadline: NodeJS.Timeout | undefined;
    return new Promise<RawReply>((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      let head: Omit<RawReply, 'body'>;
      this.dispatcher.dispatch(
        { ...target, headersTimeout: silenceMs, bodyTimeout: silenceMs },
        {
          onRequestStart: (controller) => {
            clearTimeout(deadline);
            deadline = setTimeout(() => controller.abort(this.tooSlow(url)), replyMs);
          },
          onResponseStart: (controller, status, raw) => {
            head = readHead(status, raw);
            if (!onHead(status, head.headers)) {
              resolve({ ...head, body: Buffer.alloc(0) });
              controller.abort(new Error('The body is not wanted.'));
            } else if (method !== 'HEAD' && Number(raw['content-length']) > bodyBytes) {
              controller.abort(this.tooLarge(url));
            }
          },
          onResponseData: (controller, chunk) => {
            size += chunk.length;
            if (size > bodyBytes) controller.abort(this.tooLarge(url));
            else chunks.push(chunk);
          },
          onResponseEnd: () => resolve({ ...head, body: Buffer.concat(chunks, size) }),
          onResponseError: (_, error) => reject(error),
        },
      );
    }).finally(() => clearTimeout(deadline));
  }

  private tooLarge(url: URL): PageSkipped {
    return new PageSkipped('too-large', `${shown(url)} is over the limit of ${this.limits.bodyBytes / 2 ** 20} MiB.`);
  }

  private tooSlow(url: URL): TryFailed {
    return new TryFailed('endless', `${shown(url)} took over the limit of ${this.limits.replyMs / 1000} s to reply.`);
  }
}

function readHead(status: number, raw: RawHeaders): Omit<RawReply, 'body'> {
  const joined = (value: RawHeaders[string]): string => (Array.isArray(value) ? value.join(', ') : (value ?? ''));
  const kept = Object.entries(raw).filter(([name]) => !LEFT_OUT.has(name));
  return {
    status,
    headers: Object.fromEntries(kept.map(([name, value]) => [name, joined(value)])),
    cookies: [raw['set-cookie'] ?? []].flat(),
    encoding: joined(raw['content-encoding']),
  };
}

/** The socket gets its addresses from the guard, so what was checked is what it connects to. */
function guardedLookup(guard: AddressGuard): LookupFunction {
  return (hostname, _options, done) => {
    guard.resolve(hostname).then(
      (addresses) =>
        done(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
      (error: unknown) => done(error instanceof Error ? error : new Error(String(error)), []),
    );
  };
}
