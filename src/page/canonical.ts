import { wideHash } from './signature.js';

/** A database's index holds no longer text. */
const LONGEST = 2000;

/** Parameters that analytics and session frameworks add by convention. Others are learned from what they do. */
const TRACKING = /^(utm_\w+|gclid|dclid|fbclid|msclkid|yclid|mc_[ce]id|_ga|jsessionid|phpsessid|aspsessionid\w*)$/i;

const FILE_TYPES = new Set(
  `7z apk avi avif bin bmp bz2 csv deb dmg doc docx eps epub exe flac gif gz ico iso jar jpeg jpg m4a mkv mov mp3 mp4 mpeg
  mpg msi odp ods odt ogg pdf png pps ppt pptx ps rar rpm rtf svg tar tgz tif tiff ttf wav webm webp wmv woff woff2 xls xlsx xz
  zip`.split(/\s+/),
);

/** An http or https address; undefined for anything else. */
export function webAddress(href: string, base?: string): URL | undefined {
  const url = URL.parse(href, base);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** The same without its fragment and credentials. */
export function webUrl(href: string, base?: string): URL | undefined {
  const url = webAddress(href, base);
  if (url?.href.includes('#')) url.hash = '';
  if (url?.username || url?.password) url.username = url.password = '';
  return url;
}

/** A site is a host and port, with or without `www.`. */
export const siteOf = (url: URL): string => url.host.replace(/^www\./, '');

/** The query's `name=value` pairs as written: decoding would merge values that are in a legacy charset. */
export function parametersOf(url: URL): [name: string, value: string][] {
  const pairs = url.search.slice(1).split('&').filter(Boolean);
  return pairs.map((pair) => {
    const split = pair.indexOf('=');
    return split < 0 ? [pair, ''] : [pair.slice(0, split), pair.slice(split + 1)];
  });
}

/** Equal for addresses that name the same page. It identifies; the address that is requested stays as it was found. */
export function canonicalUrl(url: URL, isIgnored?: (parameter: string) => boolean): string {
  if (!/[?;%#@]/.test(url.href) && url.href.length <= LONGEST) return url.href;
  const path = normalEscapes(url.pathname.replace(/;jsessionid=[^/]*/i, ''));
  const query = parametersOf(url)
    .filter(([name]) => !TRACKING.test(name) && !isIgnored?.(name))
    .map(([name, value]) => [normalEscapes(name), normalEscapes(value)] as const)
    .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
    .map(([name, value]) => `${name}=${value}`);
  const whole = url.origin + path + (query.length > 0 ? `?${[...new Set(query)].join('&')}` : '');
  return whole.length > LONGEST ? `${whole.slice(0, LONGEST)}#${wideHash(whole)}` : whole;
}

/** RFC 3986: unreserved characters are not escaped, and escapes are in upper case. */
const normalEscapes = (text: string): string =>
  text.replace(/%([\da-f]{2})?/gi, (escape, hex?: string) => {
    if (!hex) return '%25';
    const character = String.fromCharCode(parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase();
  });

export const extensionOf = (path: string): string => /\.(\w{1,5})$/.exec(path)?.[1]?.toLowerCase() ?? '';

/** Whether the address suggests a download. Only the reply's type settles it. */
export const looksLikeFile = (url: URL): boolean => FILE_TYPES.has(extensionOf(url.pathname));

export const isHomePage = (url: URL): boolean => !url.search && /^\/((index|default)\.\w+)?$/i.test(url.pathname);
