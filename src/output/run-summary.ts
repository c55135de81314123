// What a harvest, crawl or refresh prints at its end.
import { join } from 'node:path';
import { type AnyReport, pageCount, type RefreshAccount } from './crawl-report.js';
import { accountRows, failureRows } from './crawl-summary.js';
import { sourceRows, troubleRows } from './summary.js';
import { changesText, figure, present, printable, type SummaryRow, table } from './terminal.js';

/** The folder's report with only the sources that the command worked on. */
export function ownPart(report: AnyReport, urls: readonly string[] = []): AnyReport {
  if (report.refresh) return { ...report, sources: report.refresh.sources };
  return report.crawl ? report : { ...report, sources: report.sources.filter(({ url }) => urls.includes(url)) };
}

/** What is still worth saying under `--quiet`. */
export function errorLines({ sources, crawl, refresh, unmet = [] }: AnyReport): string {
  const troubled = sources.filter(({ failures, stopped }) => failures > 0 || stopped === 'blocked');
  const errors = [
    ...troubled.flatMap((source) => troubleRows(source).map(([, text]) => `${source.source}: ${text}`)),
    ...((refresh ?? crawl)?.failed ?? []).map(({ reason }) => reason),
    ...unmet,
  ];
  return errors.map((error) => printable(`error: ${error}`)).join('\n');
}

export function summaryOf(report: AnyReport, out: string, command?: string): string {
  const { sources, crawl, refresh, pageChanges } = report;
  if (refresh) return table([...refreshRows(report, refresh), ...closingRows(report, out, [''])]);
  const [only] = sources;
  const forms = sources.map((source): SummaryRow[] => [['Source', source.source], ...sourceRows(source)]);
  if (!crawl) {
    const closing = closingRows(report, out, [...(command === 'lookup' ? ['lookups.csv'] : []), 'records.jsonl']);
    if (only && sources.length === 1) return table([...sourceRows(only), ...closing]);
    return [...forms, closing].map(table).join('\n\n');
  }
  const isRepeat = pageChanges && pageChanges.changed + pageChanges.unchanged + pageChanges.removed > 0;
  const closing = present([
    ...accountRows(crawl),
    ['Changes', isRepeat && changesText(pageChanges)],
    ['Requests', figure(report.requests)],
    ...closingRows(report, out, report.records > 0 ? ['pages.jsonl', 'records.jsonl'] : ['pages.jsonl']),
  ]);
  return [...forms, closing].map(table).join('\n\n');
}

export const unmetRows = ({ unmet = [] }: AnyReport): SummaryRow[] => unmet.map((sentence) => ['Unmet', sentence]);

function closingRows(report: AnyReport, out: string, files: readonly string[]): SummaryRow[] {
  const cause = report.stopped === 'limit' ? 'at the limit' : report.stopped === 'interrupted' && 'on request';
  return present([
    ['Stopped', cause && `${cause}. Run the same command to go on.`],
    ...unmetRows(report),
    ['Output', files.map((name) => join(out, name)).join(', ')],
    ['Report', join(out, 'report.html')],
  ]);
}

function refreshRows({ crawl, pageChanges, requests }: AnyReport, refresh: RefreshAccount): SummaryRow[] {
  const forms = refresh.sources.map(({ source, changes, error, failures }): SummaryRow => {
    const outcome = error ?? (changes ? changesText(changes) : 'not reached');
    return ['Records', `${source}: ${outcome}${failures > 0 && !error ? `; ${figure(failures)} failed` : ''}`];
  });
  return present([
    ['Pages', crawl && pageCount(crawl) > 0 && changesText(pageChanges ?? {})],
    ['Slices', refresh.slices > 0 && figure(refresh.slices)],
    ...forms,
    ...failureRows(refresh),
    ['Requests', `${figure(requests)}, chosen by ${refresh.policy}`],
  ]);
}
