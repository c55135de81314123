// What native fields hold, offer and send, by the rules of HTML.
import { type Element, isText } from 'domhandler';
import { findElements, parentElement, textOf } from '../page/dom.js';
import { isTickable, typeOf } from './elements.js';
import type { Option } from './model.js';

export const optionsOf = (select: Element): Element[] => findElements(select, ({ name }) => name === 'option');

export const optionValue = (option: Element): string =>
  option.attribs.value ??
  option.children
    .map((node) => (isText(node) ? node.data : textOf(node)))
    .join('')
    .replace(/[\t\n\f\r ]+/g, ' ')
    .replace(/^ | $/g, '');

const isOffered = (option: Element): boolean =>
  option.attribs.disabled === undefined &&
  !(parentElement(option)?.name === 'optgroup' && parentElement(option)?.attribs.disabled !== undefined);

/** The options that an untouched list holds. */
function selectedOptions(select: Element): Element[] {
  const options = optionsOf(select);
  const marked = options.filter(({ attribs }) => attribs.selected !== undefined);
  if (select.attribs.multiple !== undefined) return marked;
  if (marked.length > 0 || Number(select.attribs.size) > 1) return marked.slice(-1);
  const first = options.find(isOffered);
  return first ? [first] : [];
}

/** A list's options as a person sees them: all that it offers or holds, and those that it holds when untouched. */
export function choicesIn(select: Element): { all: Option[]; held: Option[] } {
  const held = selectedOptions(select);
  const all = optionsOf(select).filter((option) => isOffered(option) || held.includes(option));
  const toOption = (option: Element) => ({ value: optionValue(option), label: option.attribs.label ?? textOf(option) });
  return { all: all.map(toOption), held: held.map(toOption) };
}

export const isChecked = ({ attribs }: Element): boolean => attribs.checked !== undefined;

export const tickValue = ({ attribs }: Element): string => attribs.value ?? 'on';

const WELL_FORMED = new Map([
  ['number', /^-?(?:\d*\.)?\d+(?:e[-+]?\d+)?$/i],
  ['date', /^\d{4,}-\d\d-\d\d$/],
]);

/** What an untouched box holds. */
export function typedValue(element: Element): string {
  if (element.name === 'textarea') return element.children.map((node) => (isText(node) ? node.data : '')).join('');
  const value = element.attribs.value ?? '';
  if (typeOf(element) === 'range') return value || sliderValue(element);
  if (WELL_FORMED.get(typeOf(element))?.test(value) === false) return '';
  return typeOf(element) === 'hidden' ? value : value.replace(/[\r\n]/g, '');
}

function sliderValue({ attribs: { min = '0', max = '100', step = '1' } }: Element): string {
  const [least, most, stride] = [Number(min) || 0, Number(max) || 0, Number(step)];
  const half = Math.max(0, most - least) / 2;
  return `${least + (stride > 0 ? Math.round(half / stride) * stride : half)}`;
}

/** A query gives each input one value, so a list that starts with several choices has them as one. */
export const combined = (values: readonly string[]): string => values.join('\n');

/** Whether an input that is set to `value` has the option or tick `choice` chosen. */
export const chooses = (value: string, choice: string): boolean =>
  value === choice || value.split('\n').includes(choice);

/** What a field sends when it is given `setting`, or is left alone. */
export function valuesSent(field: Element, setting?: string): string[] {
  if (isTickable(field)) {
    const isTicked = setting === undefined ? isChecked(field) : chooses(setting, tickValue(field));
    return isTicked ? [tickValue(field)] : [];
  }
  if (field.name !== 'select') return [setting ?? typedValue(field)];
  if (setting === undefined) return selectedOptions(field).filter(isOffered).map(optionValue);
  // A value that is not listed is sent, since a script may have been about to list it.
  const matching = optionsOf(field).filter((option) => chooses(setting, optionValue(option)));
  if (matching.length === 0) return setting === '' ? [] : [setting];
  return [...new Set(matching.filter(isOffered).map(optionValue))];
}
