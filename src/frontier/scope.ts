import { siteOf } from '../page/canonical.js';
import type { OutOfBounds, UrlKind } from './states.js';

export interface ScopeSettings {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly maxDepth?: number;
}

/** Which addresses a crawl may fetch. */
export class Scope {
  private readonly sites: Set<string>;
  private readonly included: readonly ReturnType<typeof partsOf>[];

  constructor(
    sites: Iterable<string>,
    private readonly settings: ScopeSettings,
  ) {
    this.sites = new Set(sites);
    this.included = settings.include.map(partsOf);
  }

  get limitsDepth(): boolean {
    return this.settings.maxDepth !== undefined;
  }

  /** For the site to which a start URL redirects. */
  addSite(site: string): void {
    this.sites.add(site);
  }

  /** Whether any address of `site` can be within bounds. */
  touches(site: string): boolean {
    return this.sites.has(site) || this.included.some(({ hosts }) => hosts(site));
  }

  /** Start URLs, at depth 0, are never excluded. */
  objection(url: URL, depth: number, kind: UrlKind = 'page'): OutOfBounds | undefined {
    const { exclude, maxDepth = Infinity } = this.settings;
    const site = siteOf(url);
    const isIncluded =
      this.sites.has(site) ||
      this.included.some(({ hosts, path }) => hosts(site) && matches(path, url.pathname + url.search));
    if (!isIncluded) return 'out-of-scope';
    if (depth > 0 && exclude.some((pattern) => matches(`*${pattern}*`, url.href))) return 'excluded';
    // However deep sitemaps nest, the pages that they list count as one link from the start.
    return (kind === 'sitemap' ? 1 : depth) > maxDepth ? 'beyond-max-depth' : undefined;
  }
}

/** The host and the path are matched apart, so that no path or query can pass for a host. */
function partsOf(pattern: string): { hosts: (site: string) => boolean; path: string } {
  const [, host = '', path = ''] = /^(?:https?:\/\/)?([^/]*)(.*)$/is.exec(pattern) ?? [];
  const wanted = host.toLowerCase();
  return { hosts: (site) => matches(wanted, site) || matches(wanted, `www.${site}`), path: `${path}*` };
}

/** `*` stands for any text. Linear in the text, where a regular expression would backtrack. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
