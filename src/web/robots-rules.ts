import { createRequire } from 'node:module';
import { LIMITS } from './limits.js';
import { escapeOctets } from './request-headers.js';

interface Parsed {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
}

// The package's own types declare a default export that it does not have.
const robotsParser = createRequire(import.meta.url)('robots-parser') as (url: string, text: string) => Parsed;

export type RobotsRules = ReturnType<typeof parseRobots>;

/** Reads an origin's robots.txt for the first of `agents` that it names, or else for `*`. */
export function parseRobots(origin: string, body: Buffer, agents: readonly string[]) {
  const lines = recordsIn(body);
  const valuesOf = (wanted: string): string[] => lines.filter(([key]) => key === wanted).map(([, value]) => value);
  const named = new Set(valuesOf('user-agent').map(productToken));
  const agent = agents.flatMap(productsIn).find((token) => named.has(token)) ?? '*';
  // Without a rule, even an empty one, robots-parser would forget the last group.
  const parsed = robotsParser(origin, [...lines.flatMap(normalised), 'allow:'].join('\n'));
  return {
    allows: ({ pathname, search }: URL) =>
      pathname === '/robots.txt' ||
      parsed.isAllowed(origin + canonical(pathname + search).replace(/[*$]/g, escaped), agent) === true,
    crawlDelayMs: Math.max(0, parsed.getCrawlDelay(agent) ?? 0) * 1000,
    sitemaps: valuesOf('sitemap')
      .filter((url) => url && URL.canParse(url, origin))
      .map((url) => new URL(url, origin).href),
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
    return key ? [[key.toLowerCase(), escapeOctets(value).trim()] as const] : [];
  });
}

/** robots-parser lets any unknown line end a group's list of agents, and compares paths as they are written. */
function normalised([key, value]: Line): string[] {
  if (key === 'user-agent') return [`${key}: ${productToken(value) || '?'}`];
  if (key !== 'allow' && key !== 'disallow') return key === 'crawl-delay' ? [`${key}: ${value}`] : [];
  const rule = canonical(value).replace(/\$(?!$)/g, escaped);
  // What follows a wildcard may lie in the path or in the query.
  return [...new Set([rule, rule.replace(/\*.*/, spelledAsQuery)])].map((spelling) => `${key}: ${spelling}`);
}

const productToken = (agent: string): string => /^(\*(?=\s|$)|[a-z_-]+)/.exec(agent.toLowerCase())?.[0] ?? '';

/** The names in a user agent. Many bots put theirs after `Mozilla/5.0 (compatible;`, so that one comes last. */
function productsIn(agent: string): string[] {
  const names = agent.toLowerCase().match(/^[a-z_-]+|(?<=compatible; ?)[a-z_-]+|(?<=[\s;(])[a-z_-]+(?=\d*\/\d)/g) ?? [];
  return names.toSorted((a, b) => Number(a === 'mozilla') - Number(b === 'mozilla'));
}

const escaped = (octet: string): string => `%${octet.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** Forms escape these in a query, and links mostly do not. */
const spelledAsQuery = (text: string): string => text.replace(/[:/@,!()]/g, escaped);

/** One spelling for each path: unreserved characters bare, and those that URLs spell either way escaped. */
function canonical(path: string): string {
  const spelled = path.replace(/%([\da-f]{2})|[ "'<>[\\\]^`{|}]/gi, (match, hex?: string) => {
    const octet = hex ? String.fromCharCode(Number.parseInt(hex, 16)) : match;
    return /[\w.~-]/.test(octet) ? octet : escaped(octet);
  });
  return spelled.replace(/\?.*/, spelledAsQuery);
}
