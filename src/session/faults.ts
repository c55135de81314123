import { DeeptrawlError, PageSkipped, RequestFailed, SignedOut, SiteBlocked } from '../errors.js';
import type { NoAnswer } from '../extract/answer.js';
import { blockReason } from '../extract/block.js';
import { TryFailed } from '../web/failures.js';
import { pageOf } from './codecs.js';

/** `browser` repeats the work there. `second-opinion` does too, but a site gets only a few that do not help. */
export type Remedy = 'new-session' | 'sign-in' | 'browser' | 'second-opinion';

interface Fallback {
  /** Tried in order, one each time that the fault comes. */
  readonly remedies: readonly Remedy[];
  /** How the query ends once they are used up. */
  readonly ending: NoAnswer['kind'];
}

/** All that can go wrong with a page of an answer, and what is done about it. */
export const FALLBACKS = {
  /** Only the page's scripts can send this request, or only a browser takes the reply. */
  'needs-browser': { remedies: ['browser'], ending: 'failed' },
  /** No reply or a server error, after the retries that every request gets. */
  'no-reply': { remedies: ['new-session', 'second-opinion'], ending: 'failed' },
  /** An error status, or a form that has gone: most often a spent token or an expired session. */
  'session-lost': { remedies: ['new-session', 'new-session', 'new-session', 'second-opinion'], ending: 'failed' },
  /** Neither records nor the site's way of saying that there are none. */
  unrecognised: { remedies: ['new-session', 'second-opinion'], ending: 'failed' },
  /** The same, for values that were typed or left out, which the site may be objecting to. */
  objected: { remedies: ['new-session', 'second-opinion'], ending: 'refused' },
  /** A bare 401 or 403, which is as often a spent token as a block. */
  denied: { remedies: ['new-session', 'second-opinion'], ending: 'blocked' },
  /** The reply was a guest's. In the browser, a page may renew its token by itself. */
  'signed-out': { remedies: ['sign-in', 'browser', 'sign-in'], ending: 'blocked' },
  /** The browser crashed or hung. */
  'browser-failed': { remedies: ['new-session', 'new-session'], ending: 'failed' },
  /** A control does not take the value. */
  inoperable: { remedies: ['new-session'], ending: 'refused' },
  /** The page does not offer these values, or its own checks keep them from being sent. */
  'not-sent': { remedies: [], ending: 'refused' },
  /** Left alone by rule or by limit: robots.txt, a redirect loop, a page that is too large. */
  skipped: { remedies: [], ending: 'failed' },
  blocked: { remedies: [], ending: 'blocked' },
} as const satisfies Record<string, Fallback>;

export class Fault extends RequestFailed {
  constructor(
    readonly fault: keyof typeof FALLBACKS,
    message: string,
  ) {
    super(message);
  }
}

export const needsBrowser = (): Fault => new Fault('needs-browser', 'Only the browser can send this request.');

/** Names what was thrown. Bugs, wrong options and the end of the run are thrown on. */
export function faultOf(error: unknown): Fault {
  if (error instanceof Fault) return error;
  if (!(error instanceof DeeptrawlError) || error.name === 'UsageError') throw error;
  if (error instanceof SiteBlocked)
    return new Fault(error instanceof SignedOut ? 'signed-out' : 'blocked', error.message);
  if (error instanceof TryFailed) {
    if (error.kind === 'needs-browser') return new Fault('needs-browser', error.message);
    const block = error.reply && blockReason(200, pageOf(error.reply));
    return block ? new Fault('blocked', block) : new Fault('no-reply', error.message);
  }
  return new Fault(
    error instanceof PageSkipped || !(error instanceof RequestFailed) ? 'skipped' : 'browser-failed',
    error.message,
  );
}

/** For a try that may as well fail: undefined for any fault but a block or an ended session. */
export function unlessFault(error: unknown): undefined {
  if (['blocked', 'signed-out'].includes(faultOf(error).fault)) throw error;
}
