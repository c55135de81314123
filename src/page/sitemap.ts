import { webUrl } from './canonical.js';

const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

export const looksLikeSitemap = ({ pathname }: URL): boolean =>
  /\/[\w-]{0,40}sitemap[\w-]{0,40}\.xml(\.gz)?$/i.test(pathname);

/** The addresses in a sitemap, XML or plain text. In an `index` they are further sitemaps. */
export function readSitemap(text: string): { index: boolean; urls: URL[] } {
  const listed = text.trimStart().startsWith('<') ? locations(text) : text.split('\n');
  return { index: /<(\w+:)?sitemapindex\b/.test(text), urls: listed.flatMap((href) => webUrl(href.trim()) ?? []) };
}

function locations(xml: string): string[] {
  // Extensions such as <image:loc> have another prefix than the root element.
  const prefix = /<(\w+:)?(?:urlset|sitemapindex)\b/.exec(xml)?.[1] ?? '';
  const location = new RegExp(`<${prefix}loc>(?:\\s*<!\\[CDATA\\[([^<>]*)\\]\\]>|([^<]*))`, 'g');
  return Array.from(xml.matchAll(location), ([, literal, escaped = '']) => literal ?? unescapeXml(escaped));
}

const unescapeXml = (text: string): string =>
  text.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d{1,5}|x[\da-f]{1,4}));/gi, (whole, name?: string, code?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name ?? ''] ?? whole),
  );
