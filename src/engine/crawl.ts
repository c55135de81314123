import { join } from 'node:path';
import { type CrawlOptions, crawlOptions } from '../input/crawl-options.js';
import { type CrawlAccount, crawlAccount, type PageChanges } from '../output/crawl-report.js';
import { linesOf, replaceFile } from '../output/files.js';
import { type Report, type SourceReport, worstEnding } from '../output/report.js';
import type { Stopped } from '../errors.js';
import { currentPages } from '../store/crawl/pages.js';
import { beginCrawl, endCrawl, startFailure } from './crawl/pass.js';
import { crawlShare } from './crawl/session.js';
import { checkCall, type RunControls } from './events.js';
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
  const [settings, controls] = checkCall(crawlOptions, options);
  return withRun(settings, controls, async (run) => {
    await beginCrawl(run.store, settings);
    const share = await crawlShare(run, settings);
    const cutShort = share.stopped === 'limit' || share.stopped === 'interrupted';
    const unfinished = await endCrawl(run.store, settings, cutShort);
    // A limit that was met with the last page stopped nothing.
    const ending = share.stopped === 'limit' && unfinished.length === 0 ? 'finished' : share.stopped;
    const stopped = worstEnding([ending, ...share.reports.map((report) => report.stopped)]);
    const report = await writeCrawlOutputs(run, { stopped, pageChanges: share.changes }, share.reports);
    const failure = share.pages === 0 && !cutShort && (await startFailure(run.store.db, settings));
    if (failure) throw failure;
    return report;
  });
}

/** Rewrites all of the folder's files, pages.jsonl included. */
export async function writeCrawlOutputs<Extra extends { readonly stopped: Stopped }>(
  run: Run,
  extra: Extra,
  reports?: readonly SourceReport[],
): Promise<CrawlReport & Extra> {
  const { db } = run.store;
  const lines = linesOf(currentPages(db), ({ id, ...page }) => JSON.stringify(page));
  await replaceFile(join(run.options.out, 'pages.jsonl'), lines);
  return writeOutputs(run, { ...extra, crawl: await crawlAccount(db) }, reports);
}
