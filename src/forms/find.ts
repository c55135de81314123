import type { Element } from 'domhandler';
import { groupBy, share } from '../collections.js';
import { childElements, contains, parentElement } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { select } from '../page/selector.js';
import { classify, isFirstStep, type Classification } from './classify.js';
import { type Cluster, clustersOfForm, landmarkOf, looseClusters } from './clusters.js';
import { type Control, controlsOf } from './controls.js';
import { isHidden, isTickable } from './elements.js';
import { surveyOf } from './survey.js';

export interface FoundForm extends Classification {
  /** The `<form>`, or the container of controls that have none. */
  readonly element: Element;
  /** Its place among the page's `<form>` elements. */
  readonly index?: number;
  readonly search: boolean;
  readonly controls: readonly Control[];
  /** The only button that is ever pressed. */
  readonly submit?: Element;
}

interface Candidate extends Cluster, Classification {
  readonly index?: number;
}

/** How the searches of one page rank. Beyond a few points, more certainty does not show which is the main one. */
const RANK = {
  sure: 2.5,
  surest: 4,
  perInput: 1.5,
  perTick: 0.75,
  mostForInputs: 9,
  inPageFrame: -3,
  hidden: -4,
  otherSite: -4,
} as const;

const LEAST_SCORE_TRIED = -2;

/** Every `<form>` in order, then the groups of controls that have none. */
export function findForms(page: Page): FoundForm[] {
  const byForm = [...groupBy(candidatesOf(page), (one) => one.form ?? one).values()];
  const found = byForm.flatMap((rivals) => ranked(page, rivals)[0] ?? []).map((one) => toFoundForm(page, one));
  return found.sort((one, other) => Number(one.index === undefined) - Number(other.index === undefined));
}

/**
 * The form to harvest. A `selector` overrides the guess and vouches for the form. So does `harvested`, the names of
 * the inputs that an earlier harvest of this source used. Neither ever chooses a form that plainly changes something.
 */
export function pickSearchForm(
  page: Page,
  selector?: string,
  harvested: readonly string[] = [],
): FoundForm | undefined {
  const all = ranked(page, selector === undefined ? candidatesOf(page) : selectedBy(page, selector));
  const allowed = all.filter(({ vetoed }) => !vetoed);
  const isKnown = (one: Candidate): boolean =>
    share(toFoundForm(page, one).controls, ({ input }) => harvested.includes(input.name)) > 0.5;
  const chosen =
    (harvested.length > 0 ? allowed.find(isKnown) : undefined) ??
    allowed.find((one) => selector !== undefined || (!one.refusal && isWorthTrying(one)));
  return chosen && toFoundForm(page, chosen);
}

/** The forms that have something to set, in the order in which they would be chosen, each with its `--form`. */
export const rankForms = (page: Page): (FoundForm & { readonly selector: string })[] =>
  ranked(page, candidatesOf(page))
    .filter(({ fields }) => fields.length > 0)
    .map((candidate) => ({ ...toFoundForm(page, candidate), selector: selectorOf(candidate.container, page) }));

/** A sentence on the likeliest form that is not sent, and on what the user can do about it. */
export function formLeftAlone(page: Page): string | undefined {
  const form = rankForms(page).find(({ refusal, element }) => refusal && !landmarkOf(element));
  if (!form?.refusal) return undefined;
  return form.vetoed
    ? `The form "${form.selector}" is never sent: ${form.refusal}.`
    : `A form was left alone: ${form.refusal}. If sending it changes nothing, pass --form "${form.selector}".`;
}

export function selectorOf(element: Element, page: Page): string {
  const { id = '' } = element.attribs;
  // An id with digits may be made anew for each visit.
  if (/^[a-z][a-z_-]*$/i.test(id) && surveyOf(page).byId.get(id) === element) return `#${id}`;
  const parent = parentElement(element);
  if (!parent) return ':root';
  return `${selectorOf(parent, page)} > :nth-child(${childElements(parent).indexOf(element) + 1})`;
}

function candidatesOf(page: Page): Candidate[] {
  const survey = surveyOf(page);
  const inForms = [...survey.forms].flatMap(([form, members], index) =>
    clustersOfForm(form, members, survey).map((cluster) => (cluster.form ? { ...cluster, index } : cluster)),
  );
  return [...inForms, ...looseClusters(survey)].map((cluster) => ({ ...cluster, ...classify(cluster, page) }));
}

function selectedBy(page: Page, selector: string): Candidate[] {
  const chosen = select(page, selector, '--form');
  const isChosen = (part: Element): boolean => chosen.some((element) => contains(element, part));
  return candidatesOf(page).filter(
    ({ form, fields, button }) =>
      (form && chosen.includes(form)) || fields.some(isChosen) || (button && isChosen(button.element)),
  );
}

const isSearch = ({ score, refusal }: Classification): boolean => score > 0 && !refusal;

/** A form in the page's content that only reads is worth a try, though little else shows it to be a search. */
const isWorthTrying = (one: Candidate): boolean =>
  isSearch(one) ||
  (one.button !== undefined && !landmarkOf(one.container) && (one.score >= LEAST_SCORE_TRIED || isFirstStep(one)));

/** Searches first, by how likely each is to be the page's main one. Then what may be sent, then the rest. */
function ranked(page: Page, candidates: readonly Candidate[]): Candidate[] {
  const ranks = new Map(candidates.map((one) => [one, isSearch(one) ? rankOf(page, one) : one.score]));
  const tier = (one: Candidate): number => Number(isSearch(one)) + Number(!one.refusal && isWorthTrying(one));
  return candidates.toSorted((a, b) => tier(b) - tier(a) || (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0));
}

function rankOf(page: Page, { score, fields, container, form }: Candidate): number {
  const ticks = new Set(fields.filter(isTickable).map(({ attribs }) => attribs.name)).size;
  const others = fields.filter((field) => !isTickable(field)).length;
  const target = URL.parse(form?.attribs.action ?? '', page.base);
  // Without a form element, many fields may only mean that strays from all over the page were put together.
  const strays = !form && score < RANK.sure;
  return (
    Math.min(score, RANK.surest) +
    (strays ? 0 : Math.min(others * RANK.perInput + ticks * RANK.perTick, RANK.mostForInputs)) +
    (landmarkOf(container) ? RANK.inPageFrame : 0) +
    (fields.every(isHidden) ? RANK.hidden : 0) +
    (target?.host && target.host !== URL.parse(page.url)?.host ? RANK.otherSite : 0)
  );
}

function toFoundForm(page: Page, candidate: Candidate): FoundForm {
  const { form, container, fields, button, ...rest } = candidate;
  const controls = controlsOf(fields, surveyOf(page));
  return { ...rest, element: form ?? container, search: isSearch(candidate), controls, submit: button?.element };
}
