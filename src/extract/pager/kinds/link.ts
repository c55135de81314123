import type { Element } from 'domhandler';
import { identifiersOf, isAddress, isNativeButton, sortsColumn, wordingOf } from '../../../forms/elements.js';
import { mayPress } from '../../../forms/links.js';
import { inPageFrame } from '../../../forms/loose.js';
import { surveyOf } from '../../../forms/survey.js';
import { findElements, parentElement } from '../../../page/dom.js';
import type { Page } from '../../../page/page.js';
import { select, selectorOf } from '../../../page/selector.js';
import { distanceFrom } from '../../items.js';
import { leavesList, targetOf } from '../address.js';
import { findNext, isSafe, isSwitchedOff } from '../find.js';
import { type Token, tokensOf } from '../tokens.js';
import type { PagerKind } from './kind.js';
import { list } from './list.js';

interface Facts extends Token {
  /** Its own names, and its icon's. */
  readonly names: string;
  /** In levels of the tree, from the list. */
  readonly distance: number;
  readonly follows: boolean;
  /** How many things to press stand in its row. */
  readonly row: number;
}

/** For a control whose words, if it has any, are not known to mean "next". */
const FEATURES: readonly (readonly [why: string, weight: number, shows: (facts: Facts) => boolean])[] = [
  ['its icon points on', 3, ({ names }) => /right|next|forward|more|down/.test(names)],
  ['its icon points back', -6, ({ names }) => /left|prev|back|first|\bup\b/.test(names)],
  ['its icon points to the end', -2, ({ names }) => /last|\bend\b|double|angles|fast|skip/.test(names)],
  ['it is an icon or a sign', 1.5, ({ text }) => !/[\p{L}\p{N}]/u.test(text)],
  [
    'it is a button of its own under the list',
    2,
    ({ element, follows, row }) => follows && row === 1 && isNativeButton(element),
  ],
  ['it stands in a short row of controls', 1, ({ row }) => row > 1 && row < 12],
  ['it follows the list', 1, ({ follows }) => follows],
  ['it is far from the list', -3, ({ distance }) => distance > 6],
  ['it opens something', -6, ({ element: { attribs } }) => 'aria-expanded' in attribs || 'aria-haspopup' in attribs],
];
const LEAST_SCORE = 1.5;
const BY_LOOKS = 10;

function isEligible(token: Token, page: Page): boolean {
  const { element, pressable, step } = token;
  const target = targetOf(element, page);
  const isOtherStep = step === 'back' || step === 'last' || step === 'number';
  if (!pressable || isOtherStep || isSwitchedOff(element) || sortsColumn(element) || inPageFrame(element)) return false;
  // A button's words may be in any language. Outside a form it needs a script, which is let send only the search.
  const isLoneButton = isNativeButton(element) && !surveyOf(page).owners.has(element) && isSafe(token, page);
  return !(target && leavesList(page.url, target)) && (isLoneButton || mayPress(element, page));
}

/** A link, a button or an icon that is pressed. */
export const link: PagerKind = {
  candidates(page, items) {
    const likely = findNext(page, 1);
    const tokens = tokensOf(page).filter(({ pressable }) => pressable);
    const place = distanceFrom(page, items);
    const rowOf = (element: Element): Element | undefined =>
      parentElement(element)?.name === 'li' || parentElement(element)?.name === 'td'
        ? parentElement(parentElement(element) ?? element)
        : parentElement(element);
    const others = tokens.flatMap((token) => {
      const { element } = token;
      const where = element === likely || !isEligible(token, page) ? undefined : place(element);
      if (!where) return [];
      const names = [element, ...findElements(element)]
        .map((each) => `${identifiersOf(each)} ${each.attribs['data-icon'] ?? ''} ${each.attribs['data-testid'] ?? ''}`)
        .join(' ')
        .toLowerCase();
      const row = tokens.filter((other) => rowOf(other.element) === rowOf(element)).length;
      const shown = FEATURES.filter(([, , shows]) => shows({ ...token, ...where, names, row }));
      const score = shown.reduce((sum, [, weight]) => sum + weight, 0);
      const value = { kind: 'link', selector: score >= LEAST_SCORE ? selectorOf(element, page) : '' } as const;
      return value.selector ? [{ value, score, why: shown.map(([why]) => why) }] : [];
    });
    const caption =
      likely && (wordingOf(likely) || (isAddress(likely.attribs.href) ? likely.attribs.href : likely.name));
    return likely
      ? [{ value: { kind: 'link' }, score: BY_LOOKS, why: [`"${caption ?? ''}" looks like the next page`] }, ...others]
      : others;
  },

  next(pager, page, number) {
    const { selector } = pager;
    const element =
      selector === undefined ? findNext(page, number) : select(page, selector).find((each) => !isSwitchedOff(each));
    if (element?.name === 'select') return list.next(pager, page, number);
    return element && { kind: 'press', page, element };
  },
};
