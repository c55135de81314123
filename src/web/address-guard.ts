import { lookup as systemLookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { PageSkipped } from '../errors.js';

export interface GuardOptions {
  /** The addresses that the user named. */
  readonly startUrls: readonly string[];
  /** They came from someone else, so not even they may be private. */
  readonly publicOnly?: boolean;
  /** A stand-in for DNS. */
  readonly lookup?: (hostname: string) => Promise<readonly string[]>;
  /** A stand-in for `isPublicAddress`. */
  readonly isPublic?: (address: string) => boolean;
}

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** Whether an IP address is on the open internet. An IPv6 address that wraps an IPv4 one is judged by that. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.kind() === 'ipv4') return parsed.range() === 'unicast';
  if (parsed.match(NAT64)) return isPublicAddress(parsed.toByteArray().slice(12).join('.'));
  return parsed.match(GLOBAL_IPV6) && parsed.range() === 'unicast';
}

const bare = (hostname: string): string => hostname.replace(/^\[|\]$/g, '');

/**
 * Keeps a run that starts on the open internet out of private networks. A private address is allowed for a host
 * that the user named and that was private when first looked up, and for any host if all the named ones were.
 */
export class AddressGuard {
  private readonly named: ReadonlySet<string>;
  private readonly startedPrivate = new Map<string, boolean>();
  private readonly checks = new Map<string, Promise<void>>();
  private readonly isPublic: (address: string) => boolean;

  constructor(private readonly options: GuardOptions) {
    this.named = new Set((options.publicOnly ? [] : options.startUrls).map((url) => bare(new URL(url).hostname)));
    this.isPublic = options.isPublic ?? isPublicAddress;
  }

  /** Refuses a host before a request is spent on it. Literal addresses and proxied requests meet only this check. */
  check(url: URL): Promise<void> {
    const hostname = bare(url.hostname);
    let check = this.checks.get(hostname);
    if (!check) {
      check = this.resolve(hostname).then(
        () => undefined,
        (error: unknown) => {
          // A name that does not resolve here is for the connection to report, or for the proxy to resolve.
          if (error instanceof PageSkipped) throw error;
        },
      );
      this.checks.set(hostname, check);
    }
    return check;
  }

  /** A socket's DNS. Every new connection asks, so it connects to what was checked, even if the answer has changed. */
  readonly lookup: LookupFunction = (hostname, _options, done) => {
    const withFamily = (address: string) => ({ address, family: isIP(address) });
    this.resolve(hostname).then(
      (addresses) => done(null, addresses.map(withFamily)),
      (error: unknown) => done(error as Error, []),
    );
  };

  private async resolve(hostname: string): Promise<readonly string[]> {
    const addresses = await this.addressesOf(hostname);
    const open = addresses.filter(this.isPublic);
    if (open.length === addresses.length || this.startedPrivate.get(hostname) || (await this.isPrivateRun())) {
      return addresses;
    }
    if (open.length > 0) return open;
    throw new PageSkipped(
      'private-address',
      this.options.publicOnly
        ? `${hostname} is on a private network. To allow that, start mcp with --allow-private, or drop publicOnly.`
        : `${hostname} is on a private network, and this run started on a public address. To visit it, name it as a start address.`,
    );
  }

  private async addressesOf(hostname: string): Promise<readonly string[]> {
    const addresses = isIP(hostname) ? [hostname] : await (this.options.lookup ?? lookupAll)(hostname);
    if (this.named.has(hostname) && !this.startedPrivate.has(hostname)) {
      this.startedPrivate.set(hostname, !addresses.some(this.isPublic));
    }
    return addresses;
  }

  private async isPrivateRun(): Promise<boolean> {
    for (const hostname of this.named) {
      if (!this.startedPrivate.has(hostname)) await this.addressesOf(hostname).catch(() => undefined);
      if (!this.startedPrivate.get(hostname)) return false;
    }
    return this.named.size > 0;
  }
}

async function lookupAll(hostname: string): Promise<string[]> {
  return (await systemLookup(hostname, { all: true })).map(({ address }) => address);
}
