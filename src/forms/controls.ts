import type { Element } from 'domhandler';
import { groupBy } from '../collections.js';
import { closest, textOf } from '../page/dom.js';
import { choiceOf, groupsOf, isChosen } from './choices.js';
import { identifiersOf, isHiddenByMarkup, isTickable, typeOf } from './elements.js';
import { isVeiled } from './fields.js';
import { choiceLabel, fieldLabel, groupLabel, headingBefore } from './labels.js';
import { type Input, NOTHING, type Option } from './model.js';
import { choicesIn, combined, isChecked, tickValue, typedValue } from './options.js';
import type { Survey } from './survey.js';
import { words } from '../text/lexicon.js';

/** An input, with the elements that show it. */
export interface Control {
  readonly input: Input;
  /** `choices` are tabs, buttons or nameless ticks, which only a script reads. */
  readonly widget: 'field' | 'select' | 'radios' | 'checkboxes' | 'combobox' | 'choices' | 'slider';
  /** One element, or each button of a group. */
  readonly elements: readonly Element[];
}

type Group = [Element, ...Element[]];
type Values = Omit<Input, 'name' | 'label' | 'required'>;

const NEVER_SET = new Set(['password', 'file']);
const SLIDER_STOPS = 500;
const KINDS = new Map<string, Input['kind']>([
  ['number', 'number'],
  ['range', 'number'],
  ['date', 'date'],
]);

/** Ids that a framework counts out or draws at random, which may differ on the next visit. */
const GENERATED_ID = /[:«]|[-_]\d+(?:[-_]|$)|\d{3}|\d[a-f]+\d/i;

export function controlsOf(fields: readonly Element[], survey: Survey): Control[] {
  const taken = new Map<string, number>();
  const facets = groupsOf(fields.filter((field) => isTickable(field) && !field.attribs.name));
  const grouped = new Set(facets.flatMap(([, members]) => members.slice(1)));
  const controls = byName(fields.filter((field) => !grouped.has(field))).map((elements): Control => {
    const [first] = elements;
    const facet = facets.find(([, members]) => members[0] === first);
    if (facet) return choicesControl(...facet);
    const widget = widgetOf(first);
    // What stands before a slider's second handle is the first one's value.
    const before = fields[fields.indexOf(first) - 1];
    const isSecond = widget === 'slider' && before?.attribs.role === 'slider' && !first.attribs['aria-label'];
    const label = labelOf(isSecond ? [before] : elements, survey);
    const name = claim(nameOf(first, label) || widget, taken);
    const required = elements.some(({ attribs }) => 'required' in attribs || attribs['aria-required'] === 'true');
    return { input: { name, label: label || name, required, ...valuesOf(widget, elements, survey) }, widget, elements };
  });
  // Names are given first, so that they do not depend on what only a browser knows to be out of sight.
  const allVeiled = controls.every(({ elements }) => elements.every(isVeiled));
  const reachable = controls.filter((control) => allVeiled || !isDecoy(control, controls));
  return reachable.length === 1 ? reachable : reachable.filter((control) => !signsUp(control));
}

/** An extra that has the site keep the search or mail its results. */
function signsUp({ input, elements }: Control): boolean {
  const label = input.label.toLowerCase();
  if (input.kind === 'checkbox') return words.mailing.test(label) || words.change.opens(label);
  return elements.some((element) => typeOf(element) === 'email');
}

/** A box that nobody can see, or the unseen twin of a list. Other lists are often hidden only to be restyled. */
function isDecoy({ widget, elements: [element] }: Control, all: readonly Control[]): boolean {
  if (!element || widget === 'radios' || widget === 'checkboxes' || !isVeiled(element)) return false;
  const isShownTwin = (other: Element): boolean => isTwin(element, other) && !isVeiled(other);
  return widget !== 'select' || all.some(({ elements }) => elements.some(isShownTwin));
}

const isTwin = (one: Element, other: Element): boolean =>
  one !== other && Boolean(one.attribs.name) && one.attribs.name === other.attribs.name;

/** The value of one of a group's `choices`. Its label stands in where the markup gives it none of its own. */
export const choiceValue = (element: Element, group: readonly Element[]): string =>
  new Set(group.map(({ attribs }) => attribs.value)).size === group.length && element.attribs.value
    ? element.attribs.value
    : choiceOf(element).label;

export function choicesControl(container: Element, members: readonly Element[]): Control {
  const choices = members
    .map((member) => ({ ...choiceOf(member), value: choiceValue(member, members) }))
    .filter(({ label }) => label);
  const initial = combined(choices.filter(({ element }) => isChosen(element)).map(({ value }) => value));
  const canBeBlank = initial === '' || members.some((member) => typeOf(member) === 'checkbox');
  const options = [...(canBeBlank ? [NOTHING] : []), ...choices.map(({ value, label }) => ({ value, label }))];
  const name = headingBefore(container) || `choice of ${identifiersOf(container) || container.name}`;
  const input: Input = { name, label: name, kind: 'list', initial, options, required: false };
  return { input, widget: 'choices', elements: members };
}

