import { isAscii } from 'node:buffer';
import { createRequire } from 'node:module';
import type * as Xml from 'fast-xml-parser';
import type { Json } from '../extract/answer.js';
import { fragmentPage } from '../extract/json/rows.js';
import type { View } from '../extract/view.js';
import { decodeBody } from '../page/decode.js';
import type { Page } from '../page/page.js';
import type { RequestRecipe } from '../recipe/recipe.js';
import { parseJson } from '../recipe/slots.js';
import type { Reply } from '../web/traffic.js';

type Format = NonNullable<RequestRecipe['format']>;

/** Turns a reply's text into data. Undefined if the text is in another format. */
type Codec = (text: string) => Json | undefined;

/** Formats are told by content, since many APIs name a wrong type. */
const CODECS: Record<Format, Codec> = {
  json(text) {
    // Some APIs guard against being loaded as a script, and ASP.NET's services wrap their JSON in a string.
    const value = parseJson(text.replace(/^\)\]\}',?|^(?:while ?\(1\)|for ?\(;;\));/, ''));
    const wrapped = value && typeof value === 'object' && 'd' in value ? value.d : undefined;
    return (typeof wrapped === 'string' ? parseJson(wrapped) : undefined) ?? value;
  },
  jsonp: (text) => parseJson(/^[^({]{1,300}\(\s*([[{].*[\]}])\s*\)[\s;]*$/s.exec(text)?.[1] ?? ''),
  xml(text) {
    if (!/^\s*<(?:\?xml|[\w:]+ xmlns)/.test(text) || /<html[\s>]/i.test(text)) return undefined;
    const { XMLParser } = createRequire(import.meta.url)('fast-xml-parser') as typeof Xml;
    // Values stay text, so that codes keep their leading zeros.
    const options = { ignoreAttributes: false, attributeNamePrefix: '', removeNSPrefix: true, parseTagValue: false };
    try {
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else in the package decodes `&#233;`.
      return new XMLParser({ ...options, ignoreDeclaration: true, htmlEntities: true }).parse(text) as Json;
    } catch {
      return undefined;
    }
  },
};

export const FORMATS = Object.keys(CODECS) as Format[];

/** The data in a reply, if it is in this format. */
export function decode(format: Format, { body, headers, url }: Reply): Extract<View, { kind: 'json' }> | undefined {
  const value = CODECS[format](decodeBody(body, headers['content-type']).text);
  return typeof value === 'object' && value !== null ? { kind: 'json', value, url } : undefined;
}

/** A page, or a piece of one, that came over HTTP. It is parsed when it is first needed whole. */
export class Fetched {
  readonly url: string;
  readonly html: string;
  readonly charset: string;
  /** Whether a browser would read the same text. Where a page names no encoding, a browser guesses one. */
  readonly isCertain: boolean;
  private parsed?: Page;

  /** `charset` is the one in which the browser read the site's pages. */
  constructor({ url, body, headers }: Reply, charset?: string) {
    const decoded = decodeBody(body, headers['content-type'], charset);
    [this.url, this.html, this.charset] = [url, decoded.text, decoded.charset];
    this.isCertain = decoded.declared || isAscii(body);
  }

  get page(): Page {
    return (this.parsed ??= this.parse(this.html));
  }

  parse(html: string): Page {
    return { ...fragmentPage(html, this.url), charset: this.charset };
  }
}

export const pageOf = (reply: Reply): Page => new Fetched(reply).page;
