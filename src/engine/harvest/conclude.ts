import type { PlanSummary } from '../../discovery/plan.js';
import { type SourceReport, UNKNOWN } from '../../output/report.js';
import type { NoAnswer } from '../../extract/answer.js';
import { volatileParts } from '../../extract/layout.js';
import { dropAnswers } from '../../store/answers.js';
import { countChanges, forgetChanges } from '../../store/changes.js';
import { harvestsWithAnswers, updateHarvest } from '../../store/harvests.js';
import { countRecords } from '../../store/records.js';
import { pruneSlices } from '../../store/slices.js';
import type { Database } from '../../store/store.js';
import type { Pass } from './pass.js';

export interface PassResult {
  readonly plan: PlanSummary;
  /** The failed queries that count against the harvest. */
  readonly failures: readonly NoAnswer[];
  /** The site's later answers showed that the planner's verdict cannot be trusted. */
  readonly contradicted?: boolean;
  /** What a lookup adds to the report. */
  readonly report?: Pick<SourceReport, 'lookups' | 'warnings'>;
}

/**
 * The failures that cost the harvest something, and every block. One that the planner found a way around, or that
 * only set an input aside, has cost nothing.
 */
export function costlyFailures({ coverage, gaps }: PlanSummary, failed: Iterable<NoAnswer>): NoAnswer[] {
  const unread = gaps.flatMap(({ outcome: kind, reason }) => (kind === 'failed' ? { kind, reason } : []));
  return coverage.verdict === 'complete' ? [] : [...unread, ...[...failed].filter(({ kind }) => kind === 'blocked')];
}

/** Saves a harvest's report, and closes the harvest unless the next run has something to go on with. */
export async function concludeHarvest(pass: Pass, ending: PassResult): Promise<SourceReport> {
  const { row, halted, stopped, progress, source } = pass;
  const { plan } = ending;
  const report = await reportOf(pass, ending);
  await pass.commit(async (tx) => {
    await updateHarvest(tx, row.id, { report: JSON.stringify(report), requests: progress.requests });
    if (stopped || halted) return;
    // Failures get one more run. After that they would only keep the next harvest from starting.
    if (report.failures > 0 && !row.failed_at)
      return updateHarvest(tx, row.id, { failed_at: new Date().toISOString() });
    await finishPass(tx, pass, source.site.mode === 'http' && !plan.onlyNew && !ending.report?.lookups);
    if (source.round) await updateHarvest(tx, row.id, { round: source.round });
    if (!plan.onlyNew) await pruneSlices(tx, row.source_id, row.started_at, plan.cap);
  });
  return report;
}

/** `isFull`: its journal replaces that of the harvest before, if the next one can compare its pages with it. */
export async function finishPass(tx: Database, { row, run, hasDigests }: Pass, isFull = false): Promise<void> {
  if (isFull) for (const { id } of await harvestsWithAnswers(tx, row.source_id)) await dropAnswers(tx, id);
  if (!isFull || !hasDigests) await dropAnswers(tx, row.id);
  await updateHarvest(tx, row.id, { finished_at: new Date().toISOString() });
  const { retainMs } = run.options;
  if (retainMs === undefined) return;
  await forgetChanges(tx, row.source_id, row.id, new Date(Math.max(0, Date.now() - retainMs)).toISOString());
}

/** What a harvest and a refresh report alike. */
export async function passReport(pass: Pass, failures: readonly NoAnswer[]): Promise<Omit<SourceReport, 'coverage'>> {
  const { db, row, source, halted } = pass;
  return {
    source: source.name,
    url: source.url,
    records: await countRecords(db, row, 'all'),
    requests: source.traffic.requests,
    stopped: pass.stopped ?? (halted || failures.some(({ kind }) => kind === 'blocked') ? 'blocked' : 'finished'),
    failures: failures.length + pass.failures,
    changes: pass.writer.comparing ? await countChanges(db, row.id) : null,
    ...(halted && {
      error: halted.signedOut
        ? halted.reason
        : `The site ${halted.kind === 'failed' ? 'stopped answering' : 'blocked the run'}: ${halted.reason}`,
    }),
  };
}

async function reportOf(pass: Pass, { plan, failures, ...ending }: PassResult): Promise<SourceReport> {
  const { row, source, progress } = pass;
  const report = await passReport(pass, failures);
  return {
    ...report,
    ...ending.report,
    stopped: report.stopped === 'finished' ? (plan.ended ?? 'finished') : report.stopped,
    coverage: ending.contradicted ? UNKNOWN : plan.coverage,
    harvest: {
      startedAt: row.started_at,
      requests: progress.requests,
      mode: source.site.mode,
      plan,
      volatile: volatileParts(pass.layout),
      curve: progress.curve,
      failed: pass.failed,
      skipped: pass.skipped,
      ...(pass.linksLeftAlone > 0 && { linksLeftAlone: pass.linksLeftAlone }),
      unconfirmed: plan.onlyNew ? 0 : report.records - progress.records,
    },
  };
}
