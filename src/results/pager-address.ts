import type { Element } from 'domhandler';
import { isAddress } from '../forms/elements.js';
import { type Page, resolveUrl } from '../page/page.js';

const PAGE_NUMBER = /[?&;/_-](?:page[a-z_]{0,7}|pg|p(?==)|seite|pagina)[=/_-]?(\d{1,5})(?![\w-])/i;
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
  if (shape(here) === shape(target)) return target.localeCompare(here, 'en', { numeric: true }) > 0;
  return PAGE_NUMBER.test(target) || OFFSET.test(target);
}

/** Whether `target` is another document altogether, not a further page of the one at `here`. */
export const leavesList = (here: string, target: string): boolean =>
  target.replace(/\?.*/, '') !== here.replace(/\?.*/, '') && !movesOn(here, target);

/** Whether two addresses differ in nothing but their page number. */
export function sameList(one: string, other: string): boolean {
  const list = (url: string): string => url.replace(PAGE_NUMBER, '').replace(/[/?&]/g, '');
  return list(one) === list(other);
}
