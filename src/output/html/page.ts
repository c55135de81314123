import { hash } from 'node:crypto';
import { readViews, type Views } from '../../store/columns.js';
import { changeSample, pageSample, recordSample } from '../../store/samples.js';
import type { Database } from '../../store/store.js';
import { VERSION } from '../../version.js';
import { type AnyReport, pageCount } from '../crawl-report.js';
import { recordsMet, type SourceReport } from '../report.js';
import { fewestRequests } from '../summary.js';
import { crawlSections, failedPagesSection, pageChangesSection, pagesSection } from './crawl.js';
import { curveSection } from './curve.js';
import { makeSamplesSearchable } from './in-page.js';
import { type Renderable, html, link, type Markup, trusted } from './markup.js';
import { grid, rest, section, tiles } from './parts.js';
import { evidenceSection, inputsSection, keywordsSection, templatesSection } from './plan.js';
import { changesSection, columnsSection, recordsSection } from './records.js';
import { STYLE } from './style.js';
import { troublesSection } from './troubles.js';
import { formsVerdict, type Verdict, verdictOf } from './verdict.js';

/** These bound the file's size and the time to write it, however large the store is. */
const SHOWN = { records: 500, pages: 200, changesOfAKind: 20, formsInDetail: 25, formsListed: 500 };
const TONES: readonly Verdict['tone'][] = ['poor', 'fair', 'good'];

interface Context {
  readonly db: Database;
  readonly views: Views;
  readonly report: AnyReport;
}

/** report.html: one file that loads nothing. Its policy would stop any script but its own. */
export async function reportHtml(db: Database, report: AnyReport): Promise<string> {
  const verdict = verdictOf(report);
  const context = { db, views: await readViews(db), report };
  const only = report.sources.length === 1 && !hasPages(report) ? report.sources[0] : undefined;
  const script = `(${makeSamplesSearchable.toString()})()`;
  const digest = hash('sha256', script, 'base64');
  const written = new Date().toISOString().slice(0, 16).replace('T', ' ');
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${digest}'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdict.sentence} · deeptrawl</title><style>${trusted(STYLE)}</style></head>
<body><header><p>${tag(verdict)} ${only && link(only.url, only.source)}</p>
<h1>${verdict.sentence}</h1><p class="note">${verdict.detail}</p>${headlineFigures(report, only)}</header>
<main>${only ? await sourceSections(context, only, SHOWN.records) : await folderSections(context)}</main>
<footer>Written by deeptrawl ${VERSION} at ${written} UTC. The same figures are in <code>report.json</code>.</footer>
<script>${trusted(script)}</script></body></html>
`.source;
}

const hasPages = ({ crawl }: AnyReport): boolean => crawl !== undefined && pageCount(crawl) > 0;

const tag = ({ tone, label }: Verdict): Markup => html`<span class="tag ${tone}">${label}</span>`;

function headlineFigures(report: AnyReport, only?: SourceReport): Markup {
  const { crawl, refresh, records, requests, sources } = report;
  if (only?.harvest && !refresh) {
    const fewest = fewestRequests(only.harvest, recordsMet(only));
    return tiles([
      ['Records', recordsMet(only)],
      ['Requests', only.harvest.requests],
      fewest !== undefined && ['Fewest possible', fewest],
      ['Asked through', only.harvest.mode === 'http' ? 'HTTP' : 'browser'],
    ]);
  }
  return tiles([
    crawl !== undefined && hasPages(report) && ['Pages', pageCount(crawl)],
    sources.length > 0 && ['Records', records],
    sources.length > 0 && ['Forms', sources.length],
    ['Requests in this run', requests],
    crawl !== undefined && crawl.waiting > 0 && ['Waiting', crawl.waiting],
  ]);
}

async function folderSections(context: Context): Promise<Renderable> {
  const { crawl, refresh, pageChanges } = context.report;
  return [
    pageChanges && pageChangesSection(pageChanges),
    crawl && [
      failedPagesSection(refresh ?? crawl),
      crawlSections(crawl),
      pagesSection(await pageSample(context.db, SHOWN.pages), pageCount(crawl)),
    ],
    await formsSections(context),
  ];
}

/** The forms that fared worst come first. */
async function formsSections(context: Context): Promise<Renderable> {
  const forms = context.report.sources
    .map((source) => ({ source, verdict: formsVerdict([source], source) }))
    .sort((a, b) => TONES.indexOf(a.verdict.tone) - TONES.indexOf(b.verdict.tone));
  const rows = forms
    .slice(0, SHOWN.formsListed)
    .map(({ source, verdict }) => [tag(verdict), link(source.url, source.source), source.records, source.requests]);
  const list = [grid(['Verdict', 'Form', 'Records', 'Requests'], rows), rest(rows.length, forms.length, 'report.json')];
  const parts: Renderable[] = [forms.length > 1 && section('Forms', false, list)];
  const detailed = forms.slice(0, SHOWN.formsInDetail);
  for (const { source, verdict } of detailed) {
    const sections = await sourceSections(context, source, Math.ceil(SHOWN.records / detailed.length));
    parts.push(html`<details${parts.length === 1 && html` open`}><summary>${tag(verdict)} ${source.source}</summary>
<p>${verdict.sentence} ${verdict.detail}</p>${sections}</details>`);
  }
  return parts;
}

async function sourceSections(
  { db, views, report }: Context,
  source: SourceReport,
  records: number,
): Promise<Renderable> {
  const { harvest } = source;
  const refreshed = report.refresh?.sources.find((other) => other.source === source.source);
  const changes = harvest && (await changeSample(db, views, source.source, SHOWN.changesOfAKind));
  const sample = await recordSample(db, views, source.source, records);
  // A refresh is run for its changes, and the rest tells of the harvest before it.
  const news = changes && changesSection(changes);
  return [
    refreshed && [troublesSection({ ...refreshed, warnings: source.warnings }), news],
    harvest && evidenceSection(harvest.plan),
    harvest && [curveSection(harvest), templatesSection(harvest.plan), keywordsSection(harvest.plan)],
    !refreshed && troublesSection(source),
    columnsSection(source, sample),
    recordsSection(source, sample),
    !refreshed && news,
    harvest && inputsSection(harvest.plan),
  ];
}
