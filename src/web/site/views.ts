import { parseJson } from '../../forms/api-slots.js';
import type { Query, Submission } from '../../forms/model.js';
import { decodeBody } from '../../page/decode.js';
import { type Page, parsePage } from '../../page/page.js';
import type { View } from '../../extract/reader.js';
import type { Reply } from '../traffic.js';

export type JsonView = Extract<View, { kind: 'json' }>;

/** A page that came over HTTP. It is parsed when it is first needed whole. */
export class Loaded {
  readonly url: string;
  readonly status: number;
  readonly html: string;
  readonly charset: string;
  private parsed?: Page;

  constructor({ url, status, body, headers }: Reply) {
    const { text, charset } = decodeBody(body, headers['content-type']);
    [this.url, this.status, this.html, this.charset] = [url, status, text, charset];
  }

  get page(): Page {
    return (this.parsed ??= parsePage(this.html, this.url, this.charset));
  }
}

export const pageOf = (reply: Reply): Page => new Loaded(reply).page;

/** By content, since many APIs send JSON under another type. */
export function jsonViewOf({ body, headers, url }: Reply): JsonView | undefined {
  const value = parseJson(decodeBody(body, headers['content-type']).text);
  return typeof value === 'object' && value !== null ? { kind: 'json', value, url } : undefined;
}

/** What the calls to one search API have in common: their address, less the query's values and page numbers. */
export function endpointOf({ method, url }: Submission, query: Query): string {
  const { host, pathname } = new URL(url);
  const values = new Set(Object.values(query).map(encodeURIComponent));
  const fixed = pathname.split('/').filter((segment) => segment && !values.has(segment) && !/^\d+$/.test(segment));
  return `${method} ${[host, ...fixed].join('/')}`;
}
