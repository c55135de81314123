import type { Element } from 'domhandler';
import { childElements, closest, findElement, lineageOf, parentElement, textOf } from '../page/dom.js';
import {
  inDisabledFieldset,
  isAddress,
  isHidden,
  isNativeButton,
  isTickable,
  isWidget,
  proseOf,
  siblingOf,
  typeOf,
} from './elements.js';
import { optionsOf } from './options.js';
import { givesCommand } from './safety.js';
import type { Survey } from './survey.js';

const LEVELS_TO_CLIMB = 5;
const RECORD_TAGS = new Set(['tr', 'li', 'article']);
const SHORTEST_RECORD = 30;
const FEWEST_COLUMNS = 3;

/** Out of a person's reach, as a native list is behind the widget that a script draws for it. */
export const isVeiled = (element: Element): boolean => element.attribs['aria-hidden'] === 'true' || isHidden(element);

/** A hidden list with no words in it is there for a browser's autofill. The widget beside it does not listen to it. */
const isAutofillList = (element: Element): boolean =>
  element.name === 'select' &&
  isVeiled(element) &&
  optionsOf(element).length > 1 &&
  optionsOf(element).every((option) => textOf(option) === '' && !option.attribs.label);

const isVeiledList = (element: Element | undefined): boolean =>
  element?.name === 'select' && (isVeiled(element) || element.attribs.tabindex === '-1') && !isAutofillList(element);

/** Part of the widget that stands in for a native list: it follows that list, or wraps it. */
function decoratesList(element: Element): boolean {
  if (element.name === 'select' || element.attribs.name !== undefined) return false;
  const widget = closest(element, ({ attribs }) => attribs.role === 'combobox');
  if (findElement(widget ?? element, isVeiledList)) return true;
  return lineageOf(element, LEVELS_TO_CLIMB).some((level) => isVeiledList(siblingOf(level, 'prev')));
}

const holdsLink = (row: Element): boolean => findElement(row, ({ attribs }) => isAddress(attribs.href)) !== undefined;

/** An unlabelled box beside a result, there to pick that result. */
function picksRecord(element: Element, { labels }: Survey): boolean {
  if (!isTickable(element) || labels.has(element.attribs.id ?? '')) return false;
  const row = closest(element, ({ name }) => name === 'label' || RECORD_TAGS.has(name));
  if (!row || row.name === 'label') return false;
  const isOtherInput = (other: Element): boolean =>
    other !== element && other.name === 'input' && typeOf(other) !== 'hidden';
  return !findElement(row, isOtherInput) && holdsLink(row) && proseOf(row, SHORTEST_RECORD).length >= SHORTEST_RECORD;
}

/** In a row of a table of records, where it picks or edits that record. */
function inRecordTable(element: Element): boolean {
  const row = closest(element, ({ name }) => name === 'tr');
  const body = row && parentElement(row);
  if (!row || body?.name !== 'tbody' || siblingOf(body, 'prev')?.name !== 'thead') return false;
  return childElements(row).length >= FEWEST_COLUMNS && holdsLink(row);
}

/** Whether `element` is something that a person types in or chooses from. */
export function isSettable(element: Element, survey: Survey): boolean {
  const { name, attribs } = element;
  const native = name === 'input' || name === 'select' || name === 'textarea';
  if (native ? typeOf(element) === 'hidden' || isNativeButton(element) : !isWidget(element)) return false;
  // The older ARIA pattern puts the role on a wrapper around the real box.
  if (!native && findElement(element, (inner) => inner.name === 'input' && typeOf(inner) !== 'hidden')) return false;
  // A disabled list may be waiting for the list that it depends on.
  if (name !== 'select' && attribs.disabled !== undefined) return false;
  if (inDisabledFieldset(element) || decoratesList(element) || isAutofillList(element)) return false;
  return !picksRecord(element, survey) && !inRecordTable(element) && !givesCommand(element);
}
