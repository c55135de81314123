import { createHash } from 'node:crypto';
import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import type { Page } from '../page/page.js';

/** One name and value of a form, as it is sent. `file` marks a file input with no file chosen. */
export interface FormEntry {
  readonly name: string;
  readonly value: string;
  readonly file?: boolean;
}

/** The printable characters that the URL Standard escapes in a form. */
const ESCAPED_IN_FORMS = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

/** The first charset in a form's `accept-charset` that exists, else the page's. Forms are never sent in UTF-16. */
export function formCharset(ofPage: string, accepted = ''): string {
  const charsets = accepted.split(/[\s,]+/).map(normalizeEncoding);
  const charset = charsets.find(Boolean) ?? ofPage;
  return /^(utf-16|replacement)/.test(charset) ? 'utf-8' : charset;
}

/** A character that the charset lacks goes as `&#N;`, as it does from a browser. */
const toBytes = (text: string, charset: string): Buffer =>
  Buffer.from(percentDecoded(percentEncodeAfterEncoding(charset, text, '%')), 'latin1');

const withCrLf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');

const escaped = (text: string, charset: string): string =>
  percentEncodeAfterEncoding(charset, withCrLf(text), ESCAPED_IN_FORMS, true);

export const urlEncoded = (entries: readonly FormEntry[], charset: string): string =>
  entries.map(({ name, value }) => `${escaped(name, charset)}=${escaped(value, charset)}`).join('&');

/** Where a browser goes for a link or a form's action: its query is in the page's charset. */
export function destinationOf(href: string, { base, charset }: Page): URL | null {
  if (charset === 'utf-8') return URL.parse(href, base);
  const encode = (query: string): string =>
    query.replace(/\P{ASCII}+/gu, (text) => escaped(text, formCharset(charset)));
  return URL.parse(href.replace(/\?[^#]*/, encode), base);
}

/** `text` with each `%XX` replaced by the character of that byte. */
export const percentDecoded = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));

/** An address's parameters. URLSearchParams reads only UTF-8. */
export function parametersOf({ search }: URL, charset: string): Map<string, string> {
  const decode = (text: string): string =>
    new TextDecoder(charset).decode(Buffer.from(percentDecoded(text.replaceAll('+', ' ')), 'latin1'));
  const pairs = search.slice(1).split('&');
  return new Map(pairs.map((pair) => [decode(pair.replace(/=.*/, '')), decode(pair.replace(/^[^=]*=?/, ''))]));
}

type Body = { type: string; body: Buffer };

/** The body of a POST, for a form's `enctype`. */
export function encodeBody(entries: readonly FormEntry[], enctype: string, charset: string): Body {
  if (enctype === 'multipart/form-data') return multipart(entries, charset);
  if (enctype === 'text/plain') {
    const lines = entries.map(({ name, value }) => `${name}=${value}\n`);
    return { type: enctype, body: toBytes(withCrLf(lines.join('')), charset) };
  }
  return { type: 'application/x-www-form-urlencoded', body: Buffer.from(urlEncoded(entries, charset)) };
}

function multipart(entries: readonly FormEntry[], charset: string): Body {
  // No value can hold a digest of itself, and the same entries give the same request.
  const boundary = `----${createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 32)}`;
  const parts = entries.map(({ name, value, file }) => {
    const disposition = `Content-Disposition: form-data; name="${withCrLf(name).replace(/["\r\n]/g, encodeURIComponent)}"`;
    const noFile = file ? '; filename=""\r\nContent-Type: application/octet-stream' : '';
    return `--${boundary}\r\n${disposition}${noFile}\r\n\r\n${withCrLf(value)}\r\n`;
  });
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    body: toBytes(`${parts.join('')}--${boundary}--\r\n`, charset),
  };
}
