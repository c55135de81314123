// What a form's markup and words suggest about its purpose.
import type { Element } from 'domhandler';
import { closest, findElement, textOf } from '../page/dom.js';
import { words } from '../text/lexicon.js';
import { mentionsSearch, WRITING_NAME } from './buttons.js';
import { identifiersOf, isAddress } from './elements.js';
import { type Facts, has, isKeywordBox } from './facts.js';
import { optionsOf, optionValue } from './options.js';

/**
 * The evidence that a sign gives that a form only reads. `declared`: the site's programmers call it a search, which
 * holds in any language. `shape`: searches have it and most other forms do not. `said`: its prompts speak of a search.
 */
export type SignKind = 'declared' | 'shape' | 'said';

type Sign = readonly [name: string, weight: number, shows: (facts: Facts) => boolean, kind?: SignKind];

/** Each has a weight in the log odds that the form is a search. */
export const SIGNS: readonly Sign[] = [
  ['search button', 3.5, ({ button }) => button?.purpose === 'search'],
  ['filter button', 2.5, ({ button, caption }) => button?.purpose === 'filter' || words.filter.is(caption)],
  ['search role', 2.5, hasSearchRole, 'declared'],
  ['search in its names', 1.5, ({ names }) => mentionsSearch(names) && !WRITING_NAME.test(names), 'declared'],
  ['sent to a search', 1, isSentToSearch, 'declared'],
  ['the page is its answer', 2, isAnswered, 'declared'],
  ['search in its address', 1, ({ action }) => mentionsSearch(action)],
  ['search around it', 1, ({ surroundings }) => words.search.test(surroundings)],
  ['search in a field', 2.5, promptsSearch, 'said'],
  ['keyword box', 2, ({ boxes }) => boxes.some(isKeywordBox), 'shape'],
  ['an open list', 0.5, ({ lists }) => lists.some(isOpen), 'shape'],
  ['several lists', 2, ({ lists }) => lists.filter((list) => !isPreference(list)).length > 1],
  ['only open lists', 0.5, hasOnlyOpenLists, 'shape'],
  ['a range', 2, hasRange, 'shape'],
  ['sent by GET', 1.5, ({ byGet }) => byGet],
  ['facet names', 1, ({ fieldNames }) => fieldNames.some((name) => words.facet.test(name))],
  ['only preferences or jumps', -3, ({ fields }) => fields.every(isPreference)],
  ['text area', -4, ({ fields }) => has(fields, 'textarea')],
  ['e-mail box', -4, ({ boxes, prompts }) => has(boxes, 'email') || words.email.test(prompts)],
  ['personal details', -2, ({ boxes, prompts }) => has(boxes, 'tel') || words.personal.test(prompts)],
  ['account', -3, ({ names, action, prompts }) => words.account.test(`${names} ${action} ${prompts}`)],
];

function hasSearchRole({ container, boxes, byGet, button }: Facts): boolean {
  if (closest(container, ({ name, attribs }) => name === 'search' || attribs.role === 'search')) return true;
  // A posted search box may only pick the person or thing that the button then acts on.
  return has(boxes, 'search') && (byGet || button?.purpose !== 'unknown');
}

function promptsSearch({ prompts, lists }: Facts): boolean {
  return mentionsSearch([prompts, ...lists.map(identifiersOf)].join(' '));
}

/** Only the last word of its path counts: /search/notify is no search. */
function isSentToSearch({ action }: Facts): boolean {
  const last = /(\S*?)(?: (?:php|aspx?|jsp|cfm|cgi|do|html?))? *(?:[?#;]|$)/.exec(action)?.[1] ?? '';
  return (words.search.is(last) || words.results.is(last)) && !WRITING_NAME.test(action);
}

/** A link back to this page, such as its pager's, has the form's parameters. */
function isAnswered({ byGet, form, fields, page }: Facts): boolean {
  const isHere = (url: URL | null): url is URL => url?.pathname === URL.parse(page.url)?.pathname;
  const repeatsForm = ({ attribs: { href } }: Element): boolean => {
    const url = isAddress(href) && href.includes('?') ? URL.parse(href, page.base) : null;
    return isHere(url) && fields.every(({ attribs }) => url.searchParams.has(attribs.name ?? ''));
  };
  return (
    byGet && isHere(URL.parse(form?.attribs.action || page.url, page.base)) && !!findElement(page.root, repeatsForm)
  );
}

export const offersAny = (list: Element): boolean => words.any.test(textOf(optionsOf(list)[0] ?? list));

/** A list that may be left at "any". An order or a booking needs a choice. */
function isOpen(list: Element): boolean {
  const [first] = optionsOf(list);
  const isBlank = first !== undefined && optionValue(first) === '' && !words.choose.test(textOf(first));
  return list.attribs.required === undefined && (isBlank || offersAny(list));
}

/** It changes how the site is shown, or leads to another page. */
function isPreference(field: Element): boolean {
  if (field.name !== 'select')
    return /^(?:page_?(?:no|num|number)?|urls?(?:\[\])?|link)$/i.test(field.attribs.name ?? '');
  const jumps = optionsOf(field).some((option) => /^(https?:)?\//.test(optionValue(option)));
  return (
    jumps || /location|window\.open/.test(field.attribs.onchange ?? '') || words.preference.test(identifiersOf(field))
  );
}

export const hasClosedList = ({ lists }: Facts): boolean => lists.some((list) => !isOpen(list) && !isPreference(list));

export function hasOnlyOpenLists(facts: Facts): boolean {
  return facts.lists.filter(isOpen).length > 1 && !hasClosedList(facts);
}

const DATE_PATTERN = /^[\p{L}\d]{1,4}([./-])[\p{L}\d]{1,3}\1[\p{L}\d]{1,4}$/u;

/** Two boxes that take dates, or that are named as bounds. */
function hasRange({ boxes, fieldNames }: Facts): boolean {
  const dates = boxes.filter(({ attribs }) => attribs.type === 'date' || DATE_PATTERN.test(attribs.placeholder ?? ''));
  return dates.length > 1 || /(?:min|from)\b.*(?:max|\bto)\b/.test(fieldNames.join(' '));
}
