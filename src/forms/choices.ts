// Filters that are offered as a group of links, tabs or ticks, each perhaps with its count.
import type { Element } from 'domhandler';
import { groupBy, tally } from '../collections.js';
import { childElements, closest, lineageOf, parentElement, textOf } from '../page/dom.js';
import { captionOf, isTickable } from './elements.js';

/** What one member of such a group says. */
export interface Choice {
  readonly element: Element;
  readonly label: string;
  readonly count?: number;
}

const NUMBER = String.raw`(\d{1,3}(?:[\s.,'’]\d{3})*|\d{1,9})`;
const COUNT_AFTER = new RegExp(String.raw`^(.*?\S)(?:\s*[([（]\s*${NUMBER}\s*[)\]）]|\t${NUMBER})$`);
const COUNT_BEFORE = new RegExp(String.raw`^${NUMBER}[ \t](\D+)$`);
const LONGEST_LABEL = 80;
const LEVELS_IN_GROUP = 5;

/** A label and its count: "North (45)", "45 Open", or a badge beside the words. A number among them is no count. */
export function splitCount(text: string): Omit<Choice, 'element'> {
  const [, label, bracketed, apart] = COUNT_AFTER.exec(text) ?? [];
  const [, leading, following] = label === undefined ? (COUNT_BEFORE.exec(text) ?? []) : [];
  const digits = bracketed ?? apart ?? leading;
  const words = (label ?? following ?? text).replaceAll('\t', ' ').trim();
  return digits === undefined ? { label: words } : { label: words, count: Number(digits.replace(/\D/g, '')) };
}

/** `element`'s text, with a tab before a last part that is only a number. */
function textWithBadge(element: Element): string {
  const text = textOf(element);
  for (let last = childElements(element).at(-1); last; last = childElements(last).at(-1)) {
    const badge = textOf(last);
    if (badge !== text && text.endsWith(badge) && /^\d[\d\s.,]*$/.test(badge))
      return `${text.slice(0, -badge.length).trim()}\t${badge}`;
  }
  return text;
}

export function choiceOf(element: Element): Choice {
  const own = splitCount(element.name === 'input' || element.name === 'img' ? '' : textWithBadge(element));
  if (own.count !== undefined) return { element, ...own };
  // A count, and a tick's label, may stand beside it in the item that holds it.
  const item = closest(element, (level) => level !== element && textOf(level) !== own.label);
  const around = item && textOf(item).length <= LONGEST_LABEL ? splitCount(textWithBadge(item)) : own;
  const label = own.label || (isTickable(element) ? around.label : captionOf(element));
  return { element, ...(around.label === label ? around : { label }) };
}

/** `members` in groups of two or more, each under the nearest element that holds another of them. */
export function groupsOf(members: readonly Element[]): [container: Element, members: Element[]][] {
  const ancestors = (member: Element): Element[] => lineageOf(parentElement(member), LEVELS_IN_GROUP);
  const held = tally(members.flatMap(ancestors));
  const groups = groupBy(members, (member) => ancestors(member).find((level) => held.get(level) !== 1));
  return [...groups].flatMap(([container, own]) => (container && own.length > 1 ? [[container, own]] : []));
}

const MARKED = /(?:^|[^a-z])(?:active|selected|current|checked|refined)(?![a-z])/i;

/** Whether the page marks `element` as the one that is chosen. */
export function isChosen(element: Element): boolean {
  if (isTickable(element)) return element.attribs.checked !== undefined;
  const states = ['aria-selected', 'aria-pressed', 'aria-checked', 'aria-current'];
  const item = closest(element, (level) => level !== element && textOf(level) !== textOf(element));
  const marked = closest(
    element,
    ({ attribs }) =>
      MARKED.test(attribs.class ?? '') || states.some((state) => (attribs[state] ?? 'false') !== 'false'),
  );
  return marked !== undefined && closest(element, (level) => level === marked || level === item) !== item;
}
