import type { Fields, Json } from '../../extract/answer.js';
import type { ChangeSample, RecordSample } from '../../store/samples.js';
import { changedNames } from '../change-text.js';
import { flatText } from '../document-text.js';
import { counted, fieldsText, figure, shortened } from '../terminal.js';
import { type Content, html, link, type Markup } from './markup.js';
import { grid, rest, section, tiles } from './parts.js';

const MOST_COLUMNS = 12;

const shown = (value: Json | undefined): string => shortened(flatText(value));

/** The report's script shows the box, and filters the table after it. */
export const searchable = (what: string, table: Markup): Markup =>
  html`<div class="sample"><p hidden><input type="search" placeholder="Search these ${what}" aria-label="Search these ${what}">
<output></output></p>${table}</div>`;

export function recordsSection(sample: readonly RecordSample[], all: number): Content {
  const names = [...new Set(sample.flatMap(({ fields }) => Object.keys(fields)))];
  const columns = names.slice(0, MOST_COLUMNS);
  const rows = sample.map(({ url, fields }) =>
    columns.map((name, column) => {
      const text = Object.hasOwn(fields, name) ? shown(fields[name]) : '';
      return column === 0 && url ? link(url, text || url) : text;
    }),
  );
  const part = [
    all > sample.length && `the first ${figure(sample.length)} of ${counted(all, 'record')}`,
    names.length > columns.length && `${columns.length} of ${figure(names.length)} fields`,
  ].filter(Boolean);
  const note =
    part.length > 0 &&
    html`Here are ${part.join(', and ')}. All are in <code>records.jsonl</code>, and <code>deeptrawl search</code> looks through them.`;
  return sample.length > 0 && section('Records', note, searchable('records', grid(columns.map(shortened), rows)));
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
    tiles([
      ['Added', added],
      ['Changed', changed],
      ['Removed', removed],
    ]),
    grid(['Change', 'Record'], rows),
    rest(rows.length, added + changed + removed, 'changes.jsonl'),
  );
}
