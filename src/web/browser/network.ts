import type { CDPSession } from 'playwright';
import type { Submission } from '../../forms/model.js';
import type { Reply } from '../traffic.js';

/** A `document` or an `api` call is a request to the site; an `asset` is a script or a style sheet. */
export type RequestKind = 'document' | 'api' | 'asset';

/** Answers one hop of one request. Undefined fails it in the page. */
export type Responder = (request: Submission, kind: RequestKind) => Promise<Reply | undefined>;

/** Whatever is not named here (images, fonts, media, beacons) is never fetched. */
const KINDS: Partial<Record<string, RequestKind>> = {
  Document: 'document',
  XHR: 'api',
  Fetch: 'api',
  Script: 'asset',
  Stylesheet: 'asset',
};

/** They describe the body as it travelled, not as it is handed over. */
const TRANSPORT_HEADERS = new Set(['content-encoding', 'content-length', 'transfer-encoding', 'connection']);

interface PausedRequest {
  requestId: string;
  resourceType: string;
  request: { url: string; method: string; headers: Record<string, string>; postDataEntries?: { bytes?: string }[] };
}

/**
 * The browser has no network of its own. Each of its requests, from any frame or worker and at every redirect, is
 * paused here and answered by the tab that it came from, so one client keeps the rules for both modes.
 * Playwright's `route` would not do: it lets redirects pass unseen.
 */
export class BrowserNetwork {
  /** By user agent: the one mark that all of a context's requests carry. It is replaced before sending. */
  private readonly responders = new Map<string, Responder>();
  private issued = 0;

  private constructor(private readonly session: CDPSession) {}

  static async attach(session: CDPSession): Promise<BrowserNetwork> {
    const network = new BrowserNetwork(session);
    // A request whose page has gone can no longer be answered, and nobody waits for it.
    session.on('Fetch.requestPaused', (paused) => void network.answer(paused).catch(() => undefined));
    await session.send('Fetch.enable');
    return network;
  }

  /** Returns the user agent that leads a context's requests to `responder`. */
  connect(userAgent: string, responder: Responder): string {
    const marked = `${userAgent} tab/${++this.issued}`;
    this.responders.set(marked, responder);
    return marked;
  }

  disconnect(marked: string): void {
    this.responders.delete(marked);
  }

  private async answer({ requestId, resourceType, request }: PausedRequest): Promise<void> {
    const { 'user-agent': marked = '', ...headers } = Object.fromEntries(
      Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
    const parts = request.postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
    const submission = { method: request.method, url: request.url, headers, body: parts && Buffer.concat(parts) };
    const kind = KINDS[resourceType];
    const reply = kind && (await this.responders.get(marked)?.(submission, kind));
    if (!reply) {
      await this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      return;
    }
    await this.session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: reply.status,
      responsePhrase: 'Relayed',
      responseHeaders: [
        ...Object.entries(reply.headers)
          .filter(([name]) => !TRANSPORT_HEADERS.has(name))
          .map(([name, value]) => ({ name, value })),
        ...reply.cookies.map((value) => ({ name: 'set-cookie', value })),
      ],
      body: reply.body.toString('base64'),
    });
  }
}
