import type { UrlReason } from '../../frontier/states.js';
import type { PageSample } from '../../store/samples.js';
import type { CrawlAccount, PageChanges } from '../crawl-report.js';
import { REASONS } from '../crawl-summary.js';
import { counted, figure, shortened } from '../terminal.js';
import { type Renderable, html, link } from './markup.js';
import { advice, bars, changeTiles, grid, section } from './parts.js';
import { searchable } from './records.js';
import { failureList } from './troubles.js';

function reasonsSection(heading: string, note: string, counts: Partial<Record<UrlReason, number>>): Renderable {
  const items = Object.entries(counts).map(([reason, value]) => ({ name: REASONS[reason as UrlReason], value }));
  return items.length > 0 && section(heading, note, bars(items));
}

export function crawlSections({ visited, notQueued, traps }: CrawlAccount): Renderable {
  const trapRows = traps.map(({ pattern, example, trap, addresses }) => [
    link(example, shortened(pattern)),
    REASONS[trap],
    addresses,
  ]);
  const remedy = advice('If one of these holds real content, crawl with --full.');
  return [
    reasonsSection('Page classes', 'What the visited addresses turned out to be.', visited),
    reasonsSection('Left alone', 'Addresses that are known, and will not be visited.', notQueued),
    traps.length > 0 && section('Traps avoided', false, grid(['Addresses like', 'Why', 'Left'], trapRows), remedy),
  ];
}

export const failedPagesSection = ({ failures, failed }: Pick<CrawlAccount, 'failures' | 'failed'>): Renderable =>
  failures > 0 &&
  section(
    'Pages that failed',
    failures > failed.length && `The first ${figure(failed.length)} of ${figure(failures)}.`,
    failureList(failed, 'Run the same command again to try them once more. If the site is overloaded, raise --delay.'),
  );

export const pageChangesSection = ({ added, changed, unchanged, removed }: PageChanges): Renderable =>
  changed + unchanged + removed > 0 &&
  section('Changes to pages', false, changeTiles({ added, changed, removed, unchanged }));

export function pagesSection(sample: readonly PageSample[], all: number): Renderable {
  const rows = sample.map(({ url, title, beginning }) => [link(url, shortened(title || url)), beginning]);
  const note =
    all > rows.length &&
    html`Here are the first ${figure(rows.length)} of ${counted(all, 'page')}. All are in <code>pages.jsonl</code>.`;
  return rows.length > 0 && section('Pages', note, searchable('pages', grid(['Page', 'Begins'], rows)));
}
