import type { Element } from 'domhandler';
import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Fields } from './answer.js';
import { readDetail } from './detail.js';
import { linkOf, recordAddressIn } from './identity/address.js';
import type { HtmlList, Layout } from './layout.js';
import { messageIn } from './status/message.js';
import { printOf } from './values.js';

const statesAddress = ({ attribs }: Element): boolean => attribs.rel === 'canonical' || attribs.property === 'og:url';

/** Where `page` stands in for a list of one: the record, under the names that a list would give its fields. */
export function singleHit(page: Page, { list, link, identity, key }: Layout, hasRows: boolean) {
  if (list.kind !== 'html') return undefined;
  const recordAddress = (...hrefs: (string | undefined)[]) => link && recordAddressIn(hrefs, page.base, link);
  if (hasRows && !recordAddress(page.url)) return undefined;
  const fields = asListed(readDetail(page, list.version), list);
  const isListed = (name: string): boolean =>
    name !== list.title && name !== 'description' && Object.values(list.fields).includes(name);
  const facts = Object.keys(fields).filter(isListed).length;
  const text = `${printOf(fields, list.title ?? 'title')}. ${printOf(fields, 'description').slice(0, 200)}`;
  // Help may have an address of the records' form too, but has none of their facts.
  if (facts === 0 && messageIn([{ text, words: text.toLowerCase(), offset: 0, alert: false }]).says) return undefined;
  const stated = findElement(page.root, statesAddress)?.attribs;
  const built =
    link?.fromField && facts > 1 ? linkOf({ fields, links: new Map() }, link.fromField, page.base) : undefined;
  const url = recordAddress(page.url, stated?.href ?? stated?.content) ?? built;
  const keys = key ?? (identity.link ? [] : identity.fields);
  const isIdentified = (url !== undefined || keys.length > 0) && keys.every((name) => Object.hasOwn(fields, name));
  return isIdentified && Object.keys(fields).length > (url ? 0 : 1) ? { fields, url } : undefined;
}

function asListed(detail: Fields, { fields, title }: HtmlList): Fields {
  const names = new Map(Object.values(fields).map((name) => [name.toLowerCase(), name]));
  const listed = (name: string): string => names.get(name.toLowerCase()) ?? (name === 'title' ? (title ?? name) : name);
  return Object.fromEntries(Object.entries(detail).map(([name, value]) => [listed(name), value]));
}
