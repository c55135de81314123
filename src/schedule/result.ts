import { counted, figure } from '../output/terminal.js';
import type { Change, ChangeCounts } from '../store/changes.js';

export const NO_CHANGES: ChangeCounts = { added: 0, changed: 0, removed: 0 };

/** What a scheduled command found. */
export interface Findings {
  /** `partial`: it finished, but something kept failing or a site blocked it. */
  readonly outcome: 'finished' | 'limit' | 'partial' | 'failed';
  readonly records: number;
  readonly requests: number;
  /** To records. */
  readonly changes: ChangeCounts;
  readonly pageChanges: ChangeCounts;
  /** The first few changes to records. */
  readonly sample: readonly Change[];
  /** The first few. */
  readonly errors: readonly string[];
}

/** One run of a schedule, as it is stored and posted. */
export interface RunResult extends Findings {
  readonly id: string;
  readonly schedule: string;
  /** From when on changes count. Before `startedAt` if an earlier run could not tell what it had found. */
  readonly since: string;
  readonly startedAt: string;
  readonly finishedAt: string;
}

export const failure = (error: string): Findings => ({
  ...{ outcome: 'failed', records: 0, requests: 0 },
  ...{ changes: NO_CHANGES, pageChanges: NO_CHANGES, sample: [], errors: [error] },
});

export const hasFailed = ({ outcome }: Findings): boolean => outcome === 'failed' || outcome === 'partial';

const isAny = ({ added, changed, removed }: ChangeCounts): boolean => added + changed + removed > 0;

export const isNews = (findings: Findings): boolean =>
  hasFailed(findings) || isAny(findings.changes) || isAny(findings.pageChanges);

const OUTCOMES = { finished: '', limit: 'stopped at its limit', partial: 'finished with failures', failed: 'failed' };

/** Holds no text from a site, so a chat service can show it as it is. */
export function headline({ outcome, records, changes, pageChanges }: Findings): string {
  if (outcome === 'failed') return OUTCOMES.failed;
  const listed = (what: string, { added, changed, removed }: ChangeCounts): string =>
    `${what}${figure(added)} added, ${figure(changed)} changed, ${figure(removed)} removed`;
  const news = [isAny(changes) && listed('', changes), isAny(pageChanges) && listed('pages: ', pageChanges)];
  const parts = [OUTCOMES[outcome], records > 0 && counted(records, 'record'), ...news];
  return [...parts, !news.some(Boolean) && 'no changes'].filter(Boolean).join('; ');
}

/** For the log and the list. */
export const resultText = (findings: Findings): string =>
  [headline(findings), ...findings.errors.slice(0, 1)].join(': ');
