import type { Element } from 'domhandler';
import { identifiersOf, isHidden, isTickable, proseOf, siblingOf } from '../../forms/elements.js';
import { childElements, closest, findElement, findElements, parentElement } from '../../page/dom.js';
import { ancestorsOf } from '../html/markup.js';
import { leavesList, movesOn, pageNamedIn } from './address.js';
import type { PagerStep } from './captions.js';
import { type Token, withWrappers } from './tokens.js';

/** Something to press that may lead to the next page. */
export interface PagerControl extends Token {
  /** It follows the current page in a row of numbers. */
  readonly numbered: boolean;
  /** Its address names the page after this one. */
  readonly addressed: boolean;
  /** So, in a query whose pages are being counted. Its caption may then be in any language. */
  readonly expected: boolean;
  /** Other steps of a pager stand beside it. */
  readonly accompanied: boolean;
  readonly here: string;
  readonly target?: string;
  /** Where the numbered steps lead. */
  readonly numberedTargets: ReadonlySet<string | undefined>;
  /** The page's `<link rel="next">` leads to the same address. */
  readonly declared: boolean;
}

interface Facts extends PagerControl {
  /** Its own names, its wrappers' and its icon's. */
  readonly names: string;
  /** The names of the elements around it, and its tooltip. */
  readonly context: string;
}

export const NEXT_NAME = /next(?! ?js)|load ?more/i;
const PAGER_NAME = /pag(?:er|ing|ina|e ?nav|e ?num|e ?link|e ?bar|es\b)/;
const OTHER_WIDGET =
  /carousel|slide|slick|swiper|\bowl\b|lightbox|calendar|date ?picker|next month|wizard|\brating|\bstars?\b|\bvot(?:e|ing)/;
const LEVELS_AROUND = 4;
/** In elements: a box, its label and its count, with their wrappers. */
const LARGEST_CHOICE = 8;

export const opensInPlace = ({ element: { attribs } }: Token): boolean =>
  'aria-expanded' in attribs || 'aria-haspopup' in attribs;

/** The least score of a link that is followed. */
export const THRESHOLD = 3;

export type Feature<Known> = readonly [name: string, weight: number, shows: (facts: Known) => boolean];

const FEATURES: readonly Feature<Facts>[] = [
  ['says next', 4, ({ step }) => step === 'next'],
  ['says load more', 3, ({ step }) => step === 'more'],
  ['says older', 2, ({ step }) => step === 'older'],
  ['single arrow', 2, ({ step }) => step === 'arrow'],
  ['double arrow', 1, ({ step }) => step === 'far'],
  ['follows the current number', 3.5, ({ numbered }) => numbered],
  ['leads where that number does', 2, (facts) => !facts.numbered && agreesWithNumbers(facts) === true],
  ['address names the next page', 3.5, ({ addressed, numbered }) => addressed && !numbered],
  ['address moves on', 1, ({ here, target }) => target !== undefined && movesOn(here, target)],
  ['rel=next', 3, ({ element }) => hasNextRelation(element)],
  ['leads where the head says', 2, ({ declared, numbered }) => declared && !numbered],
  ['named next', 2, ({ names }) => NEXT_NAME.test(names)],
  ['in a pager', 1, ({ context }) => PAGER_NAME.test(context)],
  ['among steps', 1, ({ numbered, accompanied }) => accompanied && !numbered],
  ['named last', -3, ({ names, step }) => isSign(step) && /\blast\b/.test(names) && !NEXT_NAME.test(names)],
  ['double arrow past the next number', -3, (facts) => facts.step === 'far' && agreesWithNumbers(facts) === false],
  ['says something else', -1.5, ({ step, text, expected }) => step === undefined && !expected && /\p{L}/u.test(text)],
  ['more of something else', -4, (facts) => facts.step === 'more' && expandsSomethingElse(facts)],
  ['in another widget', -5, ({ context, target }) => OTHER_WIDGET.test(context) && pageNamedIn(target) === undefined],
  ['in a record', -6, inRecord],
  ['opens in place', -4, opensInPlace],
  ['hidden', -1, ({ element }) => isHidden(element)],
];

