import type { Coverage, Gap, PlanSummary, Role } from '../discovery/plan.js';
import { flatColumns, percent, typeText } from './column-report.js';
import { type HarvestAccount, type Lookups, recordsMet, type SourceReport } from './report.js';
import { changesText, counted, figure, joined, present, type SummaryRow, some } from './terminal.js';

const IDLE_ROLES: readonly Role[] = ['sorts', 'page-size', 'nothing'];

export const ROLES: Readonly<Record<Role, string>> = {
  selects: 'selects records',
  keywords: 'takes keywords',
  prefix: 'takes a prefix',
  from: 'starts a range',
  to: 'ends a range',
  sorts: 'sorts',
  'page-size': 'sets the page size',
  nothing: 'does nothing',
  untested: 'not tested',
};

export function sourceRows(source: SourceReport): SummaryRow[] {
  const { harvest, changes, coverage, lookups } = source;
  if (!harvest) return source.error ? troubleRows(source) : [['Records', 'not reached in this run']];
  const { plan, requests, unconfirmed, skipped, linksLeftAlone = 0 } = harvest;
  const met = recordsMet(source);
  const pages = fewestRequests(harvest, met);
  const fewest = pages ? ` (fewest possible: ${figure(pages)})` : '';
  const cut = plan.gaps.filter(({ outcome }) => outcome === 'cut' || outcome === 'refused');
  const unchecked = plan.gaps.filter(({ outcome }) => outcome === 'unchecked');
  const kept = `${counted(unconfirmed, 'earlier record')} not met this time, and not shown to be gone`;
  const left = `${counted(skipped, 'page or file', 'pages or files')}: not found, excluded or over a limit`;
  const leftAlone = `${counted(linksLeftAlone, 'link')} that may act on a record; if they only read, pass --trust-links`;
  const isAnswered = lookups && coverage.verdict === 'complete';
  return present([
    ...planRows(plan),
    ['Lookups', lookups && lookupsText(lookups)],
    ['Records', `${figure(met)} in ${counted(requests, 'request')}${fewest}`],
    ['Coverage', isAnswered ? 'complete: every question was answered' : verdictText(coverage, met)],
    ['Evidence', plan.evidence?.join('; ')],
    ['Unchecked', some(unchecked.map((gap) => (Object.keys(gap.query).length > 0 ? gapText(gap, plan) : gap.reason)))],
    ['Unopened', some(cut.map((gap) => gapText(gap, plan)))],
    ['Changes', changes && changesText(changes)],
    ['Kept', unconfirmed > 0 && kept],
    ['Skipped', skipped > 0 && left],
    ['Left alone', linksLeftAlone > 0 && leftAlone],
    ...troubleRows(source),
    ...warningRows(source),
  ]);
}

const lookupsText = ({ asked, found, notFound, failed }: Lookups): string =>
  `${figure(asked)} asked: ${figure(found)} found, ${figure(notFound)} not found, ${figure(failed)} failed`;

type Columns = Pick<SourceReport, 'source' | 'columns' | 'warnings'>;

const warningRows = ({ warnings = [] }: Columns): SummaryRow[] => warnings.map((warning) => ['Warning', warning]);

export function columnRows(source: Columns): SummaryRow[] {
  const each = flatColumns(source.columns).map((one) => `${one.name}: ${typeText(one)}, ${percent(one.filled)} filled`);
  return [['Source', source.source], ...each.map((text): SummaryRow => ['Column', text]), ...warningRows(source)];
}

/** Undefined where it is not known, or the page holds its records and turns its pages without a request. */
export function fewestRequests({ plan, requests }: HarvestAccount, records: number): number | undefined {
  const pages = plan.pageSize ? Math.ceil(records / plan.pageSize) : 0;
  return pages > 0 && pages <= requests ? pages : undefined;
}

export function planRows(plan: PlanSummary): SummaryRow[] {
  const { inputs, pageSize, cap, templates, keywords } = plan;
  const used = inputs.filter(({ role }) => !IDLE_ROLES.includes(role));
  const idle = inputs.filter(({ role }) => role === 'nothing').map(({ name }) => labelOf(plan, name));
  const form = used.map(({ name, values }) => labelOf(plan, name) + (values ? ` (${figure(values)})` : '')).join(' · ');
  const grown = templates.filter((template) => template.informative && template.inputs.length > 0);
  const idleText = idle.length > 0 && `${idle.join(', ')} ${idle.length > 1 ? 'select' : 'selects'} nothing`;
  const words = keywords.map(({ word }) => word);
  return present([
    ['Form', joined([form, idleText], '; ')],
    ['Limit', joined([pageSize && `${figure(pageSize)} a page`, cap && `${figure(cap)} a query`], ', ')],
    ['Templates', grown.map((template) => template.inputs.map((name) => labelOf(plan, name)).join(' × ')).join(' → ')],
    ['Keywords', some(words, ', ')],
  ]);
}

export function verdictText({ verdict, basis, estimate, low, high }: Coverage, records: number): string {
  if (verdict === 'complete') {
    return `complete: every slice was read to its end${basis === 'total' ? ', and the totals add up' : ''}`;
  }
  if (verdict === 'unknown' || !estimate) return 'unknown: nothing shows how many records there are';
  const share = `${Math.min(100, Math.floor((1000 * records) / estimate) / 10)}%`;
  if (low === null || high === null || low === high) return `estimated: ${share} of ${figure(estimate)}`;
  return `estimated: ${share} of about ${figure(estimate)} (${figure(low)} to ${figure(high)})`;
}

export function troubleRows({ error, failures, harvest }: SourceReport): SummaryRow[] {
  if (!harvest) return present([['Failed', error]]);
  const { plan, failed } = harvest;
  const queries = plan.gaps.filter(({ outcome }) => outcome === 'failed' || outcome === 'blocked');
  const listed = some([
    ...queries.map((gap) => gapText(gap, plan)),
    ...failed.map(({ url, reason }) => `${url} (${reason})`),
  ]);
  return present([
    ['Halted', error],
    ['Failed', failures > 0 && `${figure(failures)}, which the same command tries again${listed && `: ${listed}`}`],
  ]);
}

export const queryText = (query: Gap['query'], plan: PlanSummary): string =>
  Object.entries(query)
    .map(([name, value]) => `${labelOf(plan, name)}=${value}`)
    .join(', ') || 'the empty search';

const gapText = ({ query, reason, hidden }: Gap, plan: PlanSummary): string =>
  `${queryText(query, plan)} (${hidden ? `hides ${figure(hidden)}` : reason})`;

export const labelOf = ({ inputs }: PlanSummary, name: string): string =>
  inputs.find((input) => input.name === name)?.label || name;
