import type { UrlReason } from '../frontier/states.js';
import { type CrawlAccount, pageCount } from './crawl-report.js';
import { counted, figure, present, type SummaryRow, some } from './terminal.js';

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
  action: 'that may act on a record (--trust-links follows them)',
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

export const failureRows = ({ failures, failed }: Pick<CrawlAccount, 'failures' | 'failed'>): SummaryRow[] =>
  present([['Failed', failures > 0 && `${figure(failures)}: ${some(failed.map(({ reason }) => reason))}`]]);

export function accountRows(account: CrawlAccount): SummaryRow[] {
  const { pages, visited, waiting, notQueued, traps } = account;
  const trapTexts = traps.map(({ pattern, addresses, trap }) => `${pattern} (${figure(addresses)} ${REASONS[trap]})`);
  return present([
    ['Pages', `${figure(pageCount(account))}: ${figure(pages.fresh)} fresh, ${figure(pages.expired)} expired`],
    ['Visited', byReason(visited)],
    ['Waiting', counted(waiting, 'address', 'addresses')],
    ['Not queued', byReason(notQueued)],
    ['Traps', traps.length > 0 && `${some(trapTexts)}. --full visits them too`],
    ...failureRows(account),
  ]);
}
