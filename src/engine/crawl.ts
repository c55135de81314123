import { join } from 'node:path';
import { type CrawlOptions, type CrawlSettings, crawlOptions } from '../input/crawl-options.js';
import { checkOptions } from '../input/options.js';
import { type CrawlAccount, crawlAccount, type PageChanges } from '../output/crawl-report.js';
import { writeLines } from '../output/files.js';
import { type Report, type SourceReport, worstEnding } from '../output/report.js';
import type { Stopped } from '../errors.js';
import { currentPages } from '../store/crawl/pages.js';
import { beginCrawl, endCrawl, startFailure } from './crawl/pass.js';
import { crawlShare, type ShareResult } from './crawl/session.js';
import { type RunControls, takeControls } from './events.js';
import { writeOutputs } from './outputs.js';
import { type Run, withRun } from './run.js';

export interface CrawlReport extends Report {
  readonly crawl: CrawlAccount;
  readonly pageChanges?: PageChanges;
}

/**
 * Follows links from `urls`, harvests the search forms on the way, and writes the output folder. It rejects if none of
 * `urls` could be read. A limit, an abort, a block or failed pages are told in the report.
 */
export async function crawl(options: CrawlOptions & RunControls): Promise<CrawlReport> {
  const [controls, given] = takeControls(options);
  const settings = checkOptions(crawlOptions, given);
  return withRun(settings, controls, async (run) => {
    await beginCrawl(run.store, settings);
    return concludeCrawl(run, settings, await crawlShare(run, settings));
  });
}

/** Ends a crawl whose work is done or stopped, and writes the output folder. */
export async function concludeCrawl(
  run: Run,
  settings: CrawlSettings,
  result: Pick<ShareResult, 'stopped' | 'reports' | 'pages'> & Partial<ShareResult>,
): Promise<CrawlReport> {
  const { store } = run;
  const cutShort = result.stopped === 'limit' || result.stopped === 'interrupted';
  const unfinished = await endCrawl(store, settings, cutShort);
  // A limit that was met with the last page stopped nothing.
  const endings = [result.stopped === 'limit' && unfinished.length === 0 ? 'finished' : result.stopped];
  const stopped = worstEnding([...endings, ...result.reports.map((report) => report.stopped)]);
  const report = await writeCrawlOutputs(run, { stopped, pageChanges: result.changes }, result.reports);
  const failure = result.pages === 0 && !cutShort && (await startFailure(store.db, settings));
  if (failure) throw failure;
  return report;
}

/** Rewrites all of the folder's files, pages.jsonl included. */
export async function writeCrawlOutputs<Extra extends { readonly stopped: Stopped }>(
  run: Run,
  extra: Extra,
  reports?: readonly SourceReport[],
): Promise<CrawlReport & Extra> {
  const { db } = run.store;
  await writeLines(join(run.options.out, 'pages.jsonl'), currentPages(db), ({ id, ...line }) => JSON.stringify(line));
  return writeOutputs(run, { ...extra, crawl: await crawlAccount(db) }, reports);
}
