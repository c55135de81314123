import type { Element } from 'domhandler';
import { findElement } from '../page/dom.js';
import { isStepCaption } from '../results/pager-words.js';
import {
  captionOf,
  identifiersOf,
  isDisabled,
  isHidden,
  isPressable,
  isSubmitter,
  typeOf,
  wordingOf,
} from './elements.js';
import { postBackOf } from './postback.js';
import { ACCOUNT, CHANGE, FILTER, MAILING, PROCEED, PURCHASE, RESET, SEARCH } from './vocabulary.js';

/** What pressing a button would do, as far as its wording tells. `aside` resets, turns a page or opens something. */
export type Purpose = 'search' | 'filter' | 'proceed' | 'unknown' | 'harmful' | 'aside';

export interface Button {
  readonly element: Element;
  readonly purpose: Purpose;
  /** Whether the markup says that it sends the form. */
  readonly submits: boolean;
}

const HARMFUL = new RegExp([ACCOUNT, MAILING, PURCHASE, CHANGE].map(({ source }) => source).join('|'));
const PREFERENCE: Record<Purpose, number> = { search: 8, filter: 6, proceed: 4, unknown: 2, harmful: 0, aside: 0 };

function purposeIn(words: string): Purpose | undefined {
  if (HARMFUL.test(words)) return 'harmful';
  if (RESET.test(words)) return 'aside';
  if (SEARCH.test(words)) return 'search';
  return FILTER.test(words) ? 'filter' : undefined;
}

export function purposeOf(element: Element): Purpose {
  const wording = wordingOf(element);
  const stated = purposeIn(wording);
  if (stated === 'harmful') return stated;
  const { 'aria-haspopup': popup = 'false', 'aria-expanded': expanded } = element.attribs;
  if (typeOf(element) === 'reset' || popup !== 'false' || expanded !== undefined) return 'aside';
  if (isStepCaption(captionOf(element)) && !SEARCH.test(identifiersOf(element))) return 'aside';
  if (stated) return stated;
  const icon = findElement(element, ({ attribs }) => Boolean(attribs.class ?? attribs.src));
  const named = purposeIn(`${identifiersOf(element)} ${icon ? identifiersOf(icon) : ''}`);
  return named ?? (PROCEED.test(wording) ? 'proceed' : 'unknown');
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

/** The likeliest to run a search; among equals the first, which is also the one that Enter presses. */
export function bestButton(buttons: readonly Button[]): Button | undefined {
  const merit = ({ element, purpose, submits }: Button): number =>
    PREFERENCE[purpose] + (submits ? 5 : 0) - (isHidden(element) ? 1 : 0);
  return buttons.reduce<Button | undefined>(
    (best, button) => (!best || merit(button) > merit(best) ? button : best),
    undefined,
  );
}
