import type { Submission } from '../../forms/model.js';
import { parseJson } from '../../recipe/slots.js';
import type { Reply } from '../traffic.js';
import type { Pause } from './network.js';
import type { RequestKind } from './request-log.js';

/** Whatever is not named here (images, fonts, media, beacons) is never fetched. */
const KINDS: Partial<Record<string, RequestKind>> = {
  Document: 'document',
  XHR: 'api',
  Fetch: 'api',
  EventSource: 'api',
  Script: 'asset',
  Stylesheet: 'asset',
};

/** A header with which a browser or a framework says that nobody has asked for this page yet. */
const PREFETCH = /^([\w-]*prefetch[\w-]*: |([\w-]*purpose|x-moz): .*pre(fetch|render))/;
const NAMES_CALLBACK = /[?&][^=&]*(callback|jsonp)[^=&]*=[a-z_$]/i;
/** Replies of these types may never end, so the page gets them as they come and they are logged without a body. */
const STREAM = /^(text\/event-stream|multipart\/x-mixed-replace|application\/(x-ndjson|stream\+json))/i;

/** Undefined for a request that is not sent. */
export function kindOf({ resourceType, networkId }: Pause, { url, headers = {} }: Submission): RequestKind | undefined {
  if (Object.entries(headers).some(([name, value]) => PREFETCH.test(`${name}: ${value}`))) return undefined;
  if (resourceType === 'Script' && NAMES_CALLBACK.test(url)) return 'api';
  // A worker's script has no type of its own. It has the worker's id, where a page numbers its requests as `12.3`.
  if (resourceType === 'Other' && networkId?.includes('.') === false) return 'asset';
  return KINDS[resourceType];
}

export const hasAnEnd = (headers: Reply['headers']): boolean => !STREAM.test(headers['content-type'] ?? '');

export const mayCarryData = ({ resourceType, request }: Pause): boolean =>
  resourceType === 'Script' && request.url.includes('?');

/** Whether a script only hands JSON to a function or a variable, and is not a static file that does so. */
export function carriesData({ url, body }: Reply): boolean {
  const [, name = ''] = /([\w$]+)\s*[(=]\s*[[{]\s*["[{\]}]/.exec(body.toString('latin1', 0, 200)) ?? [];
  const { pathname, searchParams } = new URL(url);
  const isAskedFor = [...searchParams.values()].some((value) => value.split('.').includes(name));
  if (!name || (/\.m?js$/.test(pathname) && !isAskedFor)) return false;
  const data = body.toString('latin1').replace(/^[^[{]*/, '');
  return parseJson(data.replace(/[\s);]{0,20}$/, '')) !== undefined;
}
