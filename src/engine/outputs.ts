import { join } from 'node:path';
import { type Stopped, UsageError } from '../errors.js';
import { TemplateFile } from '../input/template-file.js';
import type { RefreshAccount } from '../output/crawl-report.js';
import { atomFeed, FEED_ENTRIES } from '../output/feed.js';
import { linesOf, replaceFile } from '../output/files.js';
import { reportHtml } from '../output/html/page.js';
import { jointCoverage, jointLookups, type Report, type SourceReport, sourceReports } from '../output/report.js';
import { type Change, latestChanges, readChanges } from '../store/changes.js';
import { readViews } from '../store/columns.js';
import { readDownloads } from '../store/downloads.js';
import type { SourceRow } from '../store/harvests.js';
import { shownRecords } from '../store/records.js';
import { changeSample } from '../store/samples.js';
import type { Database, Store } from '../store/store.js';
import { templateFileIn, updateColumns } from './columns.js';
import { unmetRequirements } from './requirements.js';
import type { Run } from './run.js';

/** What goes into report.json besides the sources. */
interface RunFacts {
  readonly stopped: Stopped;
  readonly requests?: number;
  readonly refresh?: RefreshAccount;
}

/**
 * Ends a run by rewriting the folder's files from the store. Those of `results` that ended before their form was
 * learned are in no store, and are reported from here.
 */
export async function writeOutputs<Facts extends RunFacts>(
  { store, options, traffic, notice }: Run,
  facts: Facts,
  results: readonly SourceReport[] = [],
): Promise<Report & Facts> {
  const file = await templateFileIn(options.out).catch((error: unknown) => {
    // A person is in the middle of editing it.
    if (!(error instanceof UsageError)) throw error;
    notice(`The columns stay as they were. ${error.message}`);
    return undefined;
  });
  await updateColumns(store, { file, given: await givenColumns(options), exact: true, write: file !== undefined });
  const sources = await folderSources(store.db, results);
  const unmet = await unmetRequirements(store.db, options, sources, results);
  return writeFolder(store, options.out, { requests: traffic.requests, ...facts, ...(unmet && { unmet }) }, sources);
}

/** The columns that the file of `--template` gives the command's sources: those under their name, or its only ones. */
async function givenColumns({ template, urls }: { readonly template?: string; readonly urls: readonly string[] }) {
  const offered = template ? (await TemplateFile.read(template)).templates : [];
  const only = offered.length === 1 ? offered[0] : undefined;
  return ({ name, url }: SourceRow) =>
    template && urls.includes(url) ? (offered.find(({ source }) => source === name) ?? only)?.columns : undefined;
}

export async function folderSources(db: Database, results: readonly SourceReport[]): Promise<SourceReport[]> {
  const bySource = new Map((await sourceReports(db)).map((report) => [report.source, report]));
  for (const result of results.filter(({ harvest }) => !harvest)) {
    const { records = 0, columns = [], warnings = [] } = bySource.get(result.source) ?? {};
    bySource.set(result.source, { ...result, records, columns, warnings });
  }
  return [...bySource.values()];
}

/** Writes every file that shows records. The caller holds the folder's lock. */
export async function writeFolder<Facts extends RunFacts & { readonly requests: number }>(
  { db }: Store,
  out: string,
  facts: Facts,
  reported: readonly SourceReport[],
): Promise<Report & Facts> {
  const views = await readViews(db);
  const write = (name: string, content: string | AsyncIterable<string>) => replaceFile(join(out, name), content);
  let records = 0;
  const recordLines = linesOf(shownRecords(db), (record) => {
    records++;
    return JSON.stringify(record);
  });
  await write('records.jsonl', recordLines);
  // A source that could not be harvested has no news, and its last changes must not be reported twice.
  const failed = new Set(reported.filter(({ harvest, error }) => error && !harvest).map(({ source }) => source));
  async function* news(): AsyncGenerator<Change[]> {
    for await (const changes of readChanges(db)) yield changes.filter(({ source }) => !failed.has(source));
  }
  await write('changes.jsonl', linesOf(news()));
  if (!(await readDownloads(db).next()).done) await write('files.jsonl', linesOf(readDownloads(db)));
  if (reported[0]) await write('changes.atom', atomFeed(reported[0].source, await latestChanges(db, FEED_ENTRIES)));

  // A harvest counts the changes in hidden columns too.
  const recounted = (sources: readonly SourceReport[], kind: 'harvest' | 'refresh') =>
    Promise.all(
      sources.map(async (one) => {
        const shown = one.changes && views(one.source).hidesAny && (await changeSample(db, views, one.source, 0, kind));
        return shown ? { ...one, changes: shown.counts } : one;
      }),
    );
  const sources = await recounted(reported, 'harvest');
  const refresh = facts.refresh && { ...facts.refresh, sources: await recounted(facts.refresh.sources, 'refresh') };
  const coverage = jointCoverage(sources.map((source) => source.coverage));
  const lookups = jointLookups(sources);
  const report = { records, ...facts, ...(refresh && { refresh }), ...(lookups && { lookups }), coverage, sources };
  await write('report.json', `${JSON.stringify(report, null, 2)}\n`);
  await write('report.html', await reportHtml(db, report));
  return report;
}
