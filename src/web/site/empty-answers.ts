import { SiteBlocked } from '../../errors.js';
import type { Query } from '../../forms/model.js';
import type { NoAnswer } from '../../extract/answer.js';
import { blockReason } from '../../extract/block.js';
import { NeedsBrowser, SessionLost, type Step } from './driver.js';

/** Who got the page: a session of any age, a new one over HTTP, or a new one in the browser. */
export type Witness = 'any' | 'new-replay' | 'new-browser';

const REFUSING_STATUSES = new Set([400, 406, 412, 413, 414, 422]);
/** After so many notices have proved true, a page with its form is believed: some notices never read the same twice. */
const ENOUGH_CONFIRMED = 3;

/**
 * Tells what a page without records means. An expired session, or a replay that the site no longer takes, can look
 * just like an empty answer. So a page that does not say which it is counts only once the browser has been shown it.
 */
export class EmptyAnswers {
  private readonly confirmed = new Set<string>();

  /** Undefined for a truly empty page. Throws to have it asked for again by a better witness. */
  explain(step: Step, query: Query, number: number, witness: Witness): NoAnswer | undefined {
    const { status, view, says, notice, count, hasForm } = step;
    const page = view.kind === 'html' ? view.page : undefined;
    // A bare 401 or 403 is as often a spent token.
    const blocked = blockReason(witness === 'new-browser' ? status : 200, page);
    if (blocked) throw new SiteBlocked(blocked);
    if (witness === 'new-replay' && blockReason(status)) throw new NeedsBrowser();

    const rejected = number === 1 && REFUSING_STATUSES.has(status);
    const refusal = { kind: 'refused', reason: notice ?? `status ${status}` } as const;
    if (status >= 400 && status !== 404 && !rejected) throw new SessionLost(`The site answered with status ${status}.`);
    if (number === 1 && says === 'refused') return refusal;
    if (!rejected && (says === 'nothing-found' || count.total === 0)) return undefined;

    const kind = `${number === 1} ${status} ${hasForm} ${masked(notice ?? '', query)}`;
    const believed = this.confirmed.has(kind) || (hasForm && number === 1 && this.confirmed.size >= ENOUGH_CONFIRMED);
    if (!believed && witness === 'new-replay') throw new NeedsBrowser();
    // A total without its records is a page that could not be read.
    if (!believed && (witness === 'any' || (number === 1 && count.total !== undefined))) {
      throw new SessionLost(`The reply was not recognised${notice ? `: ${notice}` : '.'}`);
    }
    if (!believed) this.confirmed.add(kind);
    return rejected ? refusal : undefined;
  }
}

const masked = (notice: string, query: Query): string =>
  Object.values(query)
    .reduce((text, value) => (value ? text.replaceAll(value, '') : text), notice)
    .replace(/[^\p{L}]+/gu, '');
