import { ACCEPT_ENCODING } from './decompress.js';

type Headers = Readonly<Record<string, string>>;

/** About one connection, which is ours to manage, not the browser's or the user's. */
const OF_THE_CONNECTION =
  /^(:|proxy-|(host|connection|keep-alive|content-length|transfer-encoding|te|upgrade|expect)$)/;
/** Known to carry no credential. Any other header may: sites invent their own for tokens. */
const HARMLESS = /^(accept|accept-language|content-type|origin|referer|user-agent|x-requested-with)$/;

export const headersWhere = (headers: Headers | undefined, keep: (name: string) => boolean): Record<string, string> =>
  Object.fromEntries(Object.entries(headers ?? {}).filter(([name]) => keep(name)));

/** The headers that may be archived, or follow a redirect to another origin. */
export const withoutCredentials = (headers?: Headers): Headers => headersWhere(headers, (name) => HARMLESS.test(name));

/** What goes on the wire. The user's own headers are added here, last, and only for the origins that they named. */
export class RequestHeaders {
  private readonly origins: ReadonlySet<string>;
  private readonly given: Headers;

  constructor(
    private readonly userAgent: string,
    given: Headers,
    startUrls: readonly string[],
  ) {
    this.given = Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]));
    const named = startUrls.map((url) => new URL(url));
    // A site that was named by its http address may move the run to https, but not the other way round.
    this.origins = new Set(named.flatMap(({ origin, host }) => [origin, `https://${host}`]));
  }

  for(url: URL, own: Headers = {}): Headers {
    const given = this.origins.has(url.origin) ? this.given : {};
    const all = { accept: '*/*', ...own, 'user-agent': this.userAgent, ...given, 'accept-encoding': ACCEPT_ENCODING };
    const headers = headersWhere(all, (name) => !OF_THE_CONNECTION.test(name));
    if (given.cookie && own.cookie) headers.cookie = mergeCookies(given.cookie, own.cookie);
    return headers;
  }
}

/** A cookie that the site has set since replaces the user's of the same name. */
function mergeCookies(given: string, own: string): string {
  const pairsIn = (header: string): string[] => header.split(';').map((pair) => pair.trim());
  const nameOf = (pair: string): string => pair.replace(/=.*/, '');
  const renewed = new Set(pairsIn(own).map(nameOf));
  return [...pairsIn(given).filter((pair) => pair && !renewed.has(nameOf(pair))), own].join('; ');
}
