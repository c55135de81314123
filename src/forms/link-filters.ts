import type { Element } from 'domhandler';
import { findElements, parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { isStepCaption } from '../extract/pager/captions.js';
import { captionOf, isAddress, isLink, proseOf, sortsColumn, splitIdentifiers } from './elements.js';
import { formCharset, parametersOf, withEncodedQuery } from './encoding.js';
import { headingBefore } from './labels.js';
import { append } from './lists.js';
import type { Input, Option } from './model.js';
import { isUnsafeLink } from './safety.js';

interface FilterLink extends Option {
  readonly element: Element;
}

/** Parameters that arrange an answer or open one record of it, and so narrow nothing (model-labelled). */
const ARRANGING =
  /sort|order|per ?page|page ?size|locale|^id$|(?<![a-z])(?:page|offset|start|limit|dir|view|layout|display|format|lang|currency|print)(?![a-z])/;

const LEVELS_IN_GROUP = 4;

/** The share of a group's text that is its links' own. Links among records or prose have far less. */
const LEAST_LINK_SHARE = 0.6;

/** Filters that are offered as links: groups of links that differ from the page's own address in one parameter. */
export function linkFilters(page: Page, taken: readonly Input[]): Input[] {
  const here = URL.parse(page.url);
  if (!here) return [];
  const charset = formCharset(undefined, page.charset);
  const byParameter = new Map<string, FilterLink[]>();
  for (const element of findElements(page.root, isLink)) {
    const { href } = element.attribs;
    const target = isAddress(href) ? URL.parse(withEncodedQuery(href, charset), page.base) : null;
    const [name, value] = (target && soleChange(here, target, charset)) ?? [];
    const label = captionOf(element);
    if (!name || !value || !label || isUnsafeLink(href ?? '', label) || sortsColumn(element)) continue;
    append(byParameter, name, { element, value, label });
  }
  return [...byParameter].flatMap(([name, links]) => {
    if (taken.some((input) => input.name === name) || ARRANGING.test(splitIdentifiers(name))) return [];
    const group = largestGroup(links);
    return group && !turnsPages(group.links) ? [toInput(name, group.container, group.links)] : [];
  });
}

/** The one parameter that `target` sets anew. A filter link may also drop or reset the page number. */
function soleChange(here: URL, target: URL, charset: string): [string, string] | undefined {
  if (target.origin !== here.origin || target.pathname !== here.pathname) return undefined;
  const [before, after] = [parametersOf(here, charset), parametersOf(target, charset)];
  const matters = (name: string): boolean => !ARRANGING.test(splitIdentifiers(name));
  const changed = [...after].filter(([name, value]) => value !== (before.get(name) ?? '') && matters(name));
  const dropped = [...before].some(([name, value]) => value !== '' && !after.has(name) && matters(name));
  return changed.length === 1 && !dropped ? changed[0] : undefined;
}

/** The element that holds most of `links` and little else. */
function largestGroup(links: readonly FilterLink[]): { container: Element; links: FilterLink[] } | undefined {
  const held = new Map<Element, FilterLink[]>();
  for (const link of links) {
    let level = parentElement(link.element);
    for (let climbed = 0; level && climbed < LEVELS_IN_GROUP; climbed++, level = parentElement(level)) {
      append(held, level, link);
    }
  }
  return [...held]
    .map(([container, own]) => ({ container, links: own }))
    .filter((group) => distinct(group.links, 'value') > 1 && distinct(group.links, 'label') > 1)
    .sort((one, other) => other.links.length - one.links.length)
    .find((group) => isMostlyLinks(group.container, group.links));
}

const distinct = (links: readonly Option[], part: keyof Option): number =>
  new Set(links.map((link) => link[part])).size;

function isMostlyLinks(container: Element, links: readonly FilterLink[]): boolean {
  // Counts such as "(120)" often stand beside the links, and "All" or a short heading before them.
  const letters = (text: string): number => text.replace(/[^\p{L}]/gu, '').length;
  const HEADING = 20;
  const own = links.reduce((sum, { label }) => sum + letters(label), 0);
  return own + HEADING >= LEAST_LINK_SHARE * letters(proseOf(container, Number.POSITIVE_INFINITY));
}

/** Page numbers, as opposed to years or sizes: they count up from the start, or step back and forth. */
function turnsPages(links: readonly FilterLink[]): boolean {
  return links.every(({ label }) => isStepCaption(label)) && links.some(({ label }) => !(Number(label) > 3));
}

function toInput(name: string, container: Element, links: readonly FilterLink[]): Input {
  const options = new Map(links.map(({ value, label }) => [value, { value, label }]));
  return {
    name,
    label: headingBefore(container) || name,
    kind: 'list',
    initial: '',
    options: [{ value: '', label: '' }, ...options.values()],
    required: false,
  };
}
