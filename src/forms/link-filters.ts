import type { Element } from 'domhandler';
import { best, sum, tally } from '../collections.js';
import { isStepCaption } from '../extract/pager/captions.js';
import { findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { BoundInput } from '../recipe/recipe.js';
import { words } from '../text/lexicon.js';
import { type Choice, choiceOf, groupsOf, isChosen } from './choices.js';
import { isAddress, isLink, proseOf, sortsColumn, splitIdentifiers } from './elements.js';
import { destinationOf, formCharset, parametersOf } from './encoding.js';
import { findForms } from './find.js';
import { headingBefore } from './labels.js';
import { mayPress } from './links.js';
import { inPageFrame } from './loose.js';
import { NOTHING, type Option } from './model.js';
import { isUnsafeLink } from './safety.js';

interface FilterLink extends Choice {
  readonly target: URL;
}

/** Parameters that turn a page, change its looks or open one record of it, and so narrow nothing. */
const ARRANGING =
  /^(?:id|p|pg|o)$|locale|\b(?:paged?|offset|start|dir|direction|view|layout|display|format|lang|currency|print|theme)\b(?! ?size)(?<!per page)/;

/** The share of a group's text that is its links' own. Links among records or prose have far less. */
const LEAST_LINK_SHARE = 0.6;
/** Letters that may stand in a group besides its links: "All", or a short heading. */
const HEADING_LETTERS = 20;

/** The links of a page that could narrow its list. */
function filterLinks(page: Page): FilterLink[] {
  const { origin } = new URL(page.url);
  return findElements(page.root, isLink).flatMap((element) => {
    const { href } = element.attribs;
    const target = isAddress(href) ? destinationOf(href, page) : null;
    if (target?.origin !== origin || sortsColumn(element)) return [];
    const choice = choiceOf(element);
    return choice.label && !isUnsafeLink(target.href, choice.label) ? [{ ...choice, target }] : [];
  });
}

function groupLinks<Link extends Choice>(links: readonly Link[]): { container: Element; choices: Link[] }[] {
  return groupsOf(links.map(({ element }) => element)).map(([container, elements]) => ({
    container,
    choices: links.filter(({ element }) => elements.includes(element)),
  }));
}

/** The filters that a page of results offers by a parameter or by the path. `isOutside` tells what is in no record. */
export function addressFilters(page: Page, isOutside: (element: Element) => boolean): BoundInput[] {
  const here = new URL(page.url);
  const links = filterLinks(page).filter(({ element }) => isOutside(element) && mayPress(element, page));
  const onSamePath = links.filter(({ target }) => target.pathname === here.pathname);
  return [...parameterFilters(page, onSamePath), ...formFilters(page), ...pathFilters(here, deeperLinks(here, links))];
}

/** A filter link sets one parameter to another value than most links to this list give it. */
function parameterFilters(page: Page, found: readonly FilterLink[]): BoundInput[] {
  const narrowing = ([name]: [string, string]): boolean => !ARRANGING.test(splitIdentifiers(name));
  const parametersIn = (url: URL) => new Map([...parametersOf(url, formCharset(page.charset))].filter(narrowing));
  const own = parametersIn(new URL(page.url));
  const parsed = found.map((link) => ({ ...link, parameters: parametersIn(link.target) }));
  const usualValue = (name: string): string => {
    const values = tally(parsed.map(({ parameters }) => parameters.get(name) ?? ''));
    const [value = '', times = 0] = best(values, ([, count]) => count) ?? [];
    return own.get(name) || (times > 2 && times * 2 > parsed.length ? value : '');
  };
  const names = new Set(parsed.flatMap(({ parameters }) => [...parameters.keys()]));
  const usual = new Map([...names].map((name) => [name, usualValue(name)]));

  const nameSetBy = (parameters: Map<string, string>): string | undefined => {
    const [name, ...others] = [...parameters.keys()].filter((each) => parameters.get(each) !== usual.get(each));
    if (name === undefined || others.length > 0) return undefined;
    // A link that changes what the address asks for, and keeps none of the search, leads to another part of the site.
    const rest = [...own].filter(([other, value]) => other !== name && value !== '');
    return own.get(name) && rest.length > 0 && rest.every(([other]) => !parameters.has(other)) ? undefined : name;
  };
  const links = parsed.map((link) => ({ ...link, sets: nameSetBy(link.parameters) }));

  return [...new Set(links.flatMap(({ sets }) => sets ?? []))].flatMap((name) => {
    // The link for the value in force sets nothing, and belongs to the group all the same.
    const kin = links.filter(({ sets = name }) => sets === name);
    const groups = groupLinks(kin.map((link) => ({ ...link, value: link.parameters.get(name) ?? '' }))).filter(
      ({ container, choices }) => isFilterGroup(container, choices) && choices.some(({ sets }) => sets === name),
    );
    const [largest] = groups.sort((a, b) => b.choices.length - a.choices.length);
    const choices = groups.flatMap((group) => group.choices);
    if (!largest || new Set(choices.map(({ value }) => value)).size < 2) return [];
    const held = usual.get(name) || (choices.find(({ element }) => isChosen(element))?.value ?? '');
    return [listOf(name, largest.container, choices, held, 'parameter')];
  });
}

/** A form beside the results that sends its lists to the same address. */
function formFilters(page: Page): BoundInput[] {
  const { searchParams } = new URL(page.url);
  return findForms(page).flatMap(({ element: form, search, controls, submit }) => {
    const action = URL.parse(form.attribs.action ?? '', page.base);
    const narrows =
      search &&
      form.name === 'form' &&
      (submit?.attribs.formmethod ?? form.attribs.method)?.toLowerCase() !== 'post' &&
      action?.pathname === new URL(page.url).pathname;
    const named = narrows ? controls.filter(({ input, elements }) => input.name === elements[0]?.attribs.name) : [];
    // A list that lacks the value in force has only its name in common with that parameter.
    const fits = ({ name, kind, options }: BoundInput): boolean =>
      kind !== 'list' || !searchParams.get(name) || options.some(({ value }) => value === searchParams.get(name));
    return named.flatMap(({ input }) => (fits(input) ? { ...input, binding: { kind: 'parameter' as const } } : []));
  });
}

const segmentsOf = ({ pathname }: URL): string[] =>
  pathname.split('/').filter((part) => part && !/^index\.\w+$/.test(part));

/** Those of `links` whose path has all of this page's, and more. */
function deeperLinks(here: URL, links: readonly FilterLink[]): FilterLink[] {
  const own = segmentsOf(here);
  const isDeeper = (path: string[]): boolean => path.length > own.length && own.every((part) => path.includes(part));
  return links.filter(({ target, element }) => isDeeper(segmentsOf(target)) && !inPageFrame(element));
}

/** Any menu leads deeper into a site. Counts, or a heading that speaks of filters, show that this one narrows the list. */
function pathFilters(here: URL, links: readonly FilterLink[]): BoundInput[] {
  return groupLinks(links.map((link) => ({ ...link, value: link.label }))).flatMap(({ container, choices }, i) => {
    const counted = choices.filter(({ count }) => count !== undefined).length > 1;
    const named = segmentsOf(here).length > 0 || words.filter.test(headingBefore(container).toLowerCase());
    if (!(counted || named) || !isFilterGroup(container, choices)) return [];
    return [listOf(headingBefore(container) || `filter ${i + 1}`, container, choices, '', 'link')];
  });
}

function isFilterGroup(container: Element, choices: readonly Choice[]): boolean {
  const letters = (text: string): number => text.replace(/[^\p{L}]/gu, '').length;
  const own = HEADING_LETTERS + sum(choices, ({ label }) => letters(label));
  // Page numbers, as opposed to years or sizes, count up from the start or step back and forth.
  const turnsPages =
    choices.every(({ label }) => isStepCaption(label)) && choices.some(({ label }) => !(Number(label) > 3));
  const isDistinct = new Set(choices.map(({ label }) => label)).size > 1;
  return isDistinct && !turnsPages && own >= LEAST_LINK_SHARE * letters(proseOf(container, Infinity));
}

function listOf(
  name: string,
  container: Element,
  choices: readonly (Choice & Option)[],
  initial: string,
  kind: 'parameter' | 'link',
): BoundInput {
  const byValue = new Map(choices.toReversed().map(({ value, label }) => [value, { value, label }]));
  const options = [...byValue.values()].reverse();
  // Two or three tabs with no "all" among them may well start on one of them.
  const blank = initial === '' && !byValue.has('') && (kind === 'link' || options.length > 3);
  return {
    name,
    label: headingBefore(container) || name,
    kind: 'list',
    initial,
    options: blank ? [NOTHING, ...options] : options,
    required: false,
    ...(choices.some(({ count }) => count !== undefined) && { counted: true }),
    binding: { kind },
  };
}

/** Where each option of each of `inputs` leads from this page. Of two links with one label, the longer group's counts. */
export function linkTargets(page: Page, inputs: readonly BoundInput[]): [input: string, value: string, url: string][] {
  const links = deeperLinks(new URL(page.url), filterLinks(page));
  const groups = groupsOf(links.map(({ element }) => element)).map(([, elements]) => elements);
  return inputs.flatMap(({ name, options }) => {
    const offered = links.filter(({ label }) => options.some(({ value }) => value === label));
    const group = best(groups, (elements) => offered.filter(({ element }) => elements.includes(element)).length) ?? [];
    const ranked = offered.toSorted((a, b) => Number(group.includes(a.element)) - Number(group.includes(b.element)));
    return ranked.map(({ label, target }): [string, string, string] => [name, label, target.href]);
  });
}
