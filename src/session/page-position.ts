// Signs that a page in the browser is still on the query before.
import type { Query, Submission } from '../forms/model.js';
import { changedSlots, type Slot, slotValue, spell } from '../recipe/slots.js';

/** Whether a page's address still has an `earlier` value that `values` take back. Such a page has not caught up. */
export function holdsOldValue(url: string, earlier: readonly string[], values: Query): boolean {
  const [shown, wanted] = [[...new URL(url).searchParams.values()], Object.values(values)];
  // A shorter value may be a page's number.
  return earlier.some((value) => value.length > 2 && shown.includes(value) && !wanted.includes(value));
}

/** Where a page in the browser is in its list. Many grids stay on their page when a filter changes. */
export class PagePosition {
  /** The request for the list's first page. */
  private first?: Submission;
  /** The numbers that the pager has raised in the search's request. */
  private raised: Slot[] = [];

  noteSearch(request: Submission | undefined): void {
    [this.first, this.raised] = [request, []];
  }

  noteTurn(request: Submission | undefined): void {
    const { first } = this;
    if (!request || !first) return;
    const isRaised = ({ path, value }: Slot): boolean =>
      /^\d{1,7}$/.test(spell(value)) && Number(value) > Number(slotValue(first, path) ?? 0);
    this.raised = changedSlots(first, request).filter(isRaised);
  }

  /** Whether a new search still asks for the page that the last one was left on. */
  isStale(request: Submission): boolean {
    return this.raised.some(({ path, value }) => slotValue(request, path) === value);
  }
}
