import type { Element } from 'domhandler';
import { best, groupBy, tally } from '../collections.js';
import { isStepCaption } from '../extract/pager/captions.js';
import { findElements } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { BoundInput } from '../recipe/recipe.js';
import { words } from '../text/lexicon.js';
import { type Choice, choiceOf, groupsOf, isChosen } from './choices.js';
import { isAddress, isLink, proseOf, sortsColumn, splitIdentifiers } from './elements.js';
import { formCharset, parametersOf, withEncodedQuery } from './encoding.js';
import { findForms } from './find.js';
import { headingBefore } from './labels.js';
import { mayPress } from './links.js';
import { inPageFrame } from './loose.js';
import type { Option } from './model.js';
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
  const charset = formCharset(undefined, page.charset);
  const { origin } = new URL(page.url);
  return findElements(page.root, isLink).flatMap((element) => {
    const { href } = element.attribs;
    const target = isAddress(href) ? URL.parse(withEncodedQuery(href, charset), page.base) : null;
    if (target?.origin !== origin || sortsColumn(element)) return [];
    const choice = choiceOf(element);
    return choice.label && !isUnsafeLink(target.href, choice.label) ? [{ ...choice, target }] : [];
  });
}

/** The filters that a page of results offers by changing its address: a parameter, or the path. `isOutside` tells what stands in no record. */
export function addressFilters(page: Page, isOutside: (element: Element) => boolean): BoundInput[] {
  const here = new URL(page.url);
  const links = filterLinks(page).filter(({ element }) => isOutside(element) && mayPress(element, page));
  return [
    ...parameterFilters(
      page,
      links.filter(({ target }) => target.pathname === here.pathname),
    ),
    ...formFilters(page),
    ...pathFilters(
      here,
      links.filter(({ target, element }) => narrowsPath(here, target) && !inPageFrame(element)),
    ),
  ];
}

/** A filter link sets one parameter to another value than most links to this list give it. */
function parameterFilters(page: Page, links: readonly FilterLink[]): BoundInput[] {
  const parametersIn = (url: URL): Map<string, string> =>
    new Map(
      [...parametersOf(url, formCharset(undefined, page.charset))].filter(
        ([name]) => !ARRANGING.test(splitIdentifiers(name)),
      ),
    );
  const own = parametersIn(new URL(page.url));
  const sets = links.map(({ target }) => parametersIn(target));
  const usual = new Map(
    [...new Set(sets.flatMap((set) => [...set.keys()]))].map((name) => {
      const [value = '', times = 0] = best(tally(sets.map((set) => set.get(name) ?? '')), ([, count]) => count) ?? [];
      return [name, own.get(name) || (times > 2 && times * 2 > sets.length ? value : '')];
    }),
  );
  const setters = links.flatMap((link, i) => {
    const [name, ...others] = [...usual.keys()].filter(
      (each) => sets[i]?.has(each) && sets[i].get(each) !== usual.get(each),
    );
    if (name === undefined || others.length > 0) return [];
    // A link that changes what the address asks for, and keeps none of the search, leads to another part of the site.
    const rest = [...own].filter(([other, value]) => other !== name && value !== '');
    const leaves = own.get(name) && rest.length > 0 && rest.every(([other]) => !sets[i]?.has(other));
    return leaves ? [] : [{ name, element: link.element }];
  });
  return [...groupBy(setters, ({ name }) => name)].flatMap(([name, members]) => {
    const initial = usual.get(name) ?? '';
    const setting = new Set(members.map(({ element }) => element));
    const valued = links.map((link, i) => ({ ...link, value: sets[i]?.get(name) ?? '' }));
    // The link for the value in force sets nothing, and belongs to the group all the same.
    const kin = valued.filter(
      ({ element }) => setting.has(element) || !setters.some((other) => other.element === element),
    );
    const groups = [...groupsOf(kin.map(({ element }) => element))]
      .map(([container, elements]) => ({ container, choices: kin.filter(({ element }) => elements.includes(element)) }))
      .filter(
        ({ container, choices }) =>
          isFilterGroup(container, choices) && choices.some(({ element }) => setting.has(element)),
      );
    const [group] = groups.sort((a, b) => b.choices.length - a.choices.length);
    const choices = groups.flatMap((each) => each.choices);
    if (!group || new Set(choices.map(({ value }) => value)).size < 2) return [];
    const held = initial || (choices.find(({ element }) => isChosen(element))?.value ?? '');
    return [listOf(name, group.container, choices, held, 'parameter')];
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

const narrowsPath = (here: URL, target: URL): boolean =>
  segmentsOf(target).length > segmentsOf(here).length &&
  segmentsOf(here).every((part) => segmentsOf(target).includes(part));

/** Any menu leads deeper into a site. Counts, or a heading that speaks of filters, show that this one narrows the list. */
function pathFilters(here: URL, links: readonly FilterLink[]): BoundInput[] {
  return [...groupsOf(links.map(({ element }) => element))].flatMap(([container, elements], i) => {
    const choices = links
      .filter(({ element }) => elements.includes(element))
      .map((link) => ({ ...link, value: link.label }));
    const counted = choices.filter(({ count }) => count !== undefined).length > 1;
    const named = segmentsOf(here).length > 0 || words.filter.test(headingBefore(container).toLowerCase());
    if (!(counted || named) || !isFilterGroup(container, choices)) return [];
    return [listOf(headingBefore(container) || `filter ${i + 1}`, container, choices, '', 'link')];
  });
}

function isFilterGroup(container: Element, choices: readonly Choice[]): boolean {
  const letters = (text: string): number => text.replace(/[^\p{L}]/gu, '').length;
  const own = choices.reduce((sum, { label }) => sum + letters(label), HEADING_LETTERS);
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
  const options = [
    ...new Map(choices.toReversed().map(({ value, label }) => [value, { value, label }])).values(),
  ].reverse();
  const isOffered = options.some(({ value }) => value === initial);
  // Two or three tabs with no "all" among them may well start on one of them.
  const blank = !isOffered && initial === '' && (kind === 'link' || options.length > 3);
  return {
    name,
    label: headingBefore(container) || name,
    kind: 'list',
    initial,
    options: blank ? [{ value: '', label: '' }, ...options] : options,
    required: false,
    ...(choices.some(({ count }) => count !== undefined) && { counted: true }),
    binding: { kind },
  };
}

/** Where each option of each of `inputs` leads from this page. Of two links with one label, the longer group's counts. */
export function linkTargets(page: Page, inputs: readonly BoundInput[]): [input: string, value: string, url: string][] {
  const here = new URL(page.url);
  const links = filterLinks(page).filter(({ target, element }) => narrowsPath(here, target) && !inPageFrame(element));
  const groups = [...groupsOf(links.map(({ element }) => element)).values()];
  return inputs.flatMap(({ name, options }) => {
    const offered = links.filter(({ label }) => options.some(({ value }) => value === label));
    const group = best(groups, (elements) => offered.filter(({ element }) => elements.includes(element)).length) ?? [];
    const ranked = offered.toSorted((a, b) => Number(group.includes(a.element)) - Number(group.includes(b.element)));
    return ranked.map(({ label, target }): [string, string, string] => [name, label, target.href]);
  });
}
