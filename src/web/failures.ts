import { STATUS_CODES } from 'node:http';
import { messageOf, RequestFailed } from '../errors.js';
import type { Reply } from './traffic.js';

/**
 * What each kind of failure deserves: `tries` in all, and the `strain` up to which it slows the whole host.
 * A plain server error is more often one broken page than a struggling site, so it gets little of either.
 */
export const FAILURES = {
  busy: { tries: 6, strain: 6 },
  cut: { tries: 5, strain: 6 },
  stalled: { tries: 3, strain: 6 },
  broken: { tries: 2, strain: 2 },
  absent: { tries: 2, strain: 0 },
  endless: { tries: 1, strain: 2 },
} as const;

export type FailureKind = keyof typeof FAILURES;

/** One try that failed. `reply` is the 429 or 5xx, if there was one: it may turn out to be a block page. */
export class TryFailed extends RequestFailed {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly reply?: Reply,
  ) {
    super(message);
  }
}

const BUSY_STATUSES = new Set([429, 502, 503, 504]);

interface NetworkError {
  readonly code: RegExp;
  readonly kind: FailureKind;
  /** In place of the error's own message. */
  readonly cause?: string;
  readonly advice?: string;
}

const NETWORK_ERRORS: readonly NetworkError[] = [
  { code: /^ECONNREFUSED$/, kind: 'absent', cause: 'the connection was refused' },
  { code: /^(ENOTFOUND|EAI_\w+)$/, kind: 'absent', cause: 'the name is not in DNS' },
  { code: /^E(HOST|NET)UNREACH$/, kind: 'absent', cause: 'there is no route to it' },
  { code: /^(UND_ERR_CONNECT_TIMEOUT|ETIMEDOUT)$/, kind: 'absent', cause: 'the connection timed out' },
  {
    code: /SELF_SIGNED|^UNABLE_TO_/,
    kind: 'absent',
    cause: 'its certificate is not trusted',
    advice: "If you trust its issuer, name a file with the issuer's certificate in NODE_EXTRA_CA_CERTS.",
  },
  { code: /^(ERR_SSL_|EPROTO$)/, kind: 'absent', cause: 'no secure connection could be agreed' },
  { code: /CERT|TLS|^UND_ERR_(INVALID_ARG|ABORTED)$/, kind: 'absent' },
  { code: /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/, kind: 'stalled', cause: 'the reply stalled' },
  {
    code: /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_CONTENT_LENGTH_MISMATCH))$/,
    kind: 'cut',
    cause: 'the connection was cut',
  },
  { code: /^(Z_|ERR__ERROR_)/, kind: 'cut', cause: 'its compressed body is damaged' },
];

/** An address for a message: without the password that it may carry. */
export const shown = (url: URL): string => url.origin + url.pathname + url.search;

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

export function networkFailure(url: URL, error: unknown, proxied: boolean): TryFailed {
  const known = NETWORK_ERRORS.find(({ code }) => code.test(codeOf(error)));
  const { kind = 'cut', cause = messageOf(error) } = known ?? {};
  const toCheck = proxied ? '--proxy' : 'the network';
  const advice = known?.advice ?? (kind === 'absent' ? `Check the address and ${toCheck}.` : 'Try again later.');
  return new TryFailed(kind, `${shown(url)} does not answer: ${cause.trim()}. ${advice}`);
}

export function statusFailure(url: URL, reply: Reply): TryFailed | undefined {
  const { status } = reply;
  if (status !== 429 && (status < 500 || status > 599)) return undefined;
  const advice = status === 429 ? 'Try again with a longer --delay.' : 'Try again later.';
  const message = `${shown(url)} answered ${status} ${STATUS_CODES[status] ?? 'Server Error'}. ${advice}`;
  return new TryFailed(BUSY_STATUSES.has(status) ? 'busy' : 'broken', message, reply);
}
