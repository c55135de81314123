import type { Element } from 'domhandler';
import { isAddress, isHidden, isSubmitter } from '../../forms/elements.js';
import { isUnsafeLink } from '../../forms/safety.js';
import { surveyOf } from '../../forms/survey.js';
import { isUnsafeToPress } from '../../forms/vetoes.js';
import { closest, findElement, UNSEEN } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { leadsBack, pageNamedIn, sameList, targetOf, withoutFragment } from './address.js';
import { hasNextRelation, NEXT_NAME, namesOf, scoreOf, THRESHOLD } from './features.js';
import { numberedSteps, sharedParent } from './numbers.js';
import { pressableToken, type Token, tokensOf, withWrappers } from './tokens.js';
import { captionStep } from './captions.js';

const DISABLED_CLASS = /disabled|inactive|unavailable|^pointer-events-none$/i;

/** The link or button that leads to the next page of results, or loads more of them. Undefined on the last page. */
export function findNext(page: Page, pageNumber?: number): Element | undefined {
  const certain = pageNumber === undefined ? undefined : certainNext(page, pageNumber);
  if (certain) return certain;
  const tokens = tokensOf(page);
  const here = withoutFragment(page.url);
  const numberedTokens = numberedSteps(tokens, page, pageNumber);
  const numberedTargets = new Set([...numberedTokens].map(({ element }) => targetOf(element, page)));
  const headLink = nextInHead(page);
  const inHead = headLink && targetOf(headLink, page);

  const passed: { token: Token; score: number }[] = [];
  tokens.forEach((token, place) => {
    const { element, step, pressable } = token;
    if (!pressable || step === 'back' || step === 'last') return;
    const numbered = numberedTokens.has(token);
    const expected = step !== 'number' && pageNumber !== undefined && asksForPage(element, pageNumber + 1, page);
    const addressed = expected || (step !== 'number' && namesNextPage(tokens, place, page));
    if (!numbered && !addressed && !mayLeadOn(token)) return;
    const target = targetOf(element, page);
    const companions = neighboursOf(tokens, place).filter(isStep);
    if (isSwitchedOff(element, companions) || (target && leadsNowhere(here, target, pageNumber))) return;
    const signs = { numbered, addressed, expected, accompanied: companions.length > 0 };
    const declared = target !== undefined && target === inHead;
    const score = scoreOf({ ...token, ...signs, declared, here, target, numberedTargets });
    if (score >= THRESHOLD) passed.push({ token, score });
  });
  const shown = passed.sort((one, other) => other.score - one.score).find(({ token }) => isSafe(token, page));
  // A list that scrolls on often names its next page only to search engines.
  const follows =
    pageNumber !== undefined && inHead && pageNamedIn(inHead) === pageNumber + 1 && sameList(here, inHead);
  return shown?.token.element ?? (follows ? headLink : undefined);
}

/** A link that says "next" and asks for this list's following page. Nothing outweighs that, so nothing else is weighed. */
const certainNext = (page: Page, pageNumber: number): Element | undefined =>
  findElement(page.root, (element) => {
    if (element.name !== 'a' || !asksForPage(element, pageNumber + 1, page)) return false;
    const token = pressableToken(element);
    const isShown = !isHidden(element) && !closest(element, ({ name }) => UNSEEN.has(name));
    return token.step === 'next' && isShown && !isSwitchedOff(element) && isSafe(token, page);
  });

/** A last page may link to itself or to the first. A site that keeps the place on the server has `?go=next` all along. */
const leadsNowhere = (here: string, target: string, pageNumber = 1): boolean =>
  (target === here && !/next/i.test(here)) || (pageNumber > 1 && leadsBack(here, target));

export const isSafe = ({ element, text }: Token, page: Page): boolean =>
  isAddress(element.attribs.href)
    ? !isUnsafeLink(element.attribs.href, text)
    : !isUnsafeToPress(element, surveyOf(page));

function nextInHead(page: Page): Element | undefined {
  const head = findElement(page.root, ({ name }) => name === 'head');
  return head && findElement(head, hasNextRelation);
}

/** A bare number in the text may be a row's. */
const isStep = ({ pressable, step, text }: Token): boolean =>
  pressable ? step !== undefined : (captionStep(text.trim()) ?? 'number') !== 'number';

/** A cheap test that spares most links the scoring. */
function mayLeadOn({ element, text, step }: Token): boolean {
  if (hasNextRelation(element)) return true;
  if (step !== undefined) return step !== 'number' && step !== 'gap';
  return NEXT_NAME.test(/\p{L}/u.test(text) ? (element.attribs.class ?? '') : namesOf(element));
}

/** Whether its address is this list's with `number` for the page, or it is a button that sends that number. */
function asksForPage(element: Element, number: number, page: Page): boolean {
  const { href, name = '', value = '' } = element.attribs;
  if (!isAddress(href)) return isSubmitter(element) && pageNamedIn(`?${name}=${value}`) === number;
  return pageNamedIn(href) === number && sameList(page.url, targetOf(element, page) ?? '');
}

/** Its address holds this page's number plus one, or two more than that of the link beside it, which leads back. */
function namesNextPage(tokens: readonly Token[], place: number, page: Page): boolean {
  const link = tokens[place]?.element;
  const named = pageNamedIn(link?.attribs.href);
  if (!link || named === undefined) return false;
  const target = targetOf(link, page) ?? '';
  const current = pageNamedIn(page.url);
  if (current !== undefined) return named === current + 1 && sameList(page.url, target);
  return neighboursOf(tokens, place).some((token) => {
    const other = token.pressable && token.step !== 'number' && targetOf(token.element, page);
    return other && (pageNamedIn(other) ?? 1) === named - 2 && sameList(other, target);
  });
}

function neighboursOf(tokens: readonly Token[], place: number): Token[] {
  const own = tokens[place];
  return [tokens[place - 2], tokens[place - 1], tokens[place + 1]].flatMap((token) =>
    own && token && sharedParent(own.element, token.element) ? [token] : [],
  );
}

/** Where the other steps have addresses, a link with neither address nor script is a dummy. */
const isDummy = ({ name, attribs: { href = '#', onclick } }: Element, companions: readonly Token[]): boolean =>
  name === 'a' &&
  /^(?:#?|javascript:(?:void\(0\))?;?)$/.test(href) &&
  !onclick &&
  companions.some(({ element }) => isAddress(element.attribs.href));

/** Sites disable the step on the last page, or hide it. */
export const isSwitchedOff = (element: Element, companions: readonly Token[] = []): boolean =>
  isDummy(element, companions) ||
  (isSubmitter(element) && /^\s*return false;?\s*$/.test(element.attribs.onclick ?? '')) ||
  (!isAddress(element.attribs.href) && isHidden(element)) ||
  withWrappers(element).some(
    ({ attribs }) =>
      attribs.disabled !== undefined ||
      attribs['aria-disabled'] === 'true' ||
      /visibility\s*:\s*hidden|pointer-events\s*:\s*none/.test(attribs.style ?? '') ||
      // Utility classes such as `disabled:opacity-50` only say how it would look.
      (attribs.class ?? '').split(/\s+/).some((name) => DISABLED_CLASS.test(name) && !name.includes(':')),
  );
