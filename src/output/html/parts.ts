import { capitalised, figure } from '../terminal.js';
import { type Renderable, html, type Markup } from './markup.js';

export const section = (heading: string, note: Renderable, ...content: Renderable[]): Markup =>
  html`<section><h2>${heading}</h2>${note && html`<p class="note">${note}</p>`}${content}</section>`;

/** A column of numbers is set flush right. A wide table scrolls by itself. */
export function grid(headings: readonly string[], rows: readonly (readonly Renderable[])[]): Markup {
  const kindOf = (column: number): string => (rows.some((row) => typeof row[column] === 'number') ? 'number' : 'text');
  const kinds = headings.map((_, column) => kindOf(column));
  const cell = (value: Renderable, column: number): Markup =>
    html`<td class="${kinds[column]}"><bdi>${typeof value === 'number' ? figure(value) : value}</bdi></td>`;
  return html`<div class="scroll" tabindex="0"><table>
<thead><tr>${headings.map((heading, column) => html`<th class="${kinds[column]}">${heading}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody></table></div>`;
}

type Tile = readonly [name: string, value: number | string];

const tile = ([name, value]: Tile): Markup =>
  html`<div><dt>${name}</dt><dd>${typeof value === 'number' ? figure(value) : value}</dd></div>`;

/** Large figures side by side. */
export const tiles = (figures: readonly (Tile | false)[]): Markup =>
  html`<dl class="tiles">${figures.map((one) => one && tile(one))}</dl>`;

/** A tile for each kind of change. */
export const changeTiles = (counts: Readonly<Record<string, number>>): Markup =>
  tiles(Object.entries(counts).map(([kind, count]) => [capitalised(kind), count]));

export const bar = (value: number, most: number): Markup =>
  html`<span class="bar"><span style="width:${((100 * value) / Math.max(1, most)).toFixed(1)}%"></span></span>`;

interface Bar {
  readonly name: string;
  readonly value: number;
  readonly note?: string;
}

export function bars(items: readonly Bar[]): Markup {
  const most = Math.max(...items.map(({ value }) => value));
  const row = ({ name, value, note }: Bar): Markup =>
    html`<li class="measure"><span><bdi>${name}</bdi> <small>${note}</small></span>${bar(value, most)}<b>${figure(value)}</b></li>`;
  return html`<ul class="bars">${items.map(row)}</ul>`;
}

/** Says so where a list shows only its beginning. */
export const rest = (shown: number, all: number, file: string): Renderable =>
  all > shown && html`<p class="note">${figure(all - shown)} more in <code>${file}</code>.</p>`;

/** What to do about something. Options in `text` are set as code. */
export const advice = (text: string): Markup =>
  html`<p class="advice">${text.split(/(--[a-z-]+)/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}</p>`;
