import { compile } from 'css-select';
import type { AnyNode, Element } from 'domhandler';
import { messageOf, UsageError } from '../errors.js';
import { childElements, closest, contains, findElement, findElements, parentElement, textOf } from '../page/dom.js';
import type { Page } from '../page/page.js';
import { classify, type Verdict } from './classify.js';
import { type Cluster, clustersOfForm, landmarkOf, looseClusters } from './clusters.js';
import { type Control, controlsOf } from './controls.js';
import { isHidden, isTickable } from './elements.js';
import { isSentByGet } from './facts.js';
import type { SearchForm } from './model.js';
import { surveyOf } from './survey.js';
import { words } from '../text/lexicon.js';

export type { Control } from './controls.js';

export interface FoundForm extends Verdict {
  /** The `<form>`, or the container of controls that have none. */
  readonly element: Element;
  /** Its place among the page's `<form>` elements. */
  readonly index?: number;
  readonly search: boolean;
  readonly controls: readonly Control[];
  /** The only button that is ever pressed. */
  readonly submit?: Element;
}

interface Candidate extends Cluster, Verdict {
  readonly index?: number;
}

/** How the search forms of one page rank. Beyond a few points, more certainty says nothing about which is the main one. */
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

const LEAST_DOUBTFUL_SCORE = -1.5;
const FILTERING = ['a range of dates', 'a list offers "any"'];
const LONGEST_TEXT = 20_000;

/** Every `<form>` in order, then the groups of controls that have none. */
export function findForms(page: Page): FoundForm[] {
  const byForm = new Map<Element | Candidate, Candidate>();
  for (const candidate of candidatesOf(page)) {
    const key = candidate.form ?? candidate;
    const rival = byForm.get(key);
    if (!rival || outranks(page, candidate, rival)) byForm.set(key, candidate);
  }
  const found = [...byForm.values()].map((candidate) => toFoundForm(page, candidate));
  return found.sort((one, other) => Number(one.index === undefined) - Number(other.index === undefined));
}

/** The form to harvest. A `selector` overrides the guess, but never chooses a form that could change something. */
export function pickSearchForm(page: Page, selector?: string): FoundForm | undefined {
  const candidates =
    selector === undefined ? candidatesOf(page).filter((one) => isWorthTrying(page, one)) : selectedBy(page, selector);
  const best = candidates.reduce<Candidate | undefined>(
    (rival, candidate) => (!rival || outranks(page, candidate, rival) ? candidate : rival),
    undefined,
  );
  return best && toFoundForm(page, best);
}

export function describeForm(page: Page, found: FoundForm): SearchForm {
  const html = findElement(page.root, ({ name }) => name === 'html');
  const title = findElement(page.root, ({ name }) => name === 'title');
  return {
    inputs: found.controls.map(({ input }) => input),
    language: (closest(found.element, ({ attribs }) => Boolean(attribs.lang)) ?? html)?.attribs.lang ?? '',
    text: [...outwardFrom(found.element), ...(title ? [title] : [])]
      .map(textOf)
      .filter(Boolean)
      .join(' ')
      .slice(0, LONGEST_TEXT),
  };
}

/** `element`, then its siblings, then its parent's, and so on. */
function outwardFrom(element: Element): AnyNode[] {
  const nodes: AnyNode[][] = [[element]];
  for (let level: Element | undefined = element; level; level = parentElement(level)) {
    nodes.push(level.parent?.children.filter((node) => node !== level) ?? []);
  }
  return nodes.flat();
}

function candidatesOf(page: Page): Candidate[] {
  const survey = surveyOf(page);
  const inForms = [...survey.forms].flatMap(([form, members], index) =>
    clustersOfForm(form, members, survey).map((cluster) => (cluster.form ? { ...cluster, index } : cluster)),
  );
  return [...inForms, ...looseClusters(survey)].map((cluster) => ({ ...cluster, ...classify(cluster, survey) }));
}

function selectedBy(page: Page, selector: string): Candidate[] {
  const chosen = findElements(page.root, matcherFor(selector));
  const isChosen = (part: Element): boolean => chosen.some((element) => contains(element, part));
  return candidatesOf(page).filter(
    ({ vetoed, form, fields, button }) =>
      !vetoed && ((form && chosen.includes(form)) || fields.some(isChosen) || (button && isChosen(button.element))),
  );
}

function matcherFor(selector: string): (element: Element) => boolean {
  try {
    return compile<AnyNode, Element>(selector);
  } catch (error) {
    throw new UsageError(`--form needs a CSS selector, and "${selector}" is none: ${messageOf(error)}`);
  }
}

const isSearch = ({ score }: Verdict): boolean => score > 0;

/**
 * A form in the page's content may be worth a try though none of its words is known:
 * if it is sent by GET, which changes nothing, or if the words above it speak of a search and either its button merely
 * says "Submit" or its inputs are those of a filter.
 */
function isWorthTrying(page: Page, candidate: Candidate): boolean {
  const { score, reasons, form, button, container } = candidate;
  if (isSearch(candidate)) return true;
  if (!button || score < LEAST_DOUBTFUL_SCORE || landmarkOf(container)) return false;
  if (isSentByGet(candidate)) return true;
  const looksHarmless = (form && button.purpose === 'proceed') || reasons.some((reason) => FILTERING.includes(reason));
  const introduction = [...findElements(page.root, ({ name }) => name === 'h1'), ...textAbove(container)];
  return looksHarmless && introduction.some((element) => words.search.test(textOf(element).toLowerCase()));
}

/** The nearest heading or paragraph before `container`. */
function textAbove(container: Element): Element[] {
  for (let level: Element | undefined = container; level; level = parentElement(level)) {
    const siblings = level.parent ? childElements(level.parent) : [];
    const before = siblings.slice(0, siblings.indexOf(level)).findLast((sibling) => textOf(sibling) !== '');
    if (before) return /^(?:h[1-6]|p|legend)$/.test(before.name) ? [before] : [];
  }
  return [];
}

function outranks(page: Page, one: Candidate, other: Candidate): boolean {
  return isSearch(one) && isSearch(other) ? rankOf(page, one) > rankOf(page, other) : one.score > other.score;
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
  const { form, container, index, score, reasons, vetoed, fields, button } = candidate;
  return {
    element: form ?? container,
    index,
    search: isSearch(candidate),
    score,
    reasons,
    vetoed,
    controls: controlsOf(fields, surveyOf(page)),
    submit: button?.element,
  };
}
