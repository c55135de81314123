import type { PlanSummary, TemplateFinding } from '../../discovery/plan.js';
import { labelOf, ROLES } from '../summary.js';
import { capitalised, counted, figure, joined } from '../terminal.js';
import { type Renderable, html, type Markup } from './markup.js';
import { bar, bars, grid, rest, section } from './parts.js';

const KEYWORDS_SHOWN = 15;

export function evidenceSection({ evidence = [] }: PlanSummary): Renderable {
  const sentences = evidence.map((phrase) => html`<p>${capitalised(phrase)}.</p>`);
  return sentences.length > 0 && section('What the verdict rests on', false, sentences);
}

export function templatesSection(plan: PlanSummary): Renderable {
  const { templates } = plan;
  const most = Math.max(...templates.map(({ newRecords }) => newRecords));
  const branch = (parent?: TemplateFinding): Renderable => {
    const children = templates.filter((template) => parentOf(template, templates) === parent);
    return children.length > 0 && html`<ul>${children.map((child) => node(child, parent))}</ul>`;
  };
  const node = (template: TemplateFinding, parent?: TemplateFinding): Markup => {
    const { inputs, informative, queries, pages, newRecords } = template;
    const inherited = parent?.inputs.length ?? 0;
    const added = inputs.slice(inherited).map((name) => labelOf(plan, name));
    const name = `${inherited > 0 ? '× ' : ''}${added.join(' × ') || 'The empty search'}`;
    const isIdle = !informative && inputs.length > 0;
    const cost = `${counted(queries, 'query', 'queries')}, ${counted(pages, 'page')}${isIdle ? '; not informative' : ''}`;
    return html`<li><div class="measure${isIdle && ' idle'}"><span><bdi>${name}</bdi> <small>${cost}</small></span>
${bar(newRecords, most)}<b>${figure(newRecords)}</b></div>${branch(template)}</li>`;
  };
  const note = 'Each level fills in one more input. The bars are the records that its queries were the first to bring.';
  return templates.length > 0 && section('Templates', note, html`<div class="tree">${branch()}</div>`);
}

/** The longest other template that this one extends. */
const parentOf = ({ inputs }: TemplateFinding, templates: readonly TemplateFinding[]): TemplateFinding | undefined =>
  templates
    .filter((other) => other.inputs.length < inputs.length && other.inputs.every((name, at) => name === inputs[at]))
    .sort((a, b) => b.inputs.length - a.inputs.length)[0];

export function keywordsSection({ keywords }: PlanSummary): Renderable {
  const shown = keywords
    .slice(0, KEYWORDS_SHOWN)
    .map(({ word, pages, newRecords }) => ({ name: word, value: newRecords, note: counted(pages, 'page') }));
  if (shown.length === 0) return false;
  const note = 'The records that each was the first to bring.';
  return section('Keywords that paid', note, bars(shown), rest(shown.length, keywords.length, 'report.json'));
}

export function inputsSection({ inputs, pageSize, cap }: PlanSummary): Renderable {
  const limits = [pageSize && `${counted(pageSize, 'record')} a page`, cap && `at most ${figure(cap)} a query`];
  const shows = joined(limits, ', and ');
  const rows = inputs.map(({ name, label, role, evidence, values }) => [
    [label || name, values !== undefined && ` (${figure(values)})`],
    [ROLES[role], html` <small>${evidence}</small>`],
  ]);
  return rows.length > 0 && section('The form', shows && `It shows ${shows}.`, grid(['Input', 'What it does'], rows));
}
