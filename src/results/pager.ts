import type { Element } from 'domhandler';
import { identifiersOf, isAddress, isHidden, proseOf, siblingOf } from '../forms/elements.js';
import { childElements, closest, findElement, parentElement } from '../page/dom.js';
import { type Page, resolveUrl } from '../page/page.js';
import { numberedSteps, sharedParent } from './pager-numbers.js';
import { type Token, tokensOf, withWrappers } from './pager-tokens.js';
import { type Step, stepOf } from './pager-words.js';

/** Something to press that may lead to the next page. */
interface Candidate {
  readonly element: Element;
  readonly text: string;
  /** What its caption says, else its tooltip. */
  readonly step?: Step;
  /** It follows the current page in a row of numbers. */
  readonly numbered: boolean;
  /** What the things just before and after it say. */
  readonly neighbours: readonly Step[];
  /** Its own names, its wrappers' and its icon's. */
  readonly names: string;
  /** The names of the elements around it. */
  readonly context: string;
  readonly target?: string;
  readonly page: Page;
  /** Where the numbered steps lead. */
  readonly numberedTargets: ReadonlySet<string | undefined>;
}

const NEXT_NAME = /next(?!js| js| link)|next link|load ?more/i;
const PAGER_NAME = /pag(?:er|ing|ina|e ?nav|e ?num|e ?link|e ?bar|es\b)/;
const OTHER_WIDGET =
  /carousel|slide|slick|swiper|\bowl\b|gallery|lightbox|calendar|date ?picker|month|wizard|\btabs?\b/;
const DISABLED_CLASS = /disabled|inactive|unavailable/i;
const CONTEXT_LEVELS = 4;
const THRESHOLD = 3;

const FEATURES: readonly (readonly [name: string, weight: number, shows: (candidate: Candidate) => boolean])[] = [
  ['says next', 4, ({ step }) => step === 'next'],
  ['says load more', 3, ({ step }) => step === 'more'],
  ['says older', 2, ({ step }) => step === 'older'],
  ['single arrow', 2, ({ step }) => step === 'arrow'],
  ['double arrow', 1, ({ step }) => step === 'far'],
  ['follows the current number', 3.5, ({ numbered }) => numbered],
  [
    'leads where that number does',
    2,
    ({ numbered, target, numberedTargets }) => !numbered && target !== undefined && numberedTargets.has(target),
  ],
  ['rel=next', 3, ({ element }) => hasNextRelation(element)],
  ['named next', 2, ({ names }) => NEXT_NAME.test(names)],
  ['in a pager', 1, ({ context }) => PAGER_NAME.test(context)],
  ['among steps', 1, ({ numbered, neighbours }) => !numbered && neighbours.length > 0],
  ['address counts up', 1, ({ target, page }) => target !== undefined && countsUp(page.url, target)],
  ['says back or last', -8, ({ step }) => step === 'back' || step === 'last'],
  [
    'named last',
    -3,
    ({ names, step }) => step !== 'next' && step !== 'number' && /\blast\b/.test(names) && !NEXT_NAME.test(names),
  ],
  [
    'double arrow past the next number',
    -3,
    ({ step, target, numberedTargets }) =>
      step === 'far' && target !== undefined && numberedTargets.size > 0 && !numberedTargets.has(target),
  ],
  ['says something else', -2, ({ step, text }) => step === undefined && /\p{L}/u.test(text)],
  ['in another widget', -5, ({ context }) => OTHER_WIDGET.test(context)],
  ['in a record', -5, (candidate) => inRecord(candidate)],
  ['opens in place', -4, ({ element }) => 'aria-expanded' in element.attribs || 'aria-haspopup' in element.attribs],
  ['hidden', -1, ({ element }) => isHidden(element)],
];

