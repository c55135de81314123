import type { Element } from 'domhandler';
import { closest, findElement } from '../../page/dom.js';
import { pattern, words } from '../../text/lexicon.js';
import { ancestorsOf, elementsBefore, elementsOf, isHeading, textIn } from './markup.js';

/** A carousel wraps its items many times. */
const HEADING_REACH = 6;
const SECTIONING = /^(?:main|article|section|li)$/;
const ROLES = /^(?:navigation|banner|contentinfo|complementary|menu|menubar|dialog|tablist)$/;
const WORDS = new Set(
  `nav navbar navigation subnav menu megamenu submenu dropdown footer sidebar breadcrumb breadcrumbs facet facets refinement
  refinements related recommended recommendations recently cookie cookies modal popup advert adverts advertisement sponsored
  promo promos banner carousel slider social share newsletter pagination pager`.split(/\s+/),
);

/** The words of an element's classes and id. */
export const nameWords = ({ attribs }: Element): string[] =>
  `${attribs.class ?? ''} ${attribs.id ?? ''}`
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

/** Whether the tag or role of `element` sets it apart from the page's content. */
export function isLandmark(element: Element): boolean {
  const { name, attribs } = element;
  if (name === 'nav' || name === 'aside' || ROLES.test(attribs.role ?? '')) return true;
  return (name === 'header' || name === 'footer') && !closest(element, (outer) => SECTIONING.test(outer.name));
}

export const isNamedAround = (element: Element): boolean => nameWords(element).some((word) => WORDS.has(word));

const OFFER = pattern`${words.suggestion}|${words.offer}`;

/** Whether the heading over the list that begins with `first` offers it, as "Customers also viewed" does. */
export function isOffered(first: Element): boolean {
  for (const other of elementsBefore(first, HEADING_REACH)) {
    const text = textIn(other);
    if (text) return text.length < 60 && elementsOf([other]).some(isHeading) && OFFER.test(text);
  }
  return false;
}

/** Whether `element` is a menu, a side bar or the like. A wrapper called "with-sidebar" has the main heading in it. */
export const isAround = (element: Element): boolean =>
  isLandmark(element) || (isNamedAround(element) && !findElement(element, ({ name }) => name === 'h1'));

/** Whether the list that begins with `first` is beside the answer, or only on offer. */
export const isSetApart = (first: Element): boolean => ancestorsOf(first).some(isAround) || isOffered(first);
