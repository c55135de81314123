import type { Element } from 'domhandler';
import { siblingOf } from '../forms/elements.js';
import { childElements, closest, contains, parentElement } from '../page/dom.js';
import { type Token, withWrappers } from './pager-tokens.js';
import { numbersIn, stepOf } from './pager-words.js';

const CURRENT_CLASS = /(?:^|[^a-z])(?:active|cur|on|sel|act|now|this)(?![a-z])|current|selected|[a-z]Active/;
const LEVELS_APART = 4;

/** The current page's number may close a short text, as in "Pages: 1". */
const LEAD_IN = /^\D{1,20}[:：\s](?=[[(]?\d)/;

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
export function sharedParent(one: Element, other: Element): Element | undefined {
  let level: Element | undefined = one;
  for (let climbed = 0; level && climbed <= LEVELS_APART; climbed++, level = parentElement(level)) {
    if (contains(level, other)) return level;
  }
  return undefined;
}

/** Numbers in a calendar or in a table of records count up too, but their row is one of several alike. */
function inGrid(shared: Element): boolean {
  if (shared.name === 'tbody' || shared.name === 'table') return true;
  if (shared.name !== 'tr') return false;
  const width = childElements(shared).length;
  const head = closest(shared, ({ name }) => name === 'table');
  const rows = [siblingOf(shared, 'prev'), siblingOf(shared, 'next')];
  return (
    rows.some((row) => row && childElements(row).length === width) ||
    (head !== undefined && childElements(head).some(({ name }) => name === 'thead' || name === 'caption'))
  );
}

interface Run {
  /** Tokens that count up by one, with the gap sign that may follow them. */
  readonly steps: Token[];
  readonly numbers: number[];
}

function runsOf(tokens: readonly Token[]): Run[] {
  const runs: Run[] = [];
  let open: { run: Run; last: Token; to: number } | undefined;
  for (const token of tokens) {
    const span =
      token.text.length <= 30 ? numbersIn(token.pressable ? token.text : token.text.replace(LEAD_IN, '')) : undefined;
    const leadsOn = open && (span ? span.from === open.to + 1 : token.pressable && stepOf(token.text) === 'gap');
    const shared = open && leadsOn && sharedParent(open.last.element, token.element);
    const run = open && shared && !inGrid(shared) ? open.run : span && { steps: [], numbers: [] };
    if (run && run !== open?.run) runs.push(run);
    run?.steps.push(token);
    if (run && span)
      run.numbers.push(span.from === span.to ? span.from : Math.ceil(span.to / (span.to - span.from + 1)));
    open = run && span && { run, last: token, to: span.to };
  }
  return runs.filter(({ steps }) => steps.length > 1 && steps.some(({ pressable }) => pressable));
}

/** In each row of page numbers, the step after the current page. `isHere` knows a link to the page itself. */
export function numberedSteps(
  tokens: readonly Token[],
  isHere: (link: Element) => boolean,
  pageNumber?: number,
): Set<Token> {
  const found = new Set<Token>();
  for (const { steps, numbers } of runsOf(tokens)) {
    const numbered = steps.slice(0, numbers.length);
    const marked = numbered.filter(isMarkedCurrent);
    const [current] = [
      marked.length === 1 ? numbered.findIndex(isMarkedCurrent) : -1,
      pageNumber === undefined ? -1 : numbers.indexOf(pageNumber),
      numbered.findIndex(({ element }) => isHere(element)),
    ].filter((place) => place >= 0);
    const step = current === undefined ? undefined : steps[current + 1];
    if (step?.pressable) found.add(step);
  }
  return found;
}
