import type { Element } from 'domhandler';
import { closest } from '../page/dom.js';
import type { Control } from './controls.js';
import { inDisabledFieldset, isNativeButton, isTickable, typeOf } from './elements.js';
import type { FormEntry } from './encoding.js';
import type { Query } from './model.js';
import { isChecked, valuesSent } from './options.js';

/** The values that elements hold in place of those in the markup. */
export type FieldValues = ReadonlyMap<Element, string | undefined>;

const SENT_TAGS = new Set(['input', 'select', 'textarea', 'button']);

export function fieldValuesFor(controls: readonly Control[], query: Query): FieldValues {
  const set = controls.filter(({ input }) => Object.hasOwn(query, input.name));
  return new Map(set.flatMap(({ input, elements }) => elements.map((element) => [element, query[input.name]])));
}

/** What a browser collects from a form's members when `pressed` sends it. */
export function entriesOf(
  members: readonly Element[],
  fieldValues: FieldValues,
  charset: string,
  pressed?: Element,
): FormEntry[] {
  const radios = members.filter((member) => typeOf(member) === 'radio' && isChecked(member));
  const lastChecked = new Map(radios.map((radio) => [radio.attribs.name, radio]));

  return members.flatMap((member): FormEntry[] => {
    const { name = '', disabled } = member.attribs;
    const type = typeOf(member);
    const setting = fieldValues.get(member);
    if (isNativeButton(member)) return member === pressed ? buttonEntries(member) : [];
    if (!name || !SENT_TAGS.has(member.name) || inDisabledFieldset(member)) return [];
    // A dependent list is enabled by the time that it can be given a value.
    if (disabled !== undefined && (!setting || setting === valuesSent(member)[0])) return [];
    if (closest(member, (level) => level.name === 'datalist')) return [];
    if (type === 'file') return [{ name, value: '', file: true }];
    if (type === 'hidden' && name.toLowerCase() === '_charset_') return [{ name, value: charsetLabel(charset) }];
    if (type === 'radio' && setting === undefined && lastChecked.get(name) !== member) return [];
    return [...valuesSent(member, setting).map((value) => ({ name, value })), ...directionEntries(member)];
  });
}

/** Charsets whose official name is not in capitals. */
const MIXED_CASE_CHARSETS = ['Shift_JIS', 'Big5', 'gb18030', 'macintosh'];

const charsetLabel = (charset: string): string =>
  MIXED_CASE_CHARSETS.find((label) => label.toLowerCase() === charset) ??
  (charset.startsWith('windows') ? charset : charset.toUpperCase());

function directionEntries(field: Element): FormEntry[] {
  const name = field.attribs.dirname;
  if (!name || field.name === 'select' || isTickable(field)) return [];
  const direction = closest(field, ({ attribs }) => attribs.dir !== undefined)?.attribs.dir;
  return [{ name, value: direction?.toLowerCase() === 'rtl' ? 'rtl' : 'ltr' }];
}

function buttonEntries(button: Element): FormEntry[] {
  const { name, value = button.name === 'input' ? 'Submit' : '' } = button.attribs;
  if (typeOf(button) !== 'image') return name ? [{ name, value }] : [];
  return ['x', 'y'].map((axis) => ({ name: name ? `${name}.${axis}` : axis, value: '0' }));
}
