// What the learners chose and passed over, each as the value of the flag that picks it.
import type { FoundRecord } from '../extract/answer.js';
import { itemsOf } from '../extract/items.js';
import type { Layout } from '../extract/layout.js';
import { type Evidence, listDecision } from '../extract/learn.js';
import { pagerCandidates } from '../extract/pager/kinds/index.js';
import { ResultReader } from '../extract/reader.js';
import { rankForms } from '../forms/find.js';
import type { PageForm } from '../forms/page-form.js';
import { textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import type { Decision } from '../recipe/decision.js';
import { flagOf } from '../recipe/pager-flag.js';
import type { Pager } from '../recipe/recipe.js';

/** By the option that overrides each. */
export type Decisions = Partial<Record<'form' | 'records' | 'next' | 'total', Decision<string>>>;

export function formDecision({ page, found }: Pick<PageForm, 'page' | 'found'>): Decision<string> {
  const forms = rankForms(page).filter(({ vetoed }) => !vetoed);
  return {
    chosen: forms.find(({ element }) => element === found?.element)?.selector,
    candidates: forms.map(({ selector: value, score, controls, refusal }) => {
      const has = `it has ${controls.map(({ input }) => input.label || input.name).join(', ')}`;
      return { value, score, why: refusal ? [has, refusal] : [has] };
    }),
  };
}

/** An API's arrays come first, then the lists of the page that draws it. */
export function recordsDecision(evidence: Evidence, { list }: Layout): Decision<string> {
  const { answer, drawn } = evidence;
  const onPage = drawn && listDecision({ answer: { ...answer, view: { kind: 'html', page: drawn } }, others: [] });
  const candidates = [...listDecision(evidence).candidates, ...(onPage?.candidates ?? [])];
  const chosen = list.kind === 'json' ? list.path.join('.') || '.' : list.kind === 'html' ? list.selector : undefined;
  return { chosen, candidates };
}

/** `tried` holds the candidates with what trying them showed. Without it, they are ranked by their looks. */
export function pagerDecision(
  page: Page,
  records: readonly Omit<FoundRecord, 'id'>[],
  chosen: Pager,
  tried: Decision<Pager>['candidates'] = [],
): Decision<string> {
  const all = [...tried, ...pagerCandidates(page, itemsOf(page, records))];
  return { chosen: flagOf(chosen), candidates: distinct(all.map((each) => ({ ...each, value: flagOf(each.value) }))) };
}

export function totalDecision({ view, query }: Evidence['answer'], layout: Layout, blank: Page): Decision<string> {
  const { chosen, candidates } = new ResultReader(layout, blank).totalDecision(view, query);
  const text = view.kind === 'html' ? textOf(view.page.root).toLowerCase() : '';
  // A wording keeps only how its word begins, and a person knows it by the whole word.
  const wordingIn = (claim: string): string =>
    claim
      .replace(/ = \d+$/, '')
      .replace(/(?<=^# )\p{L}+$/u, (start) => new RegExp(`\\d\\+? ?(${start}\\p{L}*)`, 'u').exec(text)?.[1] ?? start)
      .replace(/^\p{L}+(?= #$)/u, (start) => new RegExp(`(${start}\\p{L}*)\\W{0,3}\\d`, 'u').exec(text)?.[1] ?? start);
  const all = candidates.map(({ value, score, why }) => ({
    value: wordingIn(value),
    score,
    why: [`it says ${value.slice(value.lastIndexOf(' ') + 1)}`, ...why],
  }));
  return { chosen: chosen && wordingIn(chosen), candidates: distinct(all) };
}

const distinct = (candidates: Decision<string>['candidates']) =>
  candidates.filter((one, i) => candidates.findIndex(({ value }) => value === one.value) === i);
