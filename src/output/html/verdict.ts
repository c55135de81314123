import { sum } from '../../collections.js';
import { type AnyReport, type CrawlAccount, pageCount, type RefreshAccount } from '../crawl-report.js';
import { type Report, recordsMet, type SourceReport } from '../report.js';
import type { Stopped } from '../../errors.js';
import type { ChangeCounts } from '../../store/changes.js';
import { verdictText } from '../summary.js';
import { counted, figure, joined } from '../terminal.js';

export interface Verdict {
  readonly tone: 'good' | 'fair' | 'poor';
  /** A word or two. */
  readonly label: string;
  readonly sentence: string;
  readonly detail: string;
}

const STOPS: Partial<Record<Stopped, string>> = {
  limit: 'The run stopped at its limit. Run the same command to go on.',
  interrupted: 'The run was interrupted. Run the same command to go on.',
  blocked: 'A site blocked the run.',
  coverage: 'Keyword mining stopped at its goal, which --coverage sets.',
};

const changed = (counts?: ChangeCounts | null): number => (counts ? counts.added + counts.changed + counts.removed : 0);

const changesIn = (sources: readonly SourceReport[]): number => sum(sources, ({ changes }) => changed(changes));

const failuresIn = (sources: readonly SourceReport[]): number => sum(sources, ({ failures }) => failures);

export function verdictOf(report: AnyReport): Verdict {
  const { crawl, refresh, sources, stopped } = report;
  const forms = formsVerdict(sources, report);
  const isOfPages = crawl && (pageCount(crawl) > 0 || sources.length === 0);
  const own = refresh ? refreshVerdict(report, refresh) : isOfPages ? crawlVerdict(crawl, stopped) : undefined;
  const { tone, label, sentence, detail } = own ?? forms;
  const formsToo = own && sources.length > 0;
  const details = [
    detail,
    formsToo && `${refresh ? 'At the last harvest: ' : ''}${forms.sentence}`,
    !refresh && newsOf(sources),
    !refresh && STOPS[stopped],
    ...(report.unmet ?? []),
  ];
  return {
    tone: stopped === 'blocked' ? 'poor' : formsToo && tone === 'good' && !refresh ? forms.tone : tone,
    label: stopped === 'blocked' ? 'Blocked' : label,
    sentence,
    detail: joined(details, ' '),
  };
}

function newsOf(sources: readonly SourceReport[]): string {
  const [changes, failures] = [changesIn(sources), failuresIn(sources)];
  const news = [
    changes > 0 && `${counted(changes, 'record was', 'records were')} added, changed or removed.`,
    failures > 0 && `${counted(failures, 'query, page or file', 'queries, pages or files')} kept failing.`,
  ];
  return joined(news, ' ');
}

export function formsVerdict(sources: readonly SourceReport[], { coverage }: Pick<Report, 'coverage'>): Verdict {
  const met = sum(sources, recordsMet);
  const records = counted(met, 'record');
  const forms = sources.length === 1 ? 'the form' : counted(sources.length, 'form');
  if (!sources.some(({ harvest }) => harvest)) {
    const label = sources.some(({ error }) => error) ? 'Failed' : 'Not begun';
    return { tone: 'poor', label, sentence: 'No form was harvested in this run.', detail: '' };
  }
  if (coverage.verdict === 'complete') {
    const totals = coverage.basis === 'total' ? ', and the site’s own totals add up' : '; no total confirms the count';
    const sentence = met > 1 ? `Got all ${records} behind ${forms}.` : `Got all there is behind ${forms}: ${records}.`;
    return { tone: 'good', label: 'Complete', sentence, detail: `Every slice was read to its end${totals}.` };
  }
  if (coverage.verdict === 'unknown' || !coverage.estimate) {
    const sentence = `Got ${records} from ${forms}, and there may be more.`;
    return { tone: 'fair', label: 'Unknown', sentence, detail: 'Nothing shows how many records there are.' };
  }
  const share = verdictText(coverage, met).replace(/^\w+: /, '');
  const detail = 'Not every slice was read to its end, so some records may be missing.';
  return { tone: 'fair', label: 'Estimated', sentence: `Got ${records} from ${forms}: ${share}.`, detail };
}

function crawlVerdict(crawl: CrawlAccount, stopped: Stopped): Verdict {
  const { waiting, failures } = crawl;
  const pages = pageCount(crawl);
  const left =
    waiting > 0 ? `${counted(waiting, 'address is', 'addresses are')} still waiting` : 'no address is waiting';
  const isDone = waiting === 0 && stopped !== 'limit' && stopped !== 'interrupted';
  return {
    tone: pages === 0 ? 'poor' : isDone && failures === 0 ? 'good' : 'fair',
    label: isDone ? 'Crawled' : 'Unfinished',
    sentence: `Got ${counted(pages, 'distinct page')}, and ${left}.`,
    detail: failures > 0 ? `${counted(failures, 'address', 'addresses')} kept failing.` : '',
  };
}

function refreshVerdict({ pageChanges, crawl, stopped }: AnyReport, refresh: RefreshAccount): Verdict {
  const pages = changed(pageChanges);
  const records = changesIn(refresh.sources);
  const failures = refresh.failures + failuresIn(refresh.sources);
  const found = [pages > 0 && counted(pages, 'page'), records > 0 && counted(records, 'record')].filter(Boolean);
  const details = [
    stopped !== 'finished' && `Only a part was revisited, chosen by the ${refresh.policy} policy.`,
    failures > 0 && `${figure(failures)} kept failing.`,
    crawl && crawl.pages.expired > 0 && `${counted(crawl.pages.expired, 'page is', 'pages are')} likely to be stale.`,
  ];
  return {
    tone: failures > 0 ? 'fair' : 'good',
    label: 'Refreshed',
    sentence: found.length > 0 ? `Found ${found.join(' and ')} added, changed or removed.` : 'Found no changes.',
    detail: joined(details, ' '),
  };
}
