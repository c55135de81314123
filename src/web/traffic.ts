import type { CookieJar } from 'tough-cookie';
import type { Submission } from '../forms/model.js';

export interface Reply {
  /** The address that answered: the last one, after redirects. */
  readonly url: string;
  readonly status: number;
  /** Names in lower case. Repeated headers are joined, and Set-Cookie is in `cookies`. */
  readonly headers: Readonly<Record<string, string>>;
  readonly cookies: readonly string[];
  /** Decompressed, so `headers` has no Content-Encoding or Content-Length. */
  readonly body: Buffer;
}

export interface Exchange {
  readonly request: Submission;
  readonly reply: Reply;
}

export interface SendOptions {
  /** A script or a style sheet: not counted, paced, archived or held against robots.txt. */
  readonly asset?: boolean;
  /** Tries in all, at most. A request that spends a token gets 1, and its caller starts over. */
  readonly tries?: number;
  /** Asked when the headers of a 2xx arrive. If not, the download ends there and the reply's body is empty. */
  readonly wantsBody?: (headers: Reply['headers']) => boolean;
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
  /** A jar with the cookies that the user gave. */
  newJar(): CookieJar;
  /** The same traffic with a count of its own, so that each source knows what it cost. */
  metered(): Traffic;
}
