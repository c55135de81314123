import type { Element } from 'domhandler';
import type { Frame } from 'playwright';
import { siblingOf, typeOf } from '../../forms/elements.js';
import type { Control } from '../../forms/find.js';
import type { Option } from '../../forms/model.js';
import { chooses, tickValue } from '../../forms/options.js';
import { focusField, press, setTicked, setValue, shownChoices, valueIn } from '../browser/in-page/gestures.js';
import type { Effects } from '../browser/request-log.js';
import type { Tab } from '../browser/tab.js';
import { handleOf } from './form-page.js';

/** The value that a control has in the snapshot that it comes from. */
export const currentValue = ({ input }: Control): string => input.initial;

/** Gives a control a value as a person would, and waits for the page. Undefined if an ARIA list lacks the value. */
export async function setControl(
  tab: Tab,
  frame: Frame,
  control: Control,
  value: string,
): Promise<Effects | undefined> {
  const handle = handleOf(control.elements[0]);
  switch (control.widget) {
    case 'select':
      return tab.act(() => frame.evaluate(setValue, { handle, value }));
    case 'radios':
    case 'checkboxes': {
      const boxes = control.elements.map((box) => ({
        handle: handleOf(box),
        ticked: chooses(value, tickValue(box)),
      }));
      return tab.act(() => frame.evaluate(setTicked, boxes));
    }
    case 'combobox': {
      const choice = (await openCombobox(tab, frame, control)).find(({ label }) => label === value);
      return choice && tab.act(() => frame.evaluate(press, choice.handle));
    }
    case 'field':
      return tab.act(() => fillField(tab, frame, control, value));
  }
}

async function fillField(tab: Tab, frame: Frame, control: Control, value: string): Promise<void> {
  const handle = handleOf(control.elements[0]);
  const store = storeOf(control);
  const stored = async () => store && frame.evaluate(valueIn, handleOf(store));
  const before = await stored();
  if (needsRealKeys(control, value)) {
    await frame.evaluate(focusField, handle);
    await tab.page.keyboard.type(value);
    await tab.page.keyboard.press('Tab');
    // Other pickers swallow every key, and read the field.
    if ((await frame.evaluate(valueIn, handle)) === currentValue(control))
      await frame.evaluate(setValue, { handle, value });
  } else await frame.evaluate(setValue, { handle, value });
  if (store && (await stored()) === before) await frame.evaluate(setValue, { handle: handleOf(store), value });
}

/** A picker may hide the page's own field, and put after it a nameless one that only displays the date. */
function storeOf({ elements: [element] }: Control): Element | undefined {
  if (!element || element.attribs.name !== undefined || element.attribs.readonly === undefined) return undefined;
  const before = siblingOf(element, 'prev');
  return before?.name === 'input' && typeOf(before) === 'hidden' ? before : undefined;
}

/** Date pickers and input masks keep a value of their own, which follows keys and ignores a filled field. */
function needsRealKeys({ elements: [element] }: Control, value: string): boolean {
  const { type = 'text', readonly } = element?.attribs ?? {};
  return type === 'text' && value !== '' && (readonly !== undefined || /^\d{1,4}[./-]\d\d?[./-]\d{1,4}$/.test(value));
}

async function openCombobox(tab: Tab, frame: Frame, control: Control): Promise<ReturnType<typeof shownChoices>> {
  const open = async () => {
    await tab.act(() => frame.evaluate(press, handleOf(control.elements[0])));
    return tab.inTime(frame.evaluate(shownChoices));
  };
  const choices = await open();
  // The press closes a list that was still open.
  return choices.length > 0 ? choices : open();
}

/** An ARIA list shows its options only while open, and has no values but their labels. */
export async function optionsOf(tab: Tab, frame: Frame, control: Control): Promise<readonly Option[]> {
  if (control.widget !== 'combobox') return control.input.options;
  const choices = await openCombobox(tab, frame, control);
  await tab.act(() => tab.page.keyboard.press('Escape'));
  return [...new Set(choices.map(({ label }) => label))].map((label) => ({ value: label, label }));
}
