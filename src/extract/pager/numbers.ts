import type { Element } from 'domhandler';
import { siblingOf } from '../../forms/elements.js';
import { childElements, closest, contains, lineageOf } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { sameSection, targetOf, withoutFragment } from './address.js';
import { type Token, withWrappers } from './tokens.js';
import { numbersIn } from './captions.js';

const CURRENT_CLASS = /(?:^|[^a-z])(?:active|cur|on|sel|act|now|this)(?![a-z])|current|selected|[a-z]Active/;
const LEVELS_APART = 4;

/** The current page's number may stand in a short text: "Pages: 1", "2 (current)". */
const AMID_WORDS = /^\D{0,32}?(\d{1,6})\D{0,16}$/;

/** A page shows its pager above and below, perhaps once more for small screens. Rows beyond that belong to records. */
const MOST_PAGERS = 4;

function isMarkedCurrent({ element, pressable }: Token): boolean {
  if (!pressable || element.attribs.disabled !== undefined) return true;
  return [...withWrappers(element), ...childElements(element)].some(
    ({ name, attribs }) =>
      name === 'strong' ||
      (attribs['aria-current'] ?? 'false') !== 'false' ||
      attribs['aria-selected'] === 'true' ||
      CURRENT_CLASS.test(attribs.class ?? ''),
  );
}

/** The smallest element around two tokens, if they stand close together. */
export const sharedParent = (one: Element, other: Element): Element | undefined =>
  lineageOf(one, LEVELS_APART + 1).find((level) => contains(level, other));

/** Numbers in a calendar or in a table of records count up too, but their row is one of several alike. */
function inGrid(shared: Element): boolean {
  if (shared.name === 'tbody' || shared.name === 'table') return true;
  if (shared.name !== 'tr') return false;
  const width = childElements(shared).length;
  const table = closest(shared, ({ name }) => name === 'table');
  if (table && childElements(table).some(({ name }) => name === 'thead' || name === 'caption')) return true;
  return [siblingOf(shared, 'prev'), siblingOf(shared, 'next')].some(
    (row) => row && childElements(row).length === width,
  );
}

interface Run {
  /** Tokens that count up by one, with the gap sign that may follow them. */
  readonly steps: Token[];
  readonly numbers: number[];
}

const isInRow = (token?: Token): boolean => token?.step === 'number' || token?.step === 'gap';

function spanOf(token: Token): ReturnType<typeof numbersIn> {
  const text = token.text.trim();
  const plain = numbersIn(text);
  return plain ?? (isMarkedCurrent(token) ? numbersIn(AMID_WORDS.exec(text)?.[1] ?? '') : undefined);
}

function countingRuns(tokens: readonly Token[]): Run[] {
  const runs: Run[] = [];
  let open: { run: Run; last: Token; to: number } | undefined;
  tokens.forEach((token, place) => {
    // Nearly all of a page is far from any numbered link, and is not read.
    const near = isInRow(token) || isInRow(tokens[place - 1]) || isInRow(tokens[place + 1]);
    const span = near ? spanOf(token) : undefined;
    const leadsOn = span ? span.from - 1 === open?.to : token.step === 'gap';
    const shared = open && leadsOn && sharedParent(open.last.element, token.element);
    const run = open && shared && !inGrid(shared) ? open.run : span && { steps: [], numbers: [] };
    if (run && run !== open?.run) runs.push(run);
    run?.steps.push(token);
    if (span) run?.numbers.push(Math.ceil(span.to / Math.max(1, span.to - span.from + 1)));
    open = run && span && { run, last: token, to: span.to };
  });
  return runs.filter(({ steps }) => steps.length > 1);
}

/** The step for the page after `pageNumber`, in a row that does not show which page is the current one. */
function countedStep({ steps, numbers }: Run, pageNumber: number): Token | undefined {
  const place = numbers.indexOf(pageNumber);
  return place >= 0 || numbers[0] === pageNumber + 1 ? steps[place + 1] : undefined;
}

function currentOf({ steps, numbers }: Run, page: Page): Token | undefined {
  const numbered = steps.slice(0, numbers.length);
  const marked = numbered.filter(isMarkedCurrent);
  const here = withoutFragment(page.url);
  return marked.length === 1 ? marked[0] : numbered.find(({ element }) => targetOf(element, page) === here);
}

/** In each row of page numbers, the step after the current page. */
export function numberedSteps(tokens: readonly Token[], page: Page, pageNumber?: number): Set<Token> {
  const runs = countingRuns(tokens);
  const marked = runs.flatMap((run) => {
    const current = currentOf(run, page);
    const place = current && run.steps.indexOf(current);
    return place === undefined ? [] : { number: run.numbers[place], next: run.steps[place + 1] };
  });
  // A record that ends in a number makes a row with the pager's first dots, which lead back.
  const own = marked.filter(({ number }) => number === pageNumber);
  const shown = (own.length > 0 ? own : marked).map(({ next }) => next);
  if (shown.length > 0 && shown.length <= MOST_PAGERS) return new Set(shown.filter(isOffered));
  if (pageNumber === undefined) return new Set();
  // A forum's threads have rows of numbers too, which lead to another part of the site.
  const counted = runs
    .map((run) => countedStep(run, pageNumber))
    .filter(isOffered)
    .filter(({ element }) => sameSection(page.url, targetOf(element, page) ?? page.url));
  return new Set(counted.length <= MOST_PAGERS / 2 ? counted : []);
}

const isOffered = (step?: Token): step is Token => step?.pressable === true;
