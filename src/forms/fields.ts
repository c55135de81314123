import type { Element } from 'domhandler';
import { closest, findElement, findElements, parentElement, textOf } from '../page/dom.js';
import {
  inDisabledFieldset,
  isAddress,
  isHidden,
  isNativeButton,
  isTickable,
  proseOf,
  siblingOf,
  typeOf,
} from './elements.js';
import type { Survey } from './survey.js';

const LEVELS_TO_CLIMB = 5;
const RECORD_TAGS = new Set(['tr', 'li', 'article']);
const SHORTEST_RECORD = 30;

/** Out of a person's reach, as a native list is behind the widget that a script draws for it. */
export const isVeiled = (element: Element): boolean => element.attribs['aria-hidden'] === 'true' || isHidden(element);

const isVeiledList = (element: Element | undefined): boolean =>
  element?.name === 'select' && (isVeiled(element) || element.attribs.tabindex === '-1');

/** Part of the widget that stands in for a native list: it follows that list, or wraps it. */
function decoratesList(element: Element): boolean {
  if (element.name === 'select' || element.attribs.name !== undefined) return false;
  if (findElement(element, isVeiledList)) return true;
  let level: Element | undefined = element;
  for (let climbed = 0; level && climbed < LEVELS_TO_CLIMB; climbed++) {
    if (isVeiledList(siblingOf(level, 'prev'))) return true;
    level = parentElement(level);
  }
  return false;
}

/** An unlabelled box beside a result, there to pick that result. */
function picksRecord(element: Element, { labels }: Survey): boolean {
  if (!isTickable(element) || labels.has(element.attribs.id ?? '')) return false;
  const row = closest(element, ({ name }) => name === 'label' || RECORD_TAGS.has(name));
  if (!row || row.name === 'label') return false;
  return (
    findElement(row, (other) => other !== element && other.name === 'input' && typeOf(other) !== 'hidden') ===
      undefined &&
    findElement(row, ({ attribs }) => isAddress(attribs.href)) !== undefined &&
    proseOf(row, SHORTEST_RECORD).length >= SHORTEST_RECORD
  );
}

/** Whether `element` is something that a person types in or chooses from. */
export function isSettable(element: Element, survey: Survey): boolean {
  const { name, attribs } = element;
  const native = name === 'input' || name === 'select' || name === 'textarea';
  if (native ? typeOf(element) === 'hidden' || isNativeButton(element) : attribs.role !== 'combobox') return false;
  // The older ARIA pattern puts the role on a wrapper around the real box.
  if (!native && findElement(element, (inner) => inner.name === 'input' && typeOf(inner) !== 'hidden')) return false;
  // A disabled list may be waiting for the list that it depends on.
  if (name !== 'select' && attribs.disabled !== undefined) return false;
  return !inDisabledFieldset(element) && !decoratesList(element) && !picksRecord(element, survey);
}

export const optionsOf = (select: Element): Element[] => findElements(select, ({ name }) => name === 'option');

export const optionValue = (option: Element): string =>
  option.attribs.value ??
  option.children
    .map((node) => ('data' in node ? node.data : textOf(node)))
    .join('')
    .replace(/[\t\n\f\r ]+/g, ' ')
    .replace(/^ | $/g, '');

export const isOffered = (option: Element): boolean =>
  option.attribs.disabled === undefined &&
  !(parentElement(option)?.name === 'optgroup' && parentElement(option)?.attribs.disabled !== undefined);

/** The options that an untouched list holds. */
export function selectedOptions(select: Element): Element[] {
  const options = optionsOf(select);
  const marked = options.filter(({ attribs }) => attribs.selected !== undefined);
  if (select.attribs.multiple !== undefined) return marked;
  if (marked.length > 0 || Number(select.attribs.size) > 1) return marked.slice(-1);
  const first = options.find(isOffered);
  return first ? [first] : [];
}

export const isChecked = ({ attribs }: Element): boolean => attribs.checked !== undefined;

export const tickValue = ({ attribs }: Element): string => attribs.value ?? 'on';

/** What an untouched box holds. */
export function typedValue(element: Element): string {
  if (element.name === 'textarea') return element.children.map((node) => ('data' in node ? node.data : '')).join('');
  const value = element.attribs.value ?? '';
  return typeOf(element) === 'hidden' ? value : value.replace(/[\r\n]/g, '');
}
