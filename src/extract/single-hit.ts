import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields } from './answer.js';
import { readDetail } from './detail.js';
import { isRecordAddress, linkOf, webAddress } from './identity/address.js';
import type { HtmlList, Layout } from './layout.js';
import { messageIn } from './status/message.js';
import { printOf } from './values.js';

export interface SingleHit {
  readonly fields: Fields;
  readonly url: URL | undefined;
}

/** Where `page` stands in for a list of one: the record, under the names that a list would give its fields. */
export function singleHit(page: Page, { list, link, identity, key }: Layout, hasRows: boolean): SingleHit | undefined {
  if (list.kind !== 'html') return undefined;
  const recordAddress = (...hrefs: (string | undefined)[]): URL | undefined =>
    hrefs
      .flatMap((href) => (href && webAddress(href, page.base)) || [])
      .find((url) => link && isRecordAddress(url, link));
  if (hasRows && !recordAddress(page.url)) return undefined;
  const fields = asListed(readDetail(page, list.version), list);
  const isListed = (name: string): boolean =>
    name !== list.title && name !== 'description' && Object.values(list.fields).includes(name);
  const facts = Object.keys(fields).filter(isListed).length;
  const text = `${printOf(fields, list.title ?? 'title')}. ${printOf(fields, 'description').slice(0, 200)}`;
  // Help may have an address of the records' form too, but has none of their facts.
  if (facts === 0 && messageIn([{ text, words: text.toLowerCase(), offset: 0, alert: false }]).says) return undefined;
  const stated = findElement(
    page.root,
    ({ attribs }) => attribs.rel === 'canonical' || attribs.property === 'og:url',
  )?.attribs;
  const built =
    link?.fromField && facts > 1 ? linkOf({ fields, links: new Map() }, link.fromField, page.base) : undefined;
  const url = recordAddress(page.url, stated?.href ?? stated?.content) ?? built;
  const keys = key ?? (identity.link ? [] : identity.fields);
  const isIdentified = (url !== undefined || keys.length > 0) && keys.every((name) => Object.hasOwn(fields, name));
  return isIdentified && Object.keys(fields).length > (url ? 0 : 1) ? { fields, url } : undefined;
}

function asListed(detail: Fields, { fields, title }: HtmlList): Fields {
  const names = new Map(Object.values(fields).map((name) => [name.toLowerCase(), name]));
  const entries = Object.entries(detail).map(
    ([name, value]) =>
      [names.get(name.toLowerCase()) ?? (name === 'title' ? title : undefined) ?? name, value] as const,
  );
  return Object.fromEntries(entries);
}
