import type { Gap, PlanSummary } from '../../discovery/plan.js';
import type { Failure, SourceReport } from '../report.js';
import { queryText } from '../summary.js';
import { counted, shortened } from '../terminal.js';
import { type Renderable, html, link } from './markup.js';
import { advice, grid, rest, section } from './parts.js';

const GAPS_SHOWN = 20;
const TRY_AGAIN = 'Run the same command again: it repeats only what failed. If the site is overloaded, raise --delay.';

const OUTCOMES: Record<Gap['outcome'], { readonly heading: string; readonly remedy: string }> = {
  blocked: {
    heading: 'Blocked',
    remedy: 'The site turned deeptrawl away. Ask its owner for access, or try later with a longer --delay.',
  },
  failed: { heading: 'Failed', remedy: TRY_AGAIN },
  refused: {
    heading: 'Refused',
    remedy: 'The site would not take these values. Try the query by hand, and pin what the form requires with --set.',
  },
  unchecked: {
    heading: 'Not shown to be complete',
    remedy: 'No record is known to be missing here, but the site gave no way to rule it out.',
  },
  cut: {
    heading: 'Cut off',
    remedy:
      'The site did not show all that these queries match. If the form takes words, suggest some with --seeds. If the site has a finer search, harvest that too.',
  },
};

function gapLists(plan: PlanSummary): Renderable[] {
  return Object.entries(OUTCOMES).map(([outcome, { heading, remedy }]) => {
    const gaps = plan.gaps.filter((gap) => gap.outcome === outcome);
    const rows = gaps
      .toSorted((a, b) => (b.hidden ?? 0) - (a.hidden ?? 0))
      .slice(0, GAPS_SHOWN)
      .map(({ query, reason, hidden }) => [queryText(query, plan), shortened(reason), hidden ?? 'unknown']);
    return (
      gaps.length > 0 && [
        html`<h3>${heading}: ${counted(gaps.length, 'query', 'queries')}</h3>`,
        advice(remedy),
        grid(['Query', 'Why', 'Records hidden'], rows),
        rest(rows.length, gaps.length, 'report.json'),
      ]
    );
  });
}

export function failureList(failed: readonly Failure[], remedy = TRY_AGAIN): Renderable {
  const rows = failed.map(({ url, reason }) => [link(url), shortened(reason)]);
  return rows.length > 0 && [advice(remedy), grid(['Address', 'Why'], rows)];
}

export function troublesSection({ error, harvest, warnings = [] }: SourceReport): Renderable {
  const { failed = [], skipped = 0, unconfirmed = 0 } = harvest ?? {};
  const parts = [
    ...[error, ...warnings].map((text) => text && html`<p class="advice">${text}</p>`),
    ...(harvest ? gapLists(harvest.plan) : []),
    failed.length > 0 && [html`<h3>Pages and files that failed</h3>`, failureList(failed)],
    skipped > 0 &&
      html`<p>Skipped ${counted(skipped, 'page or file', 'pages or files')}: not found, excluded by robots.txt or over a limit.</p>`,
    unconfirmed > 0 &&
      html`<p>Kept ${counted(unconfirmed, 'earlier record')} that this harvest did not meet: only proof of a removal drops a record.</p>`,
  ].filter(Boolean);
  return parts.length > 0 && section('What needs attention', false, parts);
}
