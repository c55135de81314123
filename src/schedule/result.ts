import { changesText, counted } from '../output/terminal.js';
import type { Change, ChangeCounts } from '../store/changes.js';

export const NO_CHANGES: ChangeCounts = { added: 0, changed: 0, removed: 0 };

const OUTCOMES = {
  finished: '',
  limit: 'stopped at its limit',
  partial: 'finished with failures',
  unmet: 'failed its check',
  failed: 'failed',
};

/** What a scheduled command found. */
export interface JobResult {
  /** `partial`: something kept failing or a site blocked it. `unmet`: it fell short of its requirements. */
  readonly outcome: keyof typeof OUTCOMES;
  readonly records: number;
  readonly requests: number;
  /** To records. */
  readonly changes: ChangeCounts;
  readonly pageChanges: ChangeCounts;
  /** The first few changes to records. */
  readonly sample: readonly Change[];
  /** The first few. */
  readonly errors: readonly string[];
  readonly warnings?: readonly string[];
}

/** One run of a schedule, as it is stored and posted. */
export interface RunResult extends JobResult {
  readonly id: string;
  readonly schedule: string;
  /** From when on changes count. Before `startedAt` if an earlier run could not tell what it had found. */
  readonly since: string;
  readonly startedAt: string;
  readonly finishedAt: string;
  /** Under `fullEvery`: how many of the next runs look only for new records. */
  readonly onlyNewRunsLeft?: number;
}

export const failure = (error: string): JobResult => ({
  ...{ outcome: 'failed', records: 0, requests: 0 },
  ...{ changes: NO_CHANGES, pageChanges: NO_CHANGES, sample: [], errors: [error] },
});

export const hasFailed = ({ outcome }: JobResult): boolean => outcome !== 'finished' && outcome !== 'limit';

export const changeCount = ({ added, changed, removed }: ChangeCounts): number => added + changed + removed;

export const isNews = (result: JobResult): boolean =>
  hasFailed(result) || changeCount(result.changes) + changeCount(result.pageChanges) > 0;

/** Holds no text from a site, so a chat service can show it as it is. */
export function headline({ outcome, records, changes, pageChanges }: JobResult): string {
  if (outcome === 'failed') return OUTCOMES.failed;
  const news = [
    changeCount(changes) > 0 && changesText(changes),
    changeCount(pageChanges) > 0 && `pages: ${changesText(pageChanges)}`,
  ];
  const parts = [OUTCOMES[outcome], records > 0 && counted(records, 'record'), ...news];
  return [...parts, !news.some(Boolean) && 'no changes'].filter(Boolean).join('; ');
}

/** For the log and the list. */
export const resultText = (result: JobResult): string => [headline(result), ...result.errors.slice(0, 1)].join(': ');
