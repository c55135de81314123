import { parseJson } from '../../forms/api-slots.js';
import type { Query, Submission } from '../../forms/model.js';
import { decodeBody } from '../../page/decode.js';
import { type Page, parsePage } from '../../page/page.js';
import type { View } from '../../results/reader.js';
import type { Reply } from '../traffic.js';

export type JsonView = Extract<View, { kind: 'json' }>;

export function pageOf({ body, headers, url }: Reply): Page {
  const { text, charset } = decodeBody(body, headers['content-type']);
  return parsePage(text, url, charset);
}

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
