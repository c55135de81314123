import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields } from './answer.js';
import { readDetail } from './detail.js';
import { isRecordAddress, webAddress } from './identity/address.js';
import type { HtmlList, Layout, LinkRule } from './layout.js';

export interface SingleHit {
  readonly fields: Fields;
  readonly url: URL | undefined;
}

/** Where `page` stands in for a list of one: the record, under the names that a list would give its fields. */
export function singleHit(page: Page, { list, link, identity, key }: Layout, hasRows: boolean): SingleHit | undefined {
  if (list.kind !== 'html') return undefined;
  const url = link && ownAddress(page, link, hasRows);
  const keys = key ?? (identity.link ? [] : identity.fields);
  if (!url && (hasRows || keys.length === 0)) return undefined;
  const fields = asListed(readDetail(page), list);
  const isIdentified = keys.every((name) => Object.hasOwn(fields, name));
  return isIdentified && Object.keys(fields).length > (url ? 0 : 1) ? { fields, url } : undefined;
}

function ownAddress({ root, url, base }: Page, link: LinkRule, hasRows: boolean): URL | undefined {
  if (link.path === undefined) return undefined;
  const canonical = hasRows
    ? undefined
    : findElement(root, ({ name, attribs }) => name === 'link' && attribs.rel === 'canonical');
  const addresses = [url, canonical?.attribs.href].flatMap((href) => (href && webAddress(href, base)) || []);
  return addresses.find((address) => isRecordAddress(address, link));
}

function asListed(detail: Fields, { fields, title }: HtmlList): Fields {
  const names = new Map(Object.values(fields).map((name) => [name.toLowerCase(), name]));
  const entries = Object.entries(detail).map(
    ([name, value]) =>
      [names.get(name.toLowerCase()) ?? (name === 'title' ? title : undefined) ?? name, value] as const,
  );
  return Object.fromEntries(entries);
}
