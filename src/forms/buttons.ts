import type { Element } from 'domhandler';
import { findElement } from '../page/dom.js';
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
import { isUnsafeLink } from './safety.js';
import { pattern, type Wording, words } from '../text/lexicon.js';

/** What pressing a button would do, as far as its wording tells. `aside` resets, sorts, turns a page or opens something. */
export type Purpose = 'search' | 'filter' | 'proceed' | 'unknown' | 'harmful' | 'aside';

export interface Button {
  readonly element: Element;
  readonly purpose: Purpose;
  /** Whether the markup says that it sends the form. */
  readonly submits: boolean;
}

const PREFERENCE: Record<Purpose, number> = { search: 8, filter: 6, proceed: 4, unknown: 2, harmful: 3, aside: 0 };
const SUBMITS = 10;
const HIDDEN = 0.5;
const LONGEST_CAPTION = 40;
const DATE_PICKER = /\bcal\b|calendar|date ?pick/;

/** The first that matches decides: "Clear search" resets, "Save search" writes, "Search the register" searches. */
const MEANINGS: readonly (readonly [Wording, Purpose])[] = [
  [words.account, 'harmful'],
  [words.ending, 'harmful'],
  [words.reset, 'aside'],
  [words.change, 'harmful'],
  [pattern`^(?:search|find) (?!and |& |\+ )`, 'search'],
  [words.mailing, 'harmful'],
  [words.search, 'search'],
  [words.purchase, 'harmful'],
  [words.enrol, 'harmful'],
  [words.filter, 'filter'],
];

const purposeIn = (text: string): Purpose | undefined => MEANINGS.find(([wording]) => wording.test(text))?.[1];

export function purposeOf(element: Element): Purpose {
  const wording = wordingOf(element);
  const stated = purposeIn(wording);
  if (stated === 'harmful' || isUnsafeLink(element.attribs.formaction ?? '', '')) return 'harmful';
  const caption = captionOf(element);
  const { 'aria-haspopup': popup = 'false', 'aria-expanded': expanded, role } = element.attribs;
  const opens = !isSubmitter(element) && (popup !== 'false' || expanded !== undefined || role === 'tab');
  if (
    opens ||
    (!isSubmitter(element) && sortsColumn(element)) ||
    typeOf(element) === 'reset' ||
    caption.length > LONGEST_CAPTION
  )
    return 'aside';
  if (isStepCaption(caption)) return isArrow(caption) && words.search.test(identifiersOf(element)) ? 'search' : 'aside';
  return stated ?? purposeByName(element) ?? (words.proceed.test(wording) ? 'proceed' : 'unknown');
}

const isArrow = (caption: string): boolean => /^[>»›→]+$/.test(caption);

/** Names are written for programmers and describe looks as often as effects, so "search" among them decides. */
function purposeByName(button: Element): Purpose | undefined {
  const icon = findElement(button, ({ attribs }) => Boolean(attribs.class ?? attribs.src));
  const names = `${identifiersOf(button)} ${icon ? identifiersOf(icon) : ''}`;
  const purpose = purposeIn(names);
  if (purpose === undefined && DATE_PICKER.test(names)) return 'aside';
  const writes = /save|delete|remove|alert|subscribe/.test(names);
  return purpose === 'harmful' && words.search.test(names) && !writes ? 'search' : purpose;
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
  const merit = ({ element, purpose, submits }: Button): number =>
    PREFERENCE[purpose] + (submits ? SUBMITS : 0) - (isHidden(element) ? HIDDEN : 0);
  return buttons.reduce<Button | undefined>(
    (best, button) => (!best || merit(button) > merit(best) ? button : best),
    undefined,
  );
}
