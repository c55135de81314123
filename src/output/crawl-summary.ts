import { join } from 'node:path';
import type { UrlReason } from '../frontier/states.js';
import type { CrawlAccount, PageChanges, RefreshAccount } from './crawl-report.js';
import type { Report } from './report.js';
import { present, some, sourceRows, stoppedRows } from './summary.js';
import { counted, figure, type Row, table } from './terminal.js';

export const REASONS: Record<UrlReason, string> = {
  page: 'with something new',
  barren: 'with nothing new',
  copy: 'copied from another page',
  alias: 'with another canonical address',
  redirect: 'redirected',
  noindex: 'marked noindex',
  file: 'not HTML',
  sitemap: 'read as a sitemap',
  'not-found': 'not found',
  refused: 'refused',
  blocked: 'blocked',
  'nothing-new': 'behind pages with nothing new',
  copies: 'of a shape that gave only copies',
  'growing-path': 'on a path that keeps growing',
  'redirect-chain': 'in a long chain of redirects',
  'out-of-scope': 'on other sites',
  excluded: 'excluded',
  'beyond-max-depth': 'beyond --max-depth',
  unsafe: 'that could change something',
  nofollow: 'marked nofollow',
  'same-page': 'naming a known page',
  robots: 'forbidden by robots.txt',
  'private-address': 'on a private network',
  'unsupported-scheme': 'not on the web',
  'too-large': 'too large',
  'too-deep': 'nested too deep',
  'too-many-redirects': 'with too many redirects',
  'too-many-options': 'with too many options',
};

const byReason = (counts: Partial<Record<UrlReason, number>>): string =>
  Object.entries(counts)
    .map(([reason, count]) => `${figure(count)} ${REASONS[reason as UrlReason]}`)
    .join(', ');

const failureRows = ({ failures, failed }: Pick<CrawlAccount, 'failures' | 'failed'>): Row[] =>
  present([['Failed', failures > 0 && `${figure(failures)}: ${some(failed.map(({ reason }) => reason))}`]]);

export function accountRows(account: CrawlAccount): Row[] {
  const { pages, visited, waiting, notQueued, traps } = account;
  const trapTexts = traps.map(({ pattern, addresses, trap }) => `${pattern} (${figure(addresses)} ${REASONS[trap]})`);
  return present([
    ['Pages', `${figure(pages.fresh + pages.expired)}: ${figure(pages.fresh)} fresh, ${figure(pages.expired)} expired`],
    ['Visited', byReason(visited)],
    ['Waiting', counted(waiting, 'address', 'addresses')],
    ['Not queued', byReason(notQueued)],
    ['Traps', traps.length > 0 && `${some(trapTexts)}. --full visits them too`],
    ...failureRows(account),
  ]);
}

interface PagesReport extends Report {
  readonly crawl: CrawlAccount;
  readonly pageChanges?: PageChanges;
}

const changesText = (counts: Partial<PageChanges>): string =>
  Object.entries(counts)
    .map(([change, count]) => `${figure(count)} ${change}`)
    .join(', ');

/** What a crawl prints at its end. */
export function crawlSummary(report: PagesReport, out: string): string {
  const forms = report.sources.map((source) => table([['Source', source.source], ...sourceRows(source)]));
  const files = ['pages.jsonl', ...(report.records > 0 ? ['records.jsonl'] : [])].map((name) => join(out, name));
  const changes = report.pageChanges;
  const isRepeat = changes !== undefined && changes.changed + changes.unchanged + changes.removed > 0;
  const closing: Row[] = [
    ...accountRows(report.crawl),
    ...present([['Changes', isRepeat && changesText(changes)]]),
    ['Requests', figure(report.requests)],
    ...stoppedRows(report.stopped),
    ['Output', files.join(', ')],
    ['Report', join(out, 'report.html')],
  ];
  return [...forms, table(closing)].join('\n\n');
}

export function refreshSummary(report: PagesReport & { readonly refresh: RefreshAccount }, out: string): string {
  const { refresh, crawl, pageChanges = {}, requests, stopped } = report;
  const forms = refresh.sources.map(({ source, changes, error, failures }) => {
    const outcome = error ?? (changes ? changesText(changes) : 'not reached');
    return ['Records', `${source}: ${outcome}${failures > 0 && !error ? `; ${figure(failures)} failed` : ''}`] as const;
  });
  return table(
    present([
      ['Pages', crawl.pages.fresh + crawl.pages.expired > 0 && changesText(pageChanges)],
      ['Slices', refresh.slices > 0 && figure(refresh.slices)],
      ...forms,
      ...failureRows(refresh),
      ['Requests', `${figure(requests)}, chosen by ${refresh.policy}`],
      ...stoppedRows(stopped),
      ['Output', out],
      ['Report', join(out, 'report.html')],
    ]),
  );
}
