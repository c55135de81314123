import type { HarvestAccount } from '../report.js';
import { counted, figure } from '../terminal.js';
import { html, type Markup } from './markup.js';
import { section } from './parts.js';

const MOST_STEPS = 5;

/** Round figures from 0 up to the first that is at least `most`. */
function ticksTo(most: number): number[] {
  const least = Math.max(1, most / MOST_STEPS);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= least) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, index) => index * step);
}

/** The plot stretches to any width. Its labels are text beside it, and keep their size. */
export function curveSection({ curve, plan: { pageSize, coverage } }: HarvestAccount): Markup {
  const [requests, records] = curve.at(-1) ?? [0, 0];
  const goal = coverage.verdict === 'estimated' ? coverage.estimate : null;
  const across = ticksTo(requests);
  const up = ticksTo(Math.max(records, goal ?? 0));
  const x = (value: number): string => ((100 * value) / (across.at(-1) ?? 1)).toFixed(2);
  const y = (value: number): string => (100 - (100 * value) / (up.at(-1) ?? 1)).toFixed(2);
  const path = `M0 100${curve.map(([spent, found]) => `L${x(spent)} ${y(found)}`).join('')}`;
  const summary = `${counted(records, 'record')} in ${counted(requests, 'request')}`;
  const labels = (ticks: number[]): Markup[] => ticks.map((tick) => html`<span>${figure(tick)}</span>`);
  return section(
    'Records against requests',
    false,
    html`<figure class="curve"><div class="up">${labels(up)}</div>
<svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${summary}">
<path class="rule" d="${up.map((tick) => `M0 ${y(tick)}H100`).join('')}"/>
<path class="area" d="${path}V100Z"/>
${goal !== null && html`<path class="goal" d="M0 ${y(goal)}H100"/>`}
${pageSize !== null && html`<path class="ideal" d="M0 100L${x(records / pageSize)} ${y(records)}"/>`}
<path class="found" d="${path}"/></svg>
<div class="across">${labels(across)}</div>
<figcaption><span class="found">${summary}</span>
${pageSize !== null && html`<span class="ideal">at best, ${figure(pageSize)} a request</span>`}
${goal !== null && html`<span class="goal">estimated total</span>`}</figcaption></figure>`,
  );
}
