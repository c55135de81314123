import type { CDPSession } from 'playwright';
import type { Submission } from '../../forms/model.js';
import { wireHeaders } from '../request-headers.js';
import type { Reply } from '../traffic.js';

/** Chromium's `Fetch.requestPaused`: a request before it is sent, or with the head of its reply or its failure. */
export interface Pause {
  readonly requestId: string;
  /** Stays the same through redirects. */
  readonly networkId?: string;
  readonly frameId: string;
  readonly resourceType: string;
  readonly request: {
    url: string;
    method: string;
    headers: Record<string, string>;
    postDataEntries?: { bytes?: string }[];
  };
  readonly responseStatusCode?: number;
  readonly responseHeaders?: { name: string; value: string }[];
  readonly responseErrorReason?: string;
}

type Listener = (pause: Pause) => void;

/**
 * Pauses each of the browser's requests, from any frame or worker and at every redirect, and hands it to the tab
 * that it came from. Playwright's `route` would not do: it lets redirects pass unseen.
 */
export class BrowserNetwork {
  /** By user agent: the one mark that all of a context's requests carry. It is replaced before sending. */
  readonly tabs = new Map<string, Listener>();
  /** The requests that are under way and wait for their next pause. */
  readonly waiting = new Map<string, Listener>();

  constructor(readonly session: CDPSession) {
    session.on('Fetch.requestPaused', (pause) => {
      const isReply = (pause.responseStatusCode ?? pause.responseErrorReason) !== undefined;
      const userAgent = wireHeaders(pause.request.headers)['user-agent'] ?? '';
      const listener = this.waiting.get(idOf(pause)) ?? (isReply ? undefined : this.tabs.get(userAgent));
      if (listener) listener(pause);
      else this.refuse(pause);
    });
    // Without this the browser would wait for a password instead of showing the 401.
    session.on('Fetch.authRequired', ({ requestId }) => {
      const authChallengeResponse = { response: 'CancelAuth' } as const;
      session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(isGone);
    });
  }

  refuse({ requestId }: Pause): void {
    this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(isGone);
  }

  resume({ requestId }: Pause): void {
    this.session.send('Fetch.continueRequest', { requestId }).catch(isGone);
  }

  answer({ requestId }: Pause, { status, headers, cookies, body }: Omit<Reply, 'url'>): void {
    const lines = [...Object.entries(headers), ...cookies.map((cookie) => ['set-cookie', cookie])];
    const binaryResponseHeaders = btoa(lines.map((line) => line.join(': ')).join('\0'));
    const reply = { responseCode: status, responsePhrase: 'OK', binaryResponseHeaders, body: body.toString('base64') };
    this.session.send('Fetch.fulfillRequest', { requestId, ...reply }).catch(isGone);
  }

  /** The bytes held by the browser's main process, where replies pile up while they are read. */
  async memory(): Promise<number> {
    const { default: usageOf } = await import('pidusage');
    const { processInfo } = await this.session.send('SystemInfo.getProcessInfo');
    return (await usageOf(processInfo.find(({ type }) => type === 'browser')?.id ?? -1)).memory;
  }
}

/** A request whose page has gone can no longer be answered, and nobody waits for it. */
const isGone = (): void => undefined;

export const idOf = ({ networkId, requestId }: Pause): string => networkId ?? requestId;

export function submissionOf({ request: { method, url, headers, postDataEntries } }: Pause): Submission {
  const parts = postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  return { method, url, headers: wireHeaders(headers), body: parts && Buffer.concat(parts) };
}