/** What a list that is drawn by script shows: its box's value, else the words in or around it. */
function shownBy(element: Element): string {
  const frame = closest(element, (level) => textOf(level) !== '' || level.name === 'form');
  return element.attribs.value || (frame && frame.name !== 'form' ? textOf(frame) : '');
}

/** Ticks of one name are one group, and any other field is alone in its own. */
function byName(fields: readonly Element[]): Group[] {
  const groupOf = (field: Element) =>
    isTickable(field) && field.attribs.name && `${typeOf(field)} ${field.attribs.name}`;
  const isHiddenTwin = (field: Element): boolean =>
    isHiddenByMarkup(field) && fields.some((other) => isTwin(field, other) && !isHiddenByMarkup(other));
  const settable = fields.filter((field) => !NEVER_SET.has(typeOf(field)) && (groupOf(field) || !isHiddenTwin(field)));
  return [...groupBy(settable, (field) => groupOf(field) || field).values()] as Group[];
}

function widgetOf(element: Element): Control['widget'] {
  const type = typeOf(element);
  if (type === 'select') return 'select';
  if (type === 'radio') return 'radios';
  if (type === 'checkbox') return 'checkboxes';
  const { role, name, readonly, placeholder = '', 'aria-label': spoken = '' } = element.attribs;
  if (role === 'slider' && element.name !== 'input') return 'slider';
  if (role !== 'combobox') return 'field';
  if ((element.name !== 'input' && element.name !== 'textarea') || readonly !== undefined) return 'combobox';
  // A box that only suggests words has the same role, but takes any text.
  const wording = `${type} ${identifiersOf(element)} ${placeholder} ${spoken}`.toLowerCase();
  return name !== undefined || words.search.test(wording) ? 'field' : 'combobox';
}

function labelOf([first, ...others]: Group, survey: Survey): string {
  if (!isTickable(first)) return fieldLabel(first, survey);
  return (others.length === 0 && choiceLabel(first, survey)) || groupLabel(first, survey);
}

function nameOf({ attribs: { name, id = '' } }: Element, label: string): string {
  return name || (GENERATED_ID.test(id) ? '' : id) || label;
}

/** `taken` counts how often each name was asked for. */
function claim(wanted: string, taken: Map<string, number>): string {
  const times = (taken.get(wanted) ?? 0) + 1;
  taken.set(wanted, times);
  return times === 1 ? wanted : claim(`${wanted}#${times}`, taken);
}

function valuesOf(widget: Control['widget'], elements: Group, survey: Survey): Values {
  const [first] = elements;
  if (widget === 'field') return boxValues(first);
  if (widget === 'select') return listValues(first);
  if (widget === 'slider') return sliderValues(first);
  if (widget === 'combobox') return { kind: 'list', initial: shownBy(first), options: [] };
  return tickValues(elements, survey);
}

function boxValues(element: Element): Values {
  const { placeholder, pattern, min, max, step, minlength, maxlength } = element.attribs;
  return {
    kind: KINDS.get(typeOf(element)) ?? 'text',
    initial: typedValue(element),
    options: [],
    ...(placeholder && { placeholder }),
    ...(pattern && { pattern }),
    ...(min && { min }),
    ...(max && { max }),
    ...(step && { step }),
    ...(Number(minlength) > 0 && { minLength: Number(minlength) }),
    ...(Number(maxlength) > 0 && { maxLength: Number(maxlength) }),
  };
}

function sliderValues({ attribs }: Element): Values {
  const [initial = '', min, max] = ['now', 'min', 'max'].map((part) => `${Number(attribs[`aria-value${part}`] ?? 0)}`);
  // A handle has a few hundred stops, so finer values cannot be told apart.
  const step = 10 ** Math.max(0, Math.ceil(Math.log10((Number(max) - Number(min)) / SLIDER_STOPS)));
  return { kind: 'number', initial, options: [], min, max, step: `${step || 1}` };
}

function listValues(select: Element): Values {
  const { all, held } = choicesIn(select);
  const start = together(held);
  const extra = held.length === 1 || all.length === 0 ? [] : [start];
  return { kind: 'list', initial: start.value, options: distinct([...extra, ...all]) };
}

function tickValues(elements: Group, survey: Survey): Values {
  const radios = typeOf(elements[0]) === 'radio';
  const toOption = (tick: Element): Option => ({
    value: tickValue(tick),
    label: choiceLabel(tick, survey) || tickValue(tick),
  });
  const checked = elements.filter(isChecked).slice(radios ? -1 : 0);
  const start = together(checked.map(toOption));
  const extra = [...(radios && checked.length > 0 ? [] : [NOTHING]), ...(checked.length > 1 ? [start] : [])];
  return {
    kind: radios || elements.length > 1 ? 'list' : 'checkbox',
    initial: start.value,
    options: distinct([...extra, ...elements.map(toOption)]),
  };
}

const together = (options: readonly Option[]): Option => ({
  value: combined(options.map(({ value }) => value)),
  label: options.map(({ label }) => label).join(', '),
});

/** One option for each value, under the first label that it has. */
function distinct(options: readonly Option[]): Option[] {
  const byValue = new Map<string, Option>();
  for (const option of options) if (!byValue.get(option.value)?.label) byValue.set(option.value, option);
  return [...byValue.values()];
}
