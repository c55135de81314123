import type { Element } from 'domhandler';
import { isAddress, isHidden } from '../forms/elements.js';
import { findElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { pageNamedIn, sameList, targetOf, withoutFragment } from './pager-address.js';
import { hasNextRelation, NEXT_NAME, namesOf, scoreOf, THRESHOLD } from './pager-features.js';
import { numberedSteps, sharedParent } from './pager-numbers.js';
import { type Token, tokensOf, withWrappers } from './pager-tokens.js';
import { type Step, stepOf } from './pager-words.js';

const DISABLED_CLASS = /disabled|inactive|unavailable/i;

/** The link or button that leads to the next page of results, or loads more of them. Undefined on the last page. */
export function findNext(page: Page, pageNumber?: number): Element | undefined {
  const tokens = tokensOf(page);
  const here = withoutFragment(page.url);
  const numberedTokens = numberedSteps(tokens, (link) => targetOf(link, page) === here, pageNumber);
  const numberedTargets = new Set([...numberedTokens].map(({ element }) => targetOf(element, page)));
  const declared = declaredNext(page);

  let best: { element: Element; score: number } | undefined;
  for (const [place, token] of tokens.entries()) {
    if (!token.pressable) continue;
    const { element, text } = token;
    const step = stepSaidBy(token);
    if (step === 'back' || step === 'last') continue;
    const numbered = numberedTokens.has(token);
    const addressed = step !== 'number' && namesNextPage(tokens, place, page);
    if (!numbered && !addressed && !mayLeadOn(token, step)) continue;
    const target = targetOf(element, page);
    // A last page may link to itself, but so does `?go=next` on a site that keeps the place on the server.
    if (isSwitchedOff(element) || (target === here && !/next/i.test(here))) continue;
    const accompanied = neighboursOf(tokens, place).some(isStep);
    const score = scoreOf({
      element,
      text,
      step,
      numbered,
      addressed,
      accompanied,
      here,
      target,
      numberedTargets,
      declared,
    });
    if (score >= THRESHOLD && score > (best?.score ?? 0)) best = { element, score };
  }
  return best?.element;
}

function declaredNext(page: Page): string | undefined {
  const head = findElement(page.root, ({ name }) => name === 'head');
  const link = head && findElement(head, hasNextRelation);
  return link && targetOf(link, page);
}

function stepSaidBy({ element: { attribs }, text }: Token): Step | undefined {
  const written = stepOf(text);
  if (written !== undefined && written !== 'arrow' && written !== 'far') return written;
  const hinted = stepOf(attribs['aria-label'] ?? attribs.title ?? '');
  return hinted === undefined || hinted === 'number' ? written : hinted;
}

/** A bare number in the text may be a row's. */
function isStep(token: Token): boolean {
  const step = stepSaidBy(token);
  return step !== undefined && (token.pressable || step !== 'number');
}

/** A cheap test that spares most links the scoring. */
function mayLeadOn({ element, text }: Token, step: Step | undefined): boolean {
  if (hasNextRelation(element)) return true;
  if (step !== undefined) return step !== 'number' && step !== 'gap';
  return NEXT_NAME.test(/\p{L}/u.test(text) ? (element.attribs.class ?? '') : namesOf(element));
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
    const other = token.pressable && stepSaidBy(token) !== 'number' && targetOf(token.element, page);
    return other && (pageNamedIn(other) ?? 1) === named - 2 && sameList(other, target);
  });
}

function neighboursOf(tokens: readonly Token[], place: number): Token[] {
  const own = tokens[place];
  return [tokens[place - 2], tokens[place - 1], tokens[place + 1]].flatMap((token) =>
    own && token && sharedParent(own.element, token.element) ? [token] : [],
  );
}

/** Sites disable the step on the last page, or hide it. */
const isSwitchedOff = (element: Element): boolean =>
  (!isAddress(element.attribs.href) && isHidden(element)) ||
  withWrappers(element).some(
    ({ attribs }) =>
      attribs.disabled !== undefined ||
      attribs['aria-disabled'] === 'true' ||
      /visibility\s*:\s*hidden/.test(attribs.style ?? '') ||
      // Utility classes such as `disabled:opacity-50` only say how it would look.
      (attribs.class ?? '').split(/\s+/).some((name) => DISABLED_CLASS.test(name) && !name.includes(':')),
  );
