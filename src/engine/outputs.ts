import { join } from 'node:path';
import { replaceFile, writeLines } from '../output/files.js';
import { jointCoverage, type Report, type SourceReport, sourceReports, type Stopped } from '../output/report.js';
import { readChanges } from '../store/changes.js';
import { readDownloads } from '../store/downloads.js';
import { currentRecords, recordLine } from '../store/records.js';
import type { Run } from './run.js';

/**
 * Rewrites the folder's files from the store. `extra` goes into report.json. Those of `results` that ended before
 * their form was learned are in no store, and are reported from here.
 */
export async function writeOutputs<Extra extends { readonly stopped: Stopped }>(
  { store: { db }, options: { out }, traffic }: Run,
  extra: Extra,
  results: readonly SourceReport[] = [],
): Promise<Report & Extra> {
  let records = 0;
  await writeLines(join(out, 'records.jsonl'), currentRecords(db), (row) => {
    records++;
    return recordLine(row);
  });
  await writeLines(join(out, 'changes.jsonl'), readChanges(db));
  if (!(await readDownloads(db).next()).done) await writeLines(join(out, 'files.jsonl'), readDownloads(db));

  const bySource = new Map((await sourceReports(db)).map((report) => [report.source, report]));
  for (const result of results.filter(({ harvest }) => !harvest)) {
    bySource.set(result.source, { ...result, records: bySource.get(result.source)?.records ?? 0 });
  }
  const sources = [...bySource.values()];
  const coverage = jointCoverage(sources.map((source) => source.coverage));
  const report = { records, requests: traffic.requests, ...extra, coverage, sources };
  await replaceFile(join(out, 'report.json'), `${JSON.stringify(report, null, 2)}\n`);
  return report;
}
