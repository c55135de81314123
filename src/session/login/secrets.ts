import { DeeptrawlError } from '../../errors.js';
import type { Submission } from '../../forms/model.js';
import type { Exchange, Traffic } from '../../web/traffic.js';

/** Shorter values turn up anywhere by chance. */
const SHORTEST = 4;

const spellings = (value: string): string[] => [
  value,
  encodeURIComponent(value),
  new URLSearchParams({ '': value }).toString().slice(1),
  JSON.stringify(value).slice(1, -1),
  value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;'),
  Buffer.from(value).toString('base64'),
];

/** `request` with `change` made to its address, its headers' values and its body. */
export const mapRequest = (request: Submission, change: (text: string) => string): Submission => ({
  ...request,
  url: change(request.url),
  headers: mapValues(request.headers ?? {}, change),
  body: request.body && mapBytes(request.body, change),
});

const mapValues = (headers: Readonly<Record<string, string>>, change: (text: string) => string) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, change(value)]));
const mapBytes = (bytes: Buffer, change: (text: string) => string) =>
  Buffer.from(change(bytes.toString('latin1')), 'latin1');

/** Values from the environment, and the origins that may be sent them. */
export class Secrets {
  private readonly spelled: string[];
  private readonly origins: Set<string>;

  constructor(values: Iterable<string>, addresses: readonly string[]) {
    const texts = [...values].filter(({ length }) => length >= SHORTEST).flatMap(spellings);
    this.spelled = [...new Set(texts.flatMap((text) => [text, Buffer.from(text).toString('latin1')]))];
    this.origins = new Set(
      addresses.map((url) => new URL(url)).flatMap(({ origin, host }) => [origin, `https://${host}`]),
    );
  }

  readonly hide = (text: string): string => this.spelled.reduce((rest, secret) => rest.replaceAll(secret, '***'), text);

  /** Some sites show a password back, in a hidden field or an address. */
  hideIn({ request, reply }: Exchange): Exchange {
    if (this.spelled.length === 0) return { request, reply };
    const shown = { headers: mapValues(reply.headers, this.hide), body: mapBytes(reply.body, this.hide) };
    return { request: mapRequest(request, this.hide), reply: { ...reply, ...shown } };
  }

  readonly checkTarget = (url: string): void => {
    const { origin } = new URL(url);
    if (this.origins.has(origin)) return;
    throw new DeeptrawlError(
      `The login would send your credentials to ${origin}, which you did not name. If you trust it, give --login or --steps an address there, or use --storage-state.`,
    );
  };

  /** The traffic of signing in: never archived, a POST never repeated, and no secret sent to another origin. */
  guard(traffic: Traffic): Traffic {
    const send: Traffic['send'] = async (request, how) => {
      const { pathname, search } = new URL(request.url);
      const text = [pathname + search, request.body?.toString('latin1'), request.headers?.authorization].join();
      const holdsSecret = this.hide(text) !== text;
      if (holdsSecret) this.checkTarget(request.url);
      return traffic.send(request, {
        ...how,
        unarchived: true,
        ...((holdsSecret || request.method !== 'GET') && { tries: 1 }),
      });
    };
    return { ...traffic, send };
  }
}
