import type { Element } from 'domhandler';
import type { Submission } from '../../../forms/model.js';
import { submissionFor } from '../../../forms/submission.js';
import type { Page } from '../../../page/page.js';
import type { Candidate } from '../../../recipe/decision.js';
import type { Pager } from '../../../recipe/recipe.js';
import type { Move, PagerKind } from './kind.js';
import { link } from './link.js';
import { list } from './list.js';

const KINDS: Record<Pager['kind'], PagerKind> = {
  link,
  list,
  scroll: {
    candidates: () => [{ value: { kind: 'scroll' }, score: 2, why: ['any list may grow when it is scrolled'] }],
    next: () => ({ kind: 'scroll' }),
  },
  none: { candidates: () => [], next: () => undefined },
};

/** `items` are the elements of the page's records. */
export const pagerCandidates = (page: Page, items: readonly Element[]): Candidate<Pager>[] =>
  Object.values(KINDS)
    .flatMap((kind) => kind.candidates(page, items))
    .sort((a, b) => b.score - a.score);

/** A link that looks like a pager is worth following on a site that seemed to have none. */
export function nextMove(known: Pager | undefined, page: Page, number: number): Move | undefined {
  const pager: Pager = known && known.kind !== 'none' ? known : { kind: 'link' };
  return KINDS[pager.kind].next(pager, page, number);
}

/** The request that `move` leads to, if the markup tells. */
export function requestOf(move: Move): Submission | undefined {
  if (move.kind === 'request') return move.request;
  if (move.kind === 'scroll') return undefined;
  if (move.kind === 'press') return submissionFor(move.page, move.element);
  return submissionFor(move.page, move.submit ?? move.element, { [move.element.attribs.name ?? '']: move.value });
}
