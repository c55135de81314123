// A learned site's choices as a user sees them, and the check of the user's own.
import { UsageError } from '../errors.js';
import { type Evidence, requireFields } from '../extract/learn.js';
import { nextMove } from '../extract/pager/kinds/index.js';
import { shortened } from '../extract/status/totals.js';
import type { Decision } from '../recipe/decision.js';
import { pagerFrom } from '../recipe/pager-flag.js';
import type { Site } from '../session/site.js';
import { type Decisions, formDecision, pagerDecision, recordsDecision, totalDecision } from './decisions.js';
import type { Draft } from './draft.js';

/** What the flags of this run say. */
export type Choices = Pick<Evidence, 'fields'> & { readonly next?: string; readonly total?: string };

export function decisionsOf({ blank, evidence, pagers, shown }: Draft, site?: Site): Decisions {
  const form = formDecision(blank);
  if (!site?.sample || site.recipe.layout.list.kind === 'answer') return { form };
  const { layout, pager = { kind: 'link' }, sample: query } = site.recipe;
  const { view, records, delivery } = site.sample;
  const answer = { view, query };
  return {
    form,
    records: recordsDecision(evidence ?? { answer, others: [] }, layout),
    next: pagerDecision(shown ?? delivery.document.page, records, pager, pagers),
    total: totalDecision(answer, layout, blank.page),
  };
}

export function checkChoices(draft: Draft, site: Site, { fields, next, total }: Choices): void {
  const { sample, recipe } = site;
  if (!sample) return;
  const { view, records, count, delivery } = sample;
  const { list } = recipe.layout;
  if (fields && list.kind !== 'answer') requireFields({ view, query: recipe.sample }, list, fields);
  const pager = next === undefined ? undefined : pagerFrom(next);
  const page = draft.shown ?? delivery.document.page;
  // A reply that was fetched without its page has no pager to match, and neither has a whole answer.
  const mayLack = (!draft.shown && recipe.request.by === 'call') || count.total === records.length;
  if (pager?.selector && !nextMove(pager, page, 1) && !mayLack)
    throw noMatch('--next', pager.selector, decisionsOf({ ...draft, pagers: [] }, site).next);
  const totals = total === undefined ? undefined : decisionsOf(draft, site).total;
  if (totals && !totals.candidates.some(({ value }) => shortened(value) === shortened(total ?? '')))
    throw noMatch('--total', total ?? '', totals);
}

function noMatch(flag: string, value: string, decision?: Decision<string>): UsageError {
  const nearest = decision?.candidates.slice(0, 5).map((each) => `${each.value} (${each.why[0] ?? ''})`) ?? [];
  const advice = nearest.length > 0 ? `The nearest are: ${nearest.join(', ')}.` : 'The page shows nothing of the kind.';
  return new UsageError(`${flag} "${value}" matches nothing. ${advice}`);
}
