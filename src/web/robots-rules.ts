import { createRequire } from 'node:module';
import { LIMITS } from './limits.js';

interface Parsed {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
  getSitemaps(): string[];
}

// The package's own types declare a default export that it does not have.
const robotsParser = createRequire(import.meta.url)('robots-parser') as (url: string, text: string) => Parsed;

export interface RobotsRules {
  allows(url: URL): boolean;
  readonly crawlDelayMs: number;
  readonly sitemaps: readonly string[];
}

/** Reads an origin's robots.txt for the first of `agents` that it names, or else for `*`. */
export function parseRobots(origin: string, body: Buffer, agents: readonly string[]): RobotsRules {
  const lines = recordsIn(body);
  const valuesOf = (wanted: string): string[] => lines.filter(([key]) => key === wanted).map(([, value]) => value);
  const named = new Set(valuesOf('user-agent').map(productToken));
  const agent = agents.map(productToken).find((token) => token && named.has(token)) ?? '*';
  const parsed = robotsParser(origin, lines.flatMap(normalised).join('\n'));
  return {
    allows: ({ pathname, search }) =>
      pathname === '/robots.txt' || parsed.isAllowed(origin + canonical(pathname + search), agent) === true,
    crawlDelayMs: Math.max(0, parsed.getCrawlDelay(agent) ?? 0) * 1000,
    sitemaps: valuesOf('sitemap')
      .filter((url) => url && URL.canParse(url, origin))
      .map((url) => new URL(canonical(url), origin).href),
  };
}

type Line = readonly [key: string, value: string];

/** Read as Latin-1, so that each character is one octet: RFC 9309 compares octets, whatever the encoding. */
function recordsIn(body: Buffer): Line[] {
  const lines = body
    .toString('latin1', 0, LIMITS.robotsBytes)
    .replace(/^\xef(\xbb\xbf?)?/, '')
    .split(/\r\n?|\n/);
  // Half a rule would match more than the whole one.
  if (body.length > LIMITS.robotsBytes) lines.pop();
  return lines.flatMap((line) => {
    const [, key, value = ''] = /^[ \t]*([\w-]+)[ \t]*:([^#]*)/.exec(line) ?? [];
    return key ? [[key.toLowerCase(), value.replace(/[\x80-\xff]/g, escaped).trim()] as const] : [];
  });
}

/** robots-parser lets any unknown line end a group's list of agents, and compares paths as they are written. */
function normalised([key, value]: Line): string[] {
  if (key === 'user-agent') return [`${key}: ${productToken(value) || '?'}`];
  if (key === 'allow' || key === 'disallow') return [`${key}: ${canonical(value)}`];
  return key === 'crawl-delay' ? [`${key}: ${value}`] : [];
}

const productToken = (agent: string): string => /^(\*(?=\s|$)|[a-z_-]+)/.exec(agent.toLowerCase())?.[0] ?? '';

const escaped = (octet: string): string => `%${octet.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** One spelling for each path: unreserved characters bare, and those that URLs spell either way escaped. */
function canonical(path: string): string {
  return path.replace(/%([\da-f]{2})|[ "'<>[\\\]^`{|}]/gi, (match, hex?: string) => {
    const octet = hex ? String.fromCharCode(Number.parseInt(hex, 16)) : match;
    return /[\w.~-]/.test(octet) ? octet : escaped(octet);
  });
}
