import { canonicalUrl, webAddress } from '../../page/canonical.js';
import type { LinkRule } from '../layout.js';
import { printOf } from '../values.js';
import type { Row } from '../view.js';

/** The address of `row`'s own page, with every parameter. */
export function linkOf({ fields, links }: Row, rule: LinkRule, base: string): URL | undefined {
  const { from, template } = rule;
  const value = template ? printOf(fields, from) : links.get(from);
  if (value) return webAddress(template?.replace('{}', () => asAddressPart(value)) ?? value, base);
  return recordAddressIn([...links.values()], base, rule);
}

export const asAddressPart = (value: string): string =>
  encodeURIComponent(value.replace(/\p{Cs}/gu, '')).replaceAll('%2F', '/');

export const segmentsOf = (url: URL): string[] => url.pathname.replace(/;jsessionid=[^/]*/i, '').split('/');

/** Whether `url` has the form that the records' addresses have. */
export function isRecordAddress(url: URL, { path, parameters = [] }: LinkRule): boolean {
  const wanted = path?.split('/');
  const segments = segmentsOf(url);
  if (wanted?.length !== segments.length || !parameters.every((name) => url.searchParams.has(name))) return false;
  // A path of nothing but wildcards fits any page.
  const isMarked = parameters.length > 0 || wanted.some((segment) => /[^*~]/.test(segment));
  return isMarked && wanted.every((part, i) => (part === '*' || part === '~' ? segments[i] : part === segments[i]));
}

/** The first of `hrefs` that has that form. */
export const recordAddressIn = (hrefs: readonly (string | undefined)[], base: string, rule: LinkRule) =>
  hrefs.flatMap((href) => (href && webAddress(href, base)) || []).find((url) => isRecordAddress(url, rule));

/** `url` without the parameters that `isDropped` names. A fragment stays only as a single-page application's route. */
export const addressWithout = (url: URL, isDropped: (parameter: string) => boolean): string =>
  canonicalUrl(url, isDropped) + (/^#[/!]./.test(url.hash) ? url.hash : '');

/** The part of a record's address that identifies it. The site's own host is left out, since a site may move. */
export function addressKey(url: URL, rule: LinkRule, volatile: readonly string[], home: string): string {
  const { parameters, path } = rule;
  const address = addressWithout(url, (name) => (parameters ? !parameters.includes(name) : volatile.includes(name)));
  const local = address.slice(url.origin.length);
  const host = url.host === home ? '' : url.host;
  if (!path?.includes('~')) return host + local;
  const wanted = path.split('/');
  const masked = (segment: string, i: number): string => (wanted[i] === '~' ? '~' : segment);
  return host + local.replace(/^[^?#]*/, (found) => found.split('/').map(masked).join('/'));
}
