import type { Element } from 'domhandler';
import { best } from '../collections.js';
import { isStepCaption } from '../extract/pager/captions.js';
import {
  captionOf,
  identifiersOf,
  isDisabled,
  isHidden,
  isPressable,
  isSubmitter,
  sortsColumn,
  typeOf,
  wordingOf,
} from './elements.js';
import { postBackOf } from './postback.js';
import { isMarkedAsChange, isUnsafeLink, namesOf } from './safety.js';
import { pattern, type Wording, words } from '../text/lexicon.js';

/**
 * What pressing a button would do. `search` and `filter` only read, `proceed` sends without saying what, and `aside`
 * resets, sorts, turns a page or opens something.
 */
type Purpose = 'search' | 'filter' | 'proceed' | 'unknown' | 'harmful' | 'aside';

export interface Button {
  readonly element: Element;
  readonly purpose: Purpose;
  /** Whether the markup says that it sends the form. */
  readonly submits: boolean;
}

const PREFERENCE: Record<Purpose, number> = { search: 8, filter: 6, proceed: 4, unknown: 2, harmful: 3, aside: 0 };
const MERIT = { submits: 10, hidden: -0.5, redirects: -4.5, named: -0.25 } as const;
const LONGEST_CAPTION = 40;
const EDITING_ICON = /\b(?:plus|add|edit|pencil|heart|star|bell|like|thumbs?|send|paper plane)\b|^[+＋♥❤♡★☆✓✔✎👍🗑]/u;
const DATE_PICKER = /\bcal\b|calendar|date ?pick/;

export const WRITING_NAME = /save|delete|remove|alert|subscribe|bookmark|favou?rite/;
const JOINED = pattern` ${words.and} `;

/** The whole caption must say so: "Pin this search" and "Search and book" only mention one. */
const saysOnly = (text: string, ...wordings: Wording[]): boolean =>
  wordings.some((wording) => wording.is(text)) && !JOINED.test(text);

/** The first that fits decides: "Clear search" resets, "Save search" writes, "Search the register" searches. */
const MEANINGS: readonly (readonly [Purpose, (text: string) => boolean])[] = [
  ['harmful', (text) => words.account.test(text) || words.ending.test(text)],
  ['aside', (text) => words.reset.test(text)],
  ['harmful', (text) => words.change.test(text)],
  ['search', (text) => saysOnly(text, words.searchCaption)],
  ['harmful', (text) => words.mailing.test(text) || words.purchase.test(text) || words.enrol.test(text)],
  ['search', (text) => saysOnly(text, words.search)],
  ['filter', (text) => saysOnly(text, words.showCaption)],
  // Such a button stands in many a toolbar, and so is not taken for that of a field far from it.
  ['unknown', (text) => words.edit.test(text)],
  ['proceed', (text) => saysOnly(text, words.proceed, words.go, words.continue) || isArrow(text)],
];

export const purposeIn = (text: string): Purpose | undefined => MEANINGS.find(([, fits]) => fits(text))?.[0];

export function purposeOf(element: Element): Purpose {
  const { 'aria-haspopup': popup = 'false', 'aria-expanded': expanded, role, formaction = '' } = element.attribs;
  const caption = captionOf(element);
  const [shown, ...hints] = [caption, element.attribs['aria-label'], element.attribs.title].map((text) =>
    text ? purposeIn(text) : undefined,
  );
  const stated = [shown, ...hints].find((purpose) => purpose && purpose !== 'proceed');
  if (stated === 'harmful' || isUnsafeLink(formaction, '') || isMarkedAsChange(element)) return 'harmful';
  const opens = popup !== 'false' || expanded !== undefined || role === 'tab' || sortsColumn(element);
  const showsRecord = words.details.is(caption) && !words.filter.is(caption);
  if ((opens || showsRecord) && !isSubmitter(element)) return 'aside';
  if (typeOf(element) === 'reset' || caption.length > LONGEST_CAPTION) return 'aside';
  if (isStepCaption(caption)) return isArrow(caption) && words.search.test(identifiersOf(element)) ? 'search' : 'aside';
  if (stated) return stated;
  if (!shown && mentionsSearch(caption)) return 'unknown';
  return purposeByName(element, shown !== undefined || !/\p{L}/u.test(caption)) ?? shown ?? 'unknown';
}

const isArrow = (caption: string): boolean => /^[>»›→]+$/.test(caption);

export const mentionsSearch = (text: string): boolean => words.search.test(text) || words.filter.test(text);

/** Names describe looks as often as effects. Most of them count only where the caption says nothing. */
function purposeByName(button: Element, silent: boolean): Purpose | undefined {
  const names = `${namesOf(button)} ${silent ? wordingOf(button) : ''}`;
  if (words.reset.test(names)) return 'aside';
  if (WRITING_NAME.test(names)) return 'harmful';
  if (words.search.test(names) || /magnif|loupe|lup[ae]|🔍|🔎/.test(names)) return 'search';
  if (words.account.test(names) || (silent && purposeIn(names) === 'harmful')) return 'harmful';
  if (silent && words.filter.test(names) && !words.proceed.test(names)) return 'filter';
  return DATE_PICKER.test(names) ? 'aside' : undefined;
}

/** Whether its caption, or else its icon, speaks of adding or editing something. */
export function edits(element: Element): boolean {
  const wording = wordingOf(element);
  if (!/\p{L}/u.test(wording)) return EDITING_ICON.test(`${wording} ${namesOf(element)}`);
  return words.edit.test(wording) && purposeIn(captionOf(element) || wording) === 'unknown';
}

/** The buttons among a form's members that could be pressed. */
export const buttonsOf = (members: readonly Element[]): Button[] =>
  members
    .filter((element) => isPressable(element) && element.attribs.role !== 'combobox' && !isDisabled(element))
    .map((element) => ({
      element,
      purpose: purposeOf(element),
      submits: isSubmitter(element) || postBackOf(element) !== undefined,
    }));

/**
 * The one that best tells what its form is for; among equals the first, which is the one that Enter presses.
 * One that submits beats any that does not, so that a "Show password" link cannot speak for a sign-in form.
 */
export function bestButton(buttons: readonly Button[]): Button | undefined {
  return best(
    buttons,
    ({ element, purpose, submits }) =>
      PREFERENCE[purpose] +
      MERIT.submits * Number(submits) +
      MERIT.hidden * Number(isHidden(element)) +
      MERIT.redirects * Number(redirects(element)) +
      MERIT.named * Number(purpose === 'unknown' && element.attribs.name !== undefined),
  );
}

/** Whether a button sends its form elsewhere, or in another way, than the form says. */
export const redirects = ({ attribs }: Element): boolean =>
  attribs.formaction !== undefined || attribs.formmethod?.toLowerCase() === 'post';
