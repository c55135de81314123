import type { Element } from 'domhandler';
import type { Submission } from '../../../forms/model.js';
import type { Page } from '../../../page/page.js';
import type { Candidate } from '../../../recipe/decision.js';
import type { Pager } from '../../../recipe/recipe.js';

/** What is done to get the next page. */
export type Move = Readonly<
  | { kind: 'press'; page: Page; element: Element }
  /** `submit` is the list's own button, where choosing is not enough. */
  | { kind: 'choose'; page: Page; element: Element; value: string; submit?: Element }
  | { kind: 'scroll' }
  | { kind: 'request'; request: Submission }
>;

/** One way in which a list goes on. */
export interface PagerKind {
  /** What on a first page might be such a pager. Looks only rank these; trying them decides. */
  candidates(page: Page, items: readonly Element[]): Candidate<Pager>[];
  /** The way on from page `number`. Undefined on the last page. */
  next(pager: Pager, page: Page, number: number): Move | undefined;
}
