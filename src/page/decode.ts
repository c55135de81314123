import { isUtf8 } from 'node:buffer';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import sniff from 'html-encoding-sniffer';
import { findElements } from './dom.js';
import { parsePage } from './page.js';

export interface Decoded {
  readonly text: string;
  /** The Encoding Standard's name, in lower case. */
  readonly charset: string;
  /** Whether the reply named it. If not, a browser may guess another. */
  readonly declared: boolean;
}

/** How far into a page a late declaration is looked for. */
const HEAD_BYTES = 64 * 1024;

/**
 * Text from a site's bytes, by the HTML Standard: a byte order mark, the header, or a `<meta>` in the first kilobyte.
 * Failing those, `browserCharset` is the one in which a browser read the site's pages.
 */
export function decodeBody(body: Buffer, contentType = '', browserCharset?: string): Decoded {
  const transportLayerEncodingLabel = /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1];
  // JSON declares nothing, whatever markup its strings hold.
  const isJson = /^\s*[[{]/.test(body.toString('latin1', 0, 64));
  const early = sniff(isJson ? body.subarray(0, 1) : body, { transportLayerEncodingLabel, defaultEncoding: '' });
  const declared = normalizeEncoding(early) ?? (isJson || browserCharset ? null : lateDeclaration(body));
  const ofBrowser = isJson && isUtf8(body) ? null : normalizeEncoding(browserCharset ?? '');
  const charset = declared ?? ofBrowser ?? (isUtf8(body) ? 'utf-8' : 'windows-1252');
  return { text: legacyHookDecode(body, charset), charset, declared: declared !== null };
}

/** A browser's parser also heeds a `<meta>` that it meets later, and an XML declaration. */
function lateDeclaration(body: Buffer): string | null {
  const head = body.toString('latin1', 0, HEAD_BYTES);
  const metas = /charset/i.test(head)
    ? findElements(parsePage(head, 'about:blank').root, ({ name }) => name === 'meta')
    : [];
  const xml = { charset: /^<\?xml[^>]*encoding\s*=\s*["']([\w:.-]+)/.exec(head)?.[1] ?? '' };
  const named = [...metas.map(({ attribs }) => attribs), xml].map((attribs) => {
    const attributes = Object.entries(attribs).map(([name, value]) => `${name}="${value.replaceAll('"', "'")}"`);
    return sniff(Buffer.from(`<meta ${attributes.join(' ')}>`), { defaultEncoding: '' });
  });
  return normalizeEncoding(named.find(Boolean) ?? '');
}
