import { canonicalUrl } from '../page/canonical.js';
import type { LinkRule } from './layout.js';
import { printOf } from './values.js';
import type { Row } from './view.js';

export function webAddress(href: string, base: string): URL | undefined {
  const url = URL.parse(href, base);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** The address of `row`'s own page, with every parameter. */
export function linkOf({ fields, links }: Row, { from, template }: LinkRule, base: string): URL | undefined {
  const value = template ? printOf(fields[from]) : links.get(from);
  if (!value) return undefined;
  return webAddress(template ? template.replace('{}', () => encodeURIComponent(value)) : value, base);
}

/** `url` without the parameters that `isDropped` names. A fragment stays only as a single-page application's route. */
export const addressWithout = (url: URL, isDropped: (parameter: string) => boolean): string =>
  canonicalUrl(url, isDropped) + (/^#[/!]./.test(url.hash) ? url.hash : '');
