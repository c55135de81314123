import { join } from 'node:path';
import { atomFeed, FEED_ENTRIES } from '../output/feed.js';
import { replaceFile, writeLines } from '../output/files.js';
import { reportHtml } from '../output/html/page.js';
import { jointCoverage, type Report, type SourceReport, sourceReports, type Stopped } from '../output/report.js';
import { type Change, latestChanges, readChanges } from '../store/changes.js';
import { readDownloads } from '../store/downloads.js';
import { currentRecords, recordLine } from '../store/records.js';
import { unmetRequirements } from './requirements.js';
import type { Run } from './run.js';

/**
 * Rewrites the folder's files from the store. `extra` goes into report.json. Those of `results` that ended before
 * their form was learned are in no store, and are reported from here.
 */
export async function writeOutputs<Extra extends { readonly stopped: Stopped }>(
  { store: { db }, options, traffic }: Run,
  extra: Extra,
  results: readonly SourceReport[] = [],
): Promise<Report & Extra> {
  const { out } = options;
  let records = 0;
  await writeLines(join(out, 'records.jsonl'), currentRecords(db), (row) => {
    records++;
    return recordLine(row);
  });
  // A source that could not be harvested has no news, and its last changes must not be told twice.
  const silent = new Set(results.filter(({ harvest, error }) => error && !harvest).map(({ source }) => source));
  async function* news(): AsyncGenerator<Change[]> {
    for await (const changes of readChanges(db)) yield changes.filter(({ source }) => !silent.has(source));
  }
  await writeLines(join(out, 'changes.jsonl'), news());
  if (!(await readDownloads(db).next()).done) await writeLines(join(out, 'files.jsonl'), readDownloads(db));

  const bySource = new Map((await sourceReports(db)).map((report) => [report.source, report]));
  for (const result of results.filter(({ harvest }) => !harvest)) {
    bySource.set(result.source, { ...result, records: bySource.get(result.source)?.records ?? 0 });
  }
  const sources = [...bySource.values()];
  const coverage = jointCoverage(sources.map((source) => source.coverage));
  const unmet = await unmetRequirements(db, options, sources, results);
  const report = { records, requests: traffic.requests, ...extra, coverage, sources, ...(unmet && { unmet }) };
  if (sources[0]) {
    await replaceFile(join(out, 'changes.atom'), atomFeed(sources[0].source, await latestChanges(db, FEED_ENTRIES)));
  }
  await replaceFile(join(out, 'report.json'), `${JSON.stringify(report, null, 2)}\n`);
  await replaceFile(join(out, 'report.html'), await reportHtml(db, report));
  return report;
}
