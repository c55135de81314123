import { sum } from '../collections.js';
import type { Coverage, PlanSummary } from '../discovery/plan.js';
import type { Stopped } from '../errors.js';
import type { ChangeCounts } from '../store/changes.js';
import { columnsOf } from '../store/columns.js';
import { allSources, latestReports } from '../store/harvests.js';
import { fromJson } from '../store/json.js';
import type { Database } from '../store/store.js';
import { type ColumnReport, columnReports, columnWarnings } from './column-report.js';

/** From the best end to the worst. */
const ENDINGS: readonly Stopped[] = ['finished', 'coverage', 'blocked', 'limit', 'interrupted'];

/** A record's own page or a file that could not be had. */
export interface Failure {
  readonly url: string;
  readonly reason: string;
}

/** How exact questions ended. A question that is in a table twice counts once. */
export type Lookups = Readonly<Record<'asked' | 'found' | 'notFound' | 'failed', number>>;

/** How one form's harvest stands. */
export interface SourceReport {
  /** As in its records. */
  readonly source: string;
  readonly url: string;
  readonly records: number;
  /** In the last run that worked on it. */
  readonly requests: number;
  readonly stopped: Stopped;
  readonly coverage: Coverage;
  /** Queries, pages and files that kept failing. */
  readonly failures: number;
  /** Null where there is no harvest before to compare with. */
  readonly changes: ChangeCounts | null;
  readonly lookups?: Lookups;
  /** Why the form could not be harvested. */
  readonly error?: string;
  /** Absent if the run ended before the form was learned. */
  readonly harvest?: HarvestAccount;
  /** The visible ones, in order. Both these and `warnings` are in every entry of a report's `sources`. */
  readonly columns?: readonly ColumnReport[];
  /** What a person should check before using the records. */
  readonly warnings?: readonly string[];
}

/** How a harvest went, over all of its runs. */
export interface HarvestAccount {
  readonly startedAt: string;
  readonly requests: number;
  readonly mode: 'http' | 'browser';
  readonly plan: PlanSummary;
  /** Fields and link parameters that differ from view to view, and so count for neither identity nor changes. */
  readonly volatile: readonly string[];
  readonly curve: readonly (readonly [requests: number, records: number])[];
  /** The first few. Failed queries are among the plan's gaps. */
  readonly failed: readonly Failure[];
  /** Pages and files left alone: excluded by robots.txt, not found, or over a limit. */
  readonly skipped: number;
  /** Records whose link was not followed, since it may act on the record. */
  readonly linksLeftAlone?: number;
  /** Earlier records that were not met, and are kept since nothing shows that they are gone. */
  readonly unconfirmed: number;
}

/** report.json: the folder as a whole. */
export interface Report {
  readonly records: number;
  /** In the last run. */
  readonly requests: number;
  readonly stopped: Stopped;
  readonly coverage: Coverage;
  readonly sources: readonly SourceReport[];
  /** Absent unless some source was asked exact questions. */
  readonly lookups?: Lookups;
  /** How the last command fell short of `require` and `minRecords`. Absent if it had neither. */
  readonly unmet?: readonly string[];
}

/** Earlier records that are merely kept do not count towards this harvest's coverage. */
export const recordsMet = ({ records, harvest }: SourceReport): number => records - (harvest?.unconfirmed ?? 0);

export const UNKNOWN: Coverage = { verdict: 'unknown', basis: 'none', estimate: null, low: null, high: null };

/** Each source's latest harvest, with its columns as they are now. */
export async function sourceReports(db: Database): Promise<SourceReport[]> {
  const sources = new Map((await allSources(db)).map((source) => [source.name, columnsOf(source)]));
  return (await latestReports(db)).map((json) => {
    const report = fromJson<SourceReport>(json);
    const { columns = [], survey } = sources.get(report.source) ?? {};
    const warnings = [...(report.warnings ?? []), ...columnWarnings(columns, survey?.stats, survey?.previous)];
    return { ...report, columns: columnReports(columns, survey?.stats), warnings };
  });
}

export const worstEnding = (endings: readonly Stopped[]): Stopped =>
  ENDINGS.findLast((ending) => endings.includes(ending)) ?? 'finished';

export function jointLookups(sources: readonly SourceReport[]): Lookups | undefined {
  const all = sources.flatMap(({ lookups }) => lookups ?? []);
  const total = (name: keyof Lookups): number => sum(all, (one) => one[name]);
  return (
    all[0] && { asked: total('asked'), found: total('found'), notFound: total('notFound'), failed: total('failed') }
  );
}

const VERDICTS = ['complete', 'estimated', 'unknown'] as const;
const BASES = ['total', 'exhausted', 'overlap', 'none'] as const;

/** The weakest verdict, with the sums of the numbers that all parts know. */
export function jointCoverage(parts: readonly Coverage[]): Coverage {
  if (parts.length === 0) return UNKNOWN;
  const total = (name: 'estimate' | 'low' | 'high'): number | null =>
    parts.some((part) => part[name] === null) ? null : sum(parts, (part) => part[name] ?? 0);
  return {
    verdict: VERDICTS.findLast((verdict) => parts.some((part) => part.verdict === verdict)) ?? 'unknown',
    basis: BASES.findLast((basis) => parts.some((part) => part.basis === basis)) ?? 'none',
    estimate: total('estimate'),
    low: total('low'),
    high: total('high'),
  };
}
