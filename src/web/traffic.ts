import type { CookieJar } from 'tough-cookie';
import type { Submission } from '../forms/model.js';
import type { WebLimits } from './limits.js';

export interface Reply {
  /** The address that answered: the last one, after redirects. */
  readonly url: string;
  readonly status: number;
  /** Names in lower case. Repeated headers are joined, and Set-Cookie is in `cookies`, unless the browser took it. */
  readonly headers: Readonly<Record<string, string>>;
  readonly cookies: readonly string[];
  /** Decompressed, so `headers` has no Content-Encoding or Content-Length. */
  readonly body: Buffer;
}

export interface Exchange {
  readonly request: Submission;
  readonly reply: Reply;
}

/** One try at a request that has passed the gate. */
export interface Attempt {
  readonly url: URL;
  /** With the headers that go on the wire. */
  readonly request: Submission;
  readonly limits: WebLimits;
  readonly signal: AbortSignal;
  /** The value of `--proxy`. */
  readonly proxy?: string;
  /** Hears of the status and headers as soon as they arrive, and says whether the body is wanted. */
  readonly onHead: (status: number, headers: Reply['headers']) => boolean;
}

/** Where a browser must open its connections, so that they reach only what the address guard allows. */
export interface Tunnel {
  readonly address: string;
  /** Why the last connection to this address's host and port failed, if it did. */
  failureAt(url: URL): Error | undefined;
}

export interface SendOptions {
  /** A script or a style sheet: not counted, paced, archived or held against robots.txt. */
  readonly asset?: boolean;
  /** Left out of the archive: it carries credentials, or only serves a comparison. */
  readonly unarchived?: boolean;
  /** Sent without the user's Cookie and Authorization headers. */
  readonly asGuest?: boolean;
  /** Tries in all, at most. A request that spends a token gets 1, and its caller starts over. */
  readonly tries?: number;
  /** Asked when the headers of a 2xx arrive. If not, the download ends there and the reply's body is empty. */
  readonly wantsBody?: (headers: Reply['headers']) => boolean;
  /** For an asset that may turn out to carry data. If it does, it is counted and archived after all. */
  readonly isAnswer?: (reply: Reply) => boolean;
  /** The server may hold it open, as for a chat. It then gives up its place among the requests in flight. */
  readonly mayBeHeld?: boolean;
  /** Lets the browser fetch it where the HTTP client cannot, in place of a failure of the kind `needs-browser`. */
  readonly orInBrowser?: boolean;
  /** Makes each try in place of the HTTP client, which it can still fall back on. */
  readonly transport?: (attempt: Attempt, overHttp: () => Promise<Reply>) => Promise<Reply>;
}

export interface FetchOptions extends SendOptions {
  /** Asked before each redirect. If not, the redirect itself is the reply. */
  readonly follow?: (url: string) => boolean;
}

/**
 * All traffic to sites, the browser's included. It keeps robots.txt, the pace and the run's limits.
 * Requests throw `PageSkipped`, `RequestFailed` (also for a 429 or 5xx on the last try) or `RunStopped`.
 */
export interface Traffic {
  /** Documents and API calls sent so far, redirects and retries included. */
  readonly requests: number;
  /** One hop, with the cookies that the request's own headers carry. */
  send(request: Submission, options?: SendOptions): Promise<Reply>;
  /** Follows redirects, with `jar` supplying and keeping cookies. */
  fetch(request: Submission, jar: CookieJar, options?: FetchOptions): Promise<Reply>;
  /** Waits as long as traffic itself does after so many failures in a row, for a caller that starts over. */
  backOff(failures: number): Promise<void>;
  /** A jar with the cookies that the user gave. Where those are a session, there is only one. */
  newJar(): CookieJar;
  tunnel(): Promise<Tunnel>;
  /** The same traffic with a count of its own, so that each source knows what it cost. */
  metered(): Traffic;
}
