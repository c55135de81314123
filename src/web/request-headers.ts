type Headers = Readonly<Record<string, string>>;

/** With any language accepted, a site answers in its own: the same in both modes and on every machine. */
export const DEFAULT_HEADERS: Headers = { accept: '*/*', 'accept-language': '*' };

/** About one connection, which is ours to manage, not the browser's or the user's. */
const OF_THE_CONNECTION =
  /^(:|proxy-|(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|te|upgrade|expect)$)/;
/** Known to carry no credential. Any other header may: sites invent their own for tokens. */
const HARMLESS = /^(accept|accept-language|content-type|origin|referer|user-agent|x-requested-with)$/;

export const headersWhere = (headers: Headers | undefined, keep: (name: string) => boolean): Record<string, string> =>
  Object.fromEntries(Object.entries(headers ?? {}).filter(([name]) => keep(name)));

/** The headers that may be archived, or follow a redirect to another origin. */
export const withoutCredentials = (headers?: Headers): Headers => headersWhere(headers, (name) => HARMLESS.test(name));

/** Headers are kept as HTTP has them: one character an octet. Text outside ASCII goes as UTF-8, as from a browser. */
export const asOctets = (text: string): string => Buffer.from(text).toString('latin1');
export const asText = (octets: string): string => Buffer.from(octets, 'latin1').toString();

/** Escaping an address's octets one by one keeps the server's encoding, whichever it is. */
export const escapeOctets = (address: string): string =>
  address.replace(/[\x80-\xff]/g, (octet) => `%${octet.charCodeAt(0).toString(16).toUpperCase()}`);

export const wireHeaders = (headers: Headers): Headers =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), asOctets(value)]));

/** What goes on the wire. The user's own headers are added here, last, and only for the origins that they named. */
export class RequestHeaders {
  private readonly origins: ReadonlySet<string>;
  private readonly given: Headers;

  constructor(
    private readonly userAgent: string,
    given: Headers,
    startUrls: readonly string[],
  ) {
    this.given = wireHeaders(given);
    const named = startUrls.map((url) => new URL(url));
    // A site that was named by its http address may move the run to https, but not the other way round.
    this.origins = new Set(named.flatMap(({ origin, host }) => [origin, `https://${host}`]));
  }

  for(url: URL, own: Headers = {}, asGuest = false): Headers {
    const isGiven = (name: string) =>
      this.origins.has(url.origin) && !(asGuest && /^(cookie|authorization)$/.test(name));
    const given = headersWhere(this.given, isGiven);
    const all = { ...DEFAULT_HEADERS, ...own, 'user-agent': this.userAgent, ...given };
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

/** These describe the bytes on the wire, which a reply no longer holds. */
const OF_THE_WIRE = ['content-encoding', 'content-length', 'transfer-encoding'];

/** A reply without its body, and what its header lines say of the body on the wire. */
export function headOf(url: URL, status: number, lines: Iterable<readonly [string, string | string[] | undefined]>) {
  const all = new Map<string, string>();
  const cookies: string[] = [];
  const add = (name: string, value: string): void => {
    // A Location that is sent twice is one address, not a list.
    const earlier = name === 'location' ? undefined : all.get(name);
    if (name === 'set-cookie') cookies.push(value);
    else all.set(name, earlier === undefined ? value : `${earlier}, ${value}`);
  };
  for (const [name, values = []] of lines) {
    for (const value of typeof values === 'string' ? [values] : values) add(name.toLowerCase(), value);
  }
  const [length, encoding] = [Number.parseInt(all.get('content-length') ?? ''), all.get('content-encoding')];
  for (const name of OF_THE_WIRE) all.delete(name);
  return { head: { url: url.href, status, headers: Object.fromEntries(all), cookies }, length, encoding };
}
