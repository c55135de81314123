/** An error that a user is meant to read. Its message names the cause and the way out; no stack trace is shown. */
export class DeeptrawlError extends Error {
  override readonly name: string = 'DeeptrawlError';
}

/** The user's options or files are wrong. Exit code 2. */
export class UsageError extends DeeptrawlError {
  override readonly name = 'UsageError';
}

export type SkipReason =
  | 'robots'
  | 'private-address'
  | 'unsupported-scheme'
  | 'too-large'
  | 'too-deep'
  | 'too-many-redirects'
  | 'too-many-options';

/** One page is left alone, by rule or by limit. Trying again would not help, and the run goes on. */
export class PageSkipped extends DeeptrawlError {
  override readonly name = 'PageSkipped';
  constructor(
    readonly reason: SkipReason,
    message: string,
  ) {
    super(message);
  }
}

/** A request got no usable reply: no connection, a stall, a cut body, a server error. A later try may work. */
export class RequestFailed extends DeeptrawlError {
  override readonly name = 'RequestFailed';
}

/** The site shows a CAPTCHA or a block page. It is reported, never worked around. */
export class SiteBlocked extends DeeptrawlError {
  override readonly name: string = 'SiteBlocked';
}

/** The user's session has ended, and the site now answers as it does to a guest. */
export class SignedOut extends SiteBlocked {
  override readonly name = 'SignedOut';
}

/** Why a run ended. */
export type Stopped = 'finished' | 'coverage' | 'blocked' | 'limit' | 'interrupted';

/** The run must end here, with its progress kept. Every layer lets this one through. */
export class RunStopped extends Error {
  override readonly name = 'RunStopped';
  constructor(readonly reason: 'limit' | 'interrupted') {
    super(reason === 'limit' ? 'The run reached its limit.' : 'The run was interrupted.');
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
