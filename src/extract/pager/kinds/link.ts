import type { Element } from 'domhandler';
import { sum, tally } from '../../../collections.js';
import { identifiersOf, isAddress, isNativeButton, sortsColumn, wordingOf } from '../../../forms/elements.js';
import { mayPress } from '../../../forms/links.js';
import { inPageFrame } from '../../../forms/loose.js';
import { surveyOf } from '../../../forms/survey.js';
import { parentElement } from '../../../page/dom.js';
import type { Page } from '../../../page/page.js';
import { select, selectorOf } from '../../../page/selector.js';
import { elementsOf } from '../../html/markup.js';
import { distanceFrom } from '../../items.js';
import { leavesList, targetOf } from '../address.js';
import { type Feature, opensInPlace } from '../features.js';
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
const FEATURES: readonly Feature<Facts>[] = [
  ['its icon points on', 3, ({ names }) => /right|next|forward|more|down/.test(names)],
  ['its icon points back', -6, ({ names }) => /left|prev|back|first|\bup\b/.test(names)],
  ['its icon points to the end', -2, ({ names }) => /last|\bend\b|double|angles|fast|skip/.test(names)],
  ['it is an icon or a sign', 1.5, ({ text }) => !/[\p{L}\p{N}]/u.test(text)],
  ['it is a button of its own under the list', 2, (it) => it.follows && it.row === 1 && isNativeButton(it.element)],
  ['it stands in a short row of controls', 1, ({ row }) => row > 1 && row < 12],
  ['it follows the list', 1, ({ follows }) => follows],
  ['it is far from the list', -3, ({ distance }) => distance > 6],
  ['it opens something', -6, opensInPlace],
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

function rowOf(element: Element): Element | undefined {
  const parent = parentElement(element);
  return parent?.name === 'li' || parent?.name === 'td' ? parentElement(parent) : parent;
}

const iconNames = (element: Element): string =>
  elementsOf([element])
    .map((each) => `${identifiersOf(each)} ${each.attribs['data-icon'] ?? ''} ${each.attribs['data-testid'] ?? ''}`)
    .join(' ')
    .toLowerCase();

/** A link, a button or an icon that is pressed. */
export const link: PagerKind = {
  candidates(page, items) {
    const likely = findNext(page, 1);
    const tokens = tokensOf(page).filter(({ pressable }) => pressable);
    const place = distanceFrom(page, items);
    const rows = tally(tokens.map(({ element }) => rowOf(element)));
    const others = tokens.flatMap((token) => {
      const { element } = token;
      const where = element === likely || !isEligible(token, page) ? undefined : place(element);
      if (!where) return [];
      const facts = { ...token, ...where, names: iconNames(element), row: rows.get(rowOf(element)) ?? 0 };
      const shown = FEATURES.filter(([, , shows]) => shows(facts));
      const score = sum(shown, ([, weight]) => weight);
      if (score < LEAST_SCORE) return [];
      return {
        value: { kind: 'link', selector: selectorOf(element, page) },
        score,
        why: shown.map(([why]) => why),
      } as const;
    });
    if (!likely) return others;
    const caption = wordingOf(likely) || (isAddress(likely.attribs.href) ? likely.attribs.href : likely.name);
    return [{ value: { kind: 'link' }, score: BY_LOOKS, why: [`"${caption}" looks like the next page`] }, ...others];
  },

  next(pager, page, number) {
    const { selector } = pager;
    const element =
      selector === undefined ? findNext(page, number) : select(page, selector).find((each) => !isSwitchedOff(each));
    if (element?.name === 'select') return list.next(pager, page, number);
    return element && { kind: 'press', page, element };
  },
};
