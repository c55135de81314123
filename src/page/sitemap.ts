import { Parser } from 'htmlparser2';
import { webUrl } from './canonical.js';

/** The elements whose text is an address, in a sitemap, an index and RSS. They are named without the root's prefix. */
const LOCATION = /^(urlset url loc|sitemapindex sitemap loc|rss channel item link|rdf item link)$/;

export const looksLikeSitemap = ({ pathname }: URL): boolean =>
  /\/[\w-]{0,40}sitemap[\w-]{0,40}\.xml(\.gz)?$/i.test(pathname);

/** The addresses in a sitemap: XML, RSS, Atom or plain text. In an `index` they are further sitemaps. */
export function readSitemap(text: string): { index: boolean; urls: URL[] } {
  const isXml = text.trimStart().startsWith('<');
  const listed = isXml ? [] : text.split('\n');
  const open: string[] = [];
  const path = (): string => (open.length > 4 ? '' : open.join(' '));
  let [index, prefix, content] = [false, '', ''];
  const parser = new Parser(
    {
      onopentag(name, { href = '', rel = 'alternate' }) {
        if (open.length === 0) prefix = name.slice(0, name.indexOf(':') + 1);
        open.push((name.startsWith(prefix) ? name.slice(prefix.length) : name).toLowerCase());
        content = '';
        index ||= path() === 'sitemapindex';
        if (path() === 'feed entry link' && rel === 'alternate') listed.push(href);
      },
      ontext: (piece) => (content += piece),
      onclosetag() {
        if (LOCATION.test(path())) listed.push(content);
        open.pop();
      },
    },
    { xmlMode: true },
  );
  if (isXml) parser.end(text);
  return { index, urls: listed.flatMap((href) => webUrl(href.trim()) ?? []) };
}
