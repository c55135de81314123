import { SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import type { NoAnswer } from '../../results/answer.js';
import { blockReason } from '../../results/block.js';
import { SessionLost, type Step } from './driver.js';

const REFUSING_STATUSES = new Set([400, 406, 412, 413, 414, 422]);
/** After so many notices have proved true, a page with its form is believed: some notices never read the same twice. */
const ENOUGH_CONFIRMED = 3;

/**
 * Tells what a page without records means. An expired session can look just like an empty answer, so a page that
 * does not say which it is counts as empty only once a new session has been given the same.
 */
export class EmptyAnswers {
  private readonly confirmed = new Set<string>();

  /** Undefined for a truly empty page. `again`: the page was asked for anew, in a new session. */
  explain(step: Step, query: Query, number: number, again: boolean): NoAnswer | undefined {
    const { status, view, says, notice, count, hasForm } = step;
    const blocked = blockReason(status, view.kind === 'html' ? view.page : undefined);
    // A bare 401 or 403 is as often a spent token.
    if (blocked && (again || blockReason(200, view.kind === 'html' ? view.page : undefined)))
      throw new SiteBlocked(blocked);

    const refusal = { kind: 'refused', reason: notice ?? `status ${status}` } as const;
    if (number === 1 && says === 'refused' && (status < 400 || REFUSING_STATUSES.has(status))) return refusal;
    if (number === 1 && again && REFUSING_STATUSES.has(status)) return refusal;
    if (status >= 400 && status !== 404) throw new SessionLost(`The site answered with status ${status}.`);
    if (says === 'nothing-found' || count.total === 0) return undefined;

    const kind = `${number === 1} ${status} ${hasForm} ${masked(notice ?? '', query)}`;
    if (this.confirmed.has(kind) || (hasForm && number === 1 && this.confirmed.size >= ENOUGH_CONFIRMED))
      return undefined;
    // A total without its records is a page that could not be read.
    if (!again || (number === 1 && count.total !== undefined)) {
      throw new SessionLost(`The reply was not recognised${notice ? `: ${notice}` : '.'}`);
    }
    this.confirmed.add(kind);
    return undefined;
  }
}

const masked = (notice: string, query: Query): string =>
  Object.values(query)
    .reduce((text, value) => (value ? text.replaceAll(value, '') : text), notice)
    .replace(/[^\p{L}]+/gu, '');