export function scoreOf(control: PagerControl): number {
  const facts = { ...control, names: namesOf(control.element), context: contextOf(control.element) };
  return FEATURES.reduce((sum, [, weight, shows]) => sum + (shows(facts) ? weight : 0), 0);
}

export const hasNextRelation = ({ attribs }: Element): boolean => /\bnext\b/i.test(attribs.rel ?? '');

export const namesOf = (element: Element): string =>
  [...withWrappers(element), ...childElements(element)].map(identifiersOf).join(' ');

const isSign = (step?: PagerStep): boolean => step === 'arrow' || step === 'far' || step === undefined;

const agreesWithNumbers = ({ target, numberedTargets }: PagerControl): boolean | undefined =>
  target === undefined || numberedTargets.size === 0 ? undefined : numberedTargets.has(target);

const contextOf = (element: Element): string =>
  ancestorsOf(element, LEVELS_AROUND + 1)
    .map((level) => `${identifiersOf(level)} ${level.attribs['aria-label'] ?? ''} ${level.attribs.title ?? ''}`)
    .join(' ')
    .toLowerCase();

/** "Show more" also unfolds lists of filters and sidebars, and leads to other parts of a site. */
function expandsSomethingElse({ element, here, target }: PagerControl): boolean {
  const outermost = withWrappers(element).at(-1) ?? element;
  const before = siblingOf(outermost, 'prev');
  // What it unfolds stands just before it: a whole list, or the last of several items.
  const group = before && findElements(before).length > LARGEST_CHOICE ? before : parentElement(outermost);
  const isChoice = (other: Element): boolean => other.name === 'label' && proseOf(other, 1) !== '';
  const isLink = ({ attribs }: Element): boolean => /^[^#j]/.test(attribs.href ?? '');
  if (group && findElement(group, isTickable) && findElement(group, isChoice) && !findElement(group, isLink))
    return true;
  return (
    (target !== undefined && leavesList(here, target)) || closest(element, ({ name }) => name === 'aside') !== undefined
  );
}

const RECORD_TEXT = 60;
const FEWEST_COLUMNS = 4;

/** A record's own link is a heading, or stands amid text where the next record has a link too. */
function inRecord({ element, accompanied, here, target }: PagerControl): boolean {
  if (accompanied || pageNamedIn(target) !== undefined) return false;
  const levels = ancestorsOf(element, LEVELS_AROUND);
  if (levels.some(({ name }) => /^(h[1-6]|dt)$/.test(name))) return true;
  const caption = proseOf(element, RECORD_TEXT).length;
  const record = levels.find((level) => proseOf(level, RECORD_TEXT).length > caption + 10);
  if (!record) return false;
  const leaves = target !== undefined && leavesList(here, target);
  if (leaves && ['td', 'li', 'article'].includes(record.name) && proseOf(record, RECORD_TEXT).length > RECORD_TEXT)
    return true;
  const isWideRow = (level: Element): boolean => level.name === 'tr' && childElements(level).length >= FEWEST_COLUMNS;
  return levels.slice(levels.indexOf(record)).some((level) => (leaves && isWideRow(level)) || hasTwin(level, element));
}

/** Whether a neighbour of `record` is built like it, and holds a link like `link`. */
function hasTwin(record: Element, link: Element): boolean {
  const alike = (one?: Element, other?: Element): boolean =>
    one?.name === other?.name && (one?.name === 'tr' || one?.attribs.class === other?.attribs.class);
  return [siblingOf(record, 'prev'), siblingOf(record, 'next')].some(
    (other) =>
      other &&
      alike(other, record) &&
      childElements(other).length === childElements(record).length &&
      findElement(other, (inner) => alike(inner, link) && alike(parentElement(inner), parentElement(link))),
  );
}
