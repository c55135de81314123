import Table from 'cli-table3';
import { chunksOf } from '../collections.js';
import type { HarvestPreview, UrlFindings } from '../engine/inspect-url.js';
import { inputTitle } from '../input/pins.js';
import type { Decisions } from '../learn/decisions.js';
import { planRows, ROLES } from '../output/summary.js';
import { counted, figure, printable, type SummaryRow, shortened, table, valueText } from '../output/terminal.js';
import type { Decision } from '../recipe/decision.js';

/** What fits a terminal: records, columns side by side, characters in a cell, and candidates that were passed over. */
const SHOWN = { records: 5, columns: 4, characters: 26, others: 2 };

const HEADINGS: Record<keyof Decisions, string> = { form: 'Form', records: 'List', next: 'Pager', total: 'Total' };

/** `inspect` for a person. */
export function inspectionOf(target: string, { forms, records, next, survey, note, decisions }: UrlFindings): string {
  const searching = forms.filter(({ search }) => search).map(({ index }) => index + 1);
  const which = searching.length > 0 ? `search form: number ${searching.join(', ')}` : 'none is a search form';
  const pageRows: SummaryRow[] = [
    ['Forms', forms.length > 0 ? `${figure(forms.length)}; ${which}` : 'none'],
    ['Records', figure(records.length)],
    ['Next page', next ?? 'none'],
  ];
  const rows = [...(survey ? surveyRows(survey) : pageRows), ...under('Note', note ? [note] : [])];
  const choices = Object.entries(decisions ?? {}).flatMap(([flag, decision]) =>
    under(HEADINGS[flag as keyof Decisions], decisionLines(flag, decision)),
  );
  const blocks = [table([['Page', target], ...rows]), ...recordTables(records.slice(0, SHOWN.records)), table(choices)];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function recordTables(records: UrlFindings['records']): string[] {
  const names = [...new Set(records.flatMap(({ fields }) => Object.keys(fields)))];
  const cell = (value: unknown): string => shortened(printable(valueText(value ?? '')), SHOWN.characters);
  return chunksOf(names, SHOWN.columns).map((columns) => {
    const grid = new Table({ head: columns.map(cell), style: { head: [], border: [], compact: true } });
    grid.push(...records.map(({ fields }) => columns.map((name) => cell(fields[name]))));
    return grid.toString();
  });
}

/** In single quotes, a shell takes whatever a site put into a selector as text. */
const quoted = (value: string): string => (/^[\w.-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`);

function decisionLines(flag: string, { chosen, candidates }: Decision<string>): string[] {
  const line = (word: string, value: string, why: readonly string[] = []): string => {
    // The weights of a list's features are for --json.
    const reasons = why.filter((reason) => !/^[+-]\d/.test(reason)).join('; ');
    return `${word.padEnd(7)} --${flag} ${quoted(value)}${reasons && `   (${reasons})`}`;
  };
  const others = candidates.filter(({ value }) => value !== chosen).slice(0, SHOWN.others);
  const own = candidates.find(({ value }) => value === chosen);
  return [
    chosen === undefined ? 'none' : line('chosen', chosen, own?.why),
    ...others.map(({ value, why }) => line('or', value, why)),
  ];
}

function surveyRows({ plan, mode, requests }: HarvestPreview): SummaryRow[] {
  const inputs = plan.inputs.map(({ name, label, role, values, evidence }) => {
    const title = inputTitle({ name, label });
    return `${title}${values ? `, ${counted(values, 'value')}` : ''}: ${ROLES[role]}${evidence && `; ${evidence}`}`;
  });
  const { estimate } = plan.coverage;
  const cost = plan.expectedPages === null ? 'not known yet' : `about ${counted(plan.expectedPages, 'request')}`;
  return [
    ...under('Inputs', inputs),
    ...planRows(plan).filter(([heading]) => heading !== 'Form'),
    ['Asked', mode === 'http' ? 'over plain HTTP' : 'in the browser'],
    ['Cost', `${cost}${estimate ? ` for ${counted(estimate, 'record')}` : ''}; this look took ${figure(requests)}`],
  ];
}

const under = (heading: string, lines: readonly string[]): SummaryRow[] =>
  lines.map((line, i) => [i === 0 ? heading : '', line]);
