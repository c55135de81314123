import type { Survey, UrlFindings } from '../engine/inspect-url.js';
import { planRows, ROLES } from '../output/summary.js';
import { counted, fieldsText, figure, type Row, table } from '../output/terminal.js';

const SHOWN_RECORDS = 3;

/** `inspect` for a person. */
export function inspectionOf(target: string, { forms, records, next, survey, note }: UrlFindings): string {
  const searching = forms.filter(({ search }) => search).map(({ index }) => index + 1);
  const which = searching.length > 0 ? `search form: number ${searching.join(', ')}` : 'none is a search form';
  const samples = records.slice(0, SHOWN_RECORDS).map(({ fields }) => fieldsText(fields));
  const pageRows: Row[] = [
    ['Forms', forms.length > 0 ? `${figure(forms.length)}; ${which}` : 'none'],
    ['Records', figure(records.length)],
    ['Next page', next ?? 'none'],
  ];
  const rows = [
    ...(survey ? surveyRows(survey) : pageRows),
    ...under('Sample', samples),
    ...under('Note', note ? [note] : []),
  ];
  return `${table([['Page', target], ...rows])}\n`;
}

function surveyRows({ plan, mode, requests }: Survey): Row[] {
  const inputs = plan.inputs.map(({ name, label, role, values, evidence }) => {
    const title = label && label !== name ? `${label} (${name})` : name;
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

const under = (heading: string, lines: readonly string[]): Row[] =>
  lines.map((line, i) => [i === 0 ? heading : '', line]);
