import { DeeptrawlError, messageOf, PageSkipped, RequestFailed } from '../errors.js';
import { LIMITS } from './limits.js';
import { proxyHint } from './proxy.js';
import type { Attempt, Reply } from './traffic.js';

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
  /** A CAPTCHA or a block page under the status of a busy server. */
  blocked: { tries: 1, strain: 0 },
  certificate: { tries: 1, strain: 0 },
  /** A reply or a chain of certificates that a browser may put right, and the HTTP client cannot. */
  'needs-browser': { tries: 1, strain: 0 },
} as const;

export type FailureKind = keyof typeof FAILURES;

/** One try that failed. `reply` is the 429 or 5xx, if there was one: it may turn out to be a block page. */
export class TryFailed extends RequestFailed {
  /** Set where the browser has already given the request up. */
  isFinal = false;

  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly reply?: Reply,
  ) {
    super(message);
  }
}

const TRUST_IT = "If you trust its issuer, name a file with the issuer's certificate in NODE_EXTRA_CA_CERTS.";
const FOR_THE_OWNER = "Check the address and this machine's clock, or tell the site's owner.";
const CUT =
  /ECONNRESET|EPIPE|Invalid EOF|UND_ERR_SOCKET|LENGTH_MISMATCH|CHUNKED_ENC|Connection_?(Reset|Closed)|HTTP2_PROTOCOL/i;
const DAMAGED = /^(Z_|ERR__ERROR_)|CONTENT_DECODING_FAILED/;

/** The first row that matches an error's code and message, Node's or Chromium's, gives its kind, cause and way out. */
const NETWORK_ERRORS: readonly (readonly [RegExp, FailureKind, cause: string, advice?: string])[] = [
  [/Proxy response \((429|50[234])\)/, 'busy', 'the proxy answered $1'],
  [/Proxy [\w ]+\((\d+)\)/, 'absent', 'the proxy answered $1'],
  [/ECONNREFUSED/, 'absent', 'the connection was refused'],
  [/ENOTFOUND|EAI_/, 'absent', 'the name is not in DNS'],
  [/E(HOST|NET)UNREACH/, 'absent', 'there is no route to it'],
  [/UND_ERR_CONNECT_TIMEOUT|ETIMEDOUT/, 'absent', 'the connection timed out'],
  [/^UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/, 'needs-browser', 'its chain of certificates is incomplete', TRUST_IT],
  [/SELF_SIGNED|^UNABLE_TO_|CERT_AUTHORITY_INVALID/, 'certificate', 'its certificate is not trusted', TRUST_IT],
  [/CERT_(HAS_EXPIRED|NOT_YET_VALID|DATE_INVALID)/, 'certificate', 'its certificate is out of date', FOR_THE_OWNER],
  [/ALTNAME_INVALID|COMMON_NAME_INVALID|PRX_TLS/, 'certificate', 'its certificate is for another name', FOR_THE_OWNER],
  [/(\w*CERT_\w+)/, 'certificate', 'its certificate was refused ($1)', FOR_THE_OWNER],
  [/ERR_SSL_|EPROTO\b/, 'absent', 'no secure connection could be agreed'],
  [/UND_ERR_(HEADERS|BODY)_TIMEOUT|net::(ERR_TIMED_OUT|TimedOut)/, 'stalled', 'the reply stalled'],
  [
    /HTTP\/1\.1 protocol \((?!Invalid EOF|Expected HTTP)|bad response/,
    'needs-browser',
    'its reply breaks the rules of HTTP',
    "Tell the site's owner.",
  ],
  [CUT, 'cut', 'the connection was cut'],
  [DAMAGED, 'cut', 'its compressed body is damaged'],
  [/Expected HTTP\//, 'cut', 'its reply is not HTTP'],
  [/^(?:UND_ERR_(?:INVALID_ARG|ABORTED)|ERR_TLS\w+) (.*)/, 'absent', '$1'],
];

/** An address for a message: without the password that it may carry. */
export const shown = (url: URL): string => url.origin + url.pathname + url.search;

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

export function networkFailure({ url, proxy }: Pick<Attempt, 'url' | 'proxy'>, error: unknown): DeeptrawlError {
  if (error instanceof DeeptrawlError) return error;
  const text = `${codeOf(error)} ${messageOf(error)}`.trim();
  if (/HEADERS_(OVERFLOW|TOO_BIG)/.test(text)) {
    const limit = `${LIMITS.headerBytes / 1024} KiB`;
    return new PageSkipped('too-large', `The headers of ${shown(url)} are over the limit of ${limit}.`);
  }
  const [pattern = /(.*)/, kind = 'cut', cause = '$1', advice] = NETWORK_ERRORS.find(([row]) => row.test(text)) ?? [];
  const because = cause.replace('$1', () => pattern.exec(text)?.[1] ?? '');
  const wayOut =
    advice ?? (kind === 'absent' ? `Check the address and the network.${proxyHint(proxy)}` : 'Try again later.');
  return new TryFailed(kind, `${shown(url)} does not answer: ${because}. ${wayOut}`);
}

export const finalFailure = (attempt: Attempt, browserError: string): DeeptrawlError =>
  Object.assign(networkFailure(attempt, browserError), { isFinal: true });

/** The failure, if Chromium's error means that a body did not arrive whole. */
export const cutShort = (url: string, browserError: string): DeeptrawlError | undefined =>
  CUT.test(browserError) || DAMAGED.test(browserError)
    ? networkFailure({ url: new URL(url) }, browserError)
    : undefined;

export const tooLarge = ({ url, limits }: Attempt): PageSkipped =>
  new PageSkipped('too-large', `${shown(url)} is over the limit of ${limits.bodyBytes / 2 ** 20} MiB.`);

export const tooSlow = ({ url, limits }: Attempt): TryFailed =>
  new TryFailed('endless', `${shown(url)} took over the limit of ${limits.replyMs / 1000} s to reply.`);

export const redirectLoop = (url: string): PageSkipped =>
  new PageSkipped(
    'too-many-redirects',
    `${shown(new URL(url))} redirects in a loop. See whether it works in a browser, and if it needs a login there.`,
  );
