import type { Element } from 'domhandler';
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

export const nextMove = (pager: Pager, page: Page, number: number): Move | undefined =>
  KINDS[pager.kind].next(pager, page, number);
