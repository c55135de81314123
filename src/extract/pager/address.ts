import type { Element } from 'domhandler';
import { isAddress } from '../../forms/elements.js';
import { type Page, resolveUrl } from '../../page/page.js';

const PAGE_NUMBER =
  /[?&;/_-](?:page(?!_id|_?(?:size|len|count|limit))[a-z_]{0,7}|pg|p(?==)|seite|pagina)[=/_-]?(\d{1,5})(?![\w-])/i;
const OFFSET = /[?&;/](?:start|offset|from|skip|cursor|after)[=/]\w/i;

export const withoutFragment = (url: string): string => url.replace(/#.*/, '');

export const targetOf = ({ attribs: { href } }: Element, page: Page): string | undefined =>
  isAddress(href) ? resolveUrl(withoutFragment(href), page.base) : undefined;

/** The page number that an address spells out, as in `?page=3` or `/page/3`. */
export function pageNamedIn(address = ''): number | undefined {
  const digits = PAGE_NUMBER.exec(address)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Whether `target` is `here` with a higher number, or names a place in a list. */
export function movesOn(here: string, target: string): boolean {
  const shape = (url: string): string => url.replace(/\d+/g, '0');
  if (shape(here) !== shape(target)) return PAGE_NUMBER.test(target) || OFFSET.test(target);
  const sortable = (url: string): string => url.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return sortable(target) > sortable(here);
}

/** Whether `target` is an earlier page of the list at `here`. */
export const leadsBack = (here: string, target: string): boolean =>
  (pageNamedIn(target) ?? Number.POSITIVE_INFINITY) < (pageNamedIn(here) ?? 0) && sameList(here, target);

/** Whether `target` is another document altogether, not a further page of the one at `here`. */
export const leavesList = (here: string, target: string): boolean =>
  target.replace(/\?.*/, '') !== here.replace(/\?.*/, '') && !movesOn(here, target);

/** Whether `target` lies under the same first path segment as `here`. All lies under a home page. */
export function sameSection(here: string, target: string): boolean {
  const sectionOf = (url: string): string => /^[^/]*\/\/[^/]*\/([^/?.]*)/.exec(url)?.[1] ?? '';
  return sectionOf(target).startsWith(sectionOf(here));
}

/** Whether two addresses differ in nothing but their page number. */
export function sameList(one: string, other: string): boolean {
  const list = (url: string): string => url.replace(PAGE_NUMBER, '').replace(/[/?&]/g, '');
  return list(one) === list(other);
}
