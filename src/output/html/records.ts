import type { Fields, Json } from '../../extract/answer.js';
import { isSubTable } from '../../recipe/columns.js';
import type { ChangeSample, RecordSample } from '../../store/samples.js';
import { changedNames } from '../change-text.js';
import { flatColumns, percent, typeText } from '../column-report.js';
import { flatText } from '../document-text.js';
import type { SourceReport } from '../report.js';
import { counted, fieldsText, figure, shortened } from '../terminal.js';
import { type Renderable, html, link, type Markup } from './markup.js';
import { changeTiles, grid, rest, section } from './parts.js';

const MOST_COLUMNS = 12;
const LISTED_COLUMNS = 100;
const SAMPLES = 3;

const shown = (value: Json | undefined): string => shortened(flatText(value));

/** The report's script shows the box, and filters the table after it. */
export const searchable = (what: string, table: Markup): Markup =>
  html`<div class="sample"><p hidden><input type="search" placeholder="Search these ${what}" aria-label="Search these ${what}">
<output></output></p>${table}</div>`;

function valuesAt(fields: Fields, [name = '', ...below]: readonly string[]): Json[] {
  const value = Object.hasOwn(fields, name) ? fields[name] : undefined;
  if (!isSubTable(value)) return below.length > 0 ? [] : [value ?? null];
  return below.length > 0 ? value.flatMap((row) => valuesAt(row, below)) : [counted(value.length, 'row')];
}

export function columnsSection({ columns }: SourceReport, sample: readonly RecordSample[]): Renderable {
  const all = flatColumns(columns);
  const rows = all.slice(0, LISTED_COLUMNS).map((column) => {
    const texts = sample.flatMap(({ fields }) => valuesAt(fields, column.path)).map((value) => flatText(value));
    const samples = [...new Set(texts.filter(Boolean))].slice(0, SAMPLES).map((text) => shortened(text, 40));
    return [shortened(column.name), typeText(column), percent(column.filled), samples.join(' · ')];
  });
  const note = html`To rename, reorder, hide or retype one, edit <code>template.json</code> and run <code>deeptrawl columns</code>.`;
  const table = grid(['Column', 'Type', 'Filled', 'Samples'], rows);
  return rows.length > 0 && section('Columns', note, table, rest(rows.length, all.length, 'report.json'));
}

export function recordsSection(source: SourceReport, sample: readonly RecordSample[]): Renderable {
  const all = source.records;
  const names = source.columns?.map(({ name }) => name) ?? Object.keys(sample[0]?.fields ?? {});
  const columns = names.slice(0, MOST_COLUMNS);
  const rows = sample.map(({ url, fields }) =>
    columns.map((name, column) => {
      const text = Object.hasOwn(fields, name) ? shown(fields[name]) : '';
      return column === 0 && url ? link(url, text || url) : text;
    }),
  );
  const headings = columns.map((name) => shortened(name));
  const part = [
    all > sample.length && `the first ${figure(sample.length)} of ${counted(all, 'record')}`,
    names.length > columns.length && `${columns.length} of ${figure(names.length)} fields`,
  ].filter(Boolean);
  const note =
    part.length > 0 &&
    html`Here are ${part.join(', and ')}. All are in <code>records.jsonl</code>, and <code>deeptrawl search</code> looks through them.`;
  return sample.length > 0 && section('Records', note, searchable('records', grid(headings, rows)));
}

function differences(before: Fields, after: Fields): Markup[] {
  return changedNames({ before, fields: after })
    .slice(0, MOST_COLUMNS)
    .map((name) => html`<div>${name}: <del>${shown(before[name])}</del> → <ins>${shown(after[name])}</ins></div>`);
}

export function changesSection({ counts, first }: ChangeSample): Markup {
  const { added, changed, removed } = counts;
  if (first.length === 0) return section('Changes', 'No record was found added, changed or removed.');
  const rows = first.map(({ change, url, fields, before }) => [
    html`<span class="tag ${change}">${change}</span>`,
    [link(url, shortened(fieldsText(fields))), before && differences(before, fields)],
  ]);
  return section(
    'Changes',
    'As the latest harvest or refresh of this form found them.',
    changeTiles(counts),
    grid(['Change', 'Record'], rows),
    rest(rows.length, added + changed + removed, 'changes.jsonl'),
  );
}