/** The link or button that leads to the next page of results, or loads more of them. Undefined on the last page. */
export function findNext(page: Page, pageNumber?: number): Element | undefined {
  const tokens = tokensOf(page);
  const here = page.url.replace(/#.*/, '');
  const targetOf = ({ attribs: { href } }: Element): string | undefined =>
    isAddress(href) ? resolveUrl(href, page.base)?.replace(/#.*/, '') : undefined;
  const numbered = numberedSteps(tokens, (link) => targetOf(link) === here, pageNumber);
  const numberedTargets = new Set([...numbered].map(({ element }) => targetOf(element)));

  let best: { element: Element; score: number } | undefined;
  for (const [place, token] of tokens.entries()) {
    if (!token.pressable) continue;
    const { element, text } = token;
    const step = stepSaidBy(token);
    if (!numbered.has(token) && !mayLeadOn(token, step)) continue;
    const target = targetOf(element);
    if (isSwitchedOff(element) || target === here) continue;
    const candidate: Candidate = {
      element,
      text,
      step,
      target,
      page,
      numberedTargets,
      numbered: numbered.has(token),
      neighbours: neighboursOf(tokens, place),
      names: namesOf(element),
      context: contextOf(element),
    };
    const score = FEATURES.reduce((sum, [, weight, shows]) => sum + (shows(candidate) ? weight : 0), 0);
    if (score >= THRESHOLD && score > (best?.score ?? 0)) best = { element, score };
  }
  return best?.element;
}

function stepSaidBy({ element: { attribs }, text }: Token): Step | undefined {
  const written = stepOf(text);
  if (written !== undefined && written !== 'arrow' && written !== 'far') return written;
  const hinted = stepOf(attribs['aria-label'] ?? attribs.title ?? '');
  return hinted === undefined || hinted === 'number' ? written : hinted;
}

const hasNextRelation = ({ attribs }: Element): boolean => /\bnext\b/i.test(attribs.rel ?? '');

/** A cheap test that spares most links the scoring. */
function mayLeadOn({ element, text }: Token, step: Step | undefined): boolean {
  if (hasNextRelation(element)) return true;
  if (step !== undefined) return step !== 'number' && step !== 'back' && step !== 'last' && step !== 'gap';
  return text === '' ? NEXT_NAME.test(namesOf(element)) : NEXT_NAME.test(element.attribs.class ?? '');
}

const isSwitchedOff = (element: Element): boolean =>
  withWrappers(element).some(
    ({ attribs }) =>
      attribs.disabled !== undefined ||
      attribs['aria-disabled'] === 'true' ||
      // Utility classes such as `disabled:opacity-50` only say how it would look.
      (attribs.class ?? '').split(/\s+/).some((name) => DISABLED_CLASS.test(name) && !name.includes(':')),
  );

const namesOf = (element: Element): string =>
  [...withWrappers(element), ...childElements(element)].map(identifiersOf).join(' ');

function contextOf(element: Element): string {
  let names = '';
  let level: Element | undefined = element;
  for (let climbed = 0; level && level.name !== 'body' && climbed <= CONTEXT_LEVELS; climbed++) {
    names += ` ${identifiersOf(level)} ${level.attribs['aria-label']?.toLowerCase() ?? ''}`;
    level = parentElement(level);
  }
  return names;
}

function neighboursOf(tokens: readonly Token[], place: number): Step[] {
  const own = tokens[place];
  return [tokens[place - 2], tokens[place - 1], tokens[place + 1]].flatMap((token) => {
    const step = own && token && sharedParent(own.element, token.element) && stepSaidBy(token);
    return step && (token.pressable || step !== 'number') ? [step] : [];
  });
}

/** Whether `target` has a number that is higher than in `here`, or a small one that `here` lacks, and little else new. */
function countsUp(here: string, target: string): boolean {
  const shape = (url: string): string => url.replace(/\d+/g, '0');
  if (shape(here) === shape(target)) return target.localeCompare(here, 'en', { numeric: true }) > 0;
  return /(?:[?&/_-](?:p|pg|page|paged|start|offset|from|skip)[=/_-]?)\d+/i.test(target);
}

/** A record's own link: it is a heading, or the next record has a link in the same place. */
function inRecord({ element, step, neighbours }: Candidate): boolean {
  if (neighbours.length > 0) return false;
  if (closest(element, ({ name }) => /^(h[1-6]|dt)$/.test(name))) return true;
  let level: Element | undefined = element;
  for (let climbed = 0; level && climbed < CONTEXT_LEVELS; climbed++, level = parentElement(level)) {
    const own = level;
    if (proseOf(own, 60).length < proseOf(element, 60).length + 10) continue;
    if (own.name === 'tr' && childElements(own).length > 3) return true;
    const isTwin = (other: Element): boolean =>
      other.name === element.name &&
      other.attribs.class === element.attribs.class &&
      parentElement(other)?.name === parentElement(element)?.name;
    const alike = [siblingOf(own, 'prev'), siblingOf(own, 'next')].some(
      (other) =>
        other?.name === own.name &&
        other.attribs.class === own.attribs.class &&
        childElements(other).length === childElements(own).length &&
        findElement(other, isTwin),
    );
    if (alike && step !== undefined) return true;
  }
  return false;
}
