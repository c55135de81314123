import type { Element } from 'domhandler';
import type { Frame } from 'playwright';
import { isChosen } from '../forms/choices.js';
import { choiceValue, type Control } from '../forms/controls.js';
import { siblingOf, typeOf } from '../forms/elements.js';
import type { Option } from '../forms/model.js';
import { chooses, tickValue } from '../forms/options.js';
import { findElement, parentElement, SNAPSHOT_MARKS } from '../page/dom.js';
import {
  focusField,
  open,
  press,
  scrollChoices,
  setTicked,
  setValue,
  shownChoices,
  valueIn,
} from '../web/browser/in-page/gestures.js';
import type { Effects } from '../web/browser/request-log.js';
import type { Tab } from '../web/browser/tab.js';
import { Fault } from './faults.js';

/** Far more than any list that a person could be expected to scroll. */
export const MAX_OPTIONS = 50_000;

export function handleOf(element: Element | undefined): number {
  const handle = element?.attribs[SNAPSHOT_MARKS.handle];
  if (handle === undefined) throw new Fault('inoperable', 'A control of the form can no longer be found.');
  return Number(handle);
}

/** Operates the controls of one frame as a person would, and waits for the page after each gesture. */
export class Widgets {
  constructor(
    readonly tab: Tab,
    readonly frame: Frame,
  ) {}

  press(element: Element): Promise<Effects> {
    return this.tab.act(() => this.frame.evaluate(press, handleOf(element)));
  }

  choose(select: Element, value: string): Promise<Effects> {
    return this.tab.act(() => this.frame.evaluate(setValue, { handle: handleOf(select), value }));
  }

  /** Makes one gesture towards `value`. Undefined if the control does not offer it. */
  async set(control: Control, value: string): Promise<Effects | undefined> {
    const { widget, elements, input } = control;
    const [first] = elements;
    if (!first) return undefined;
    if (widget === 'field') return this.tab.act(() => this.fill(control, value));
    if (widget === 'choices') {
      // Of ticks that add up, the unwanted one goes first. A tab or a radio button replaces the one before.
      const unwanted = elements.find((each) => isChosen(each) && (value === '' || typeOf(each) === 'checkbox'));
      const target = unwanted ?? elements.find((each) => choiceValue(each, elements) === value);
      return target && this.press(target);
    }
    if (widget === 'radios' || widget === 'checkboxes') {
      const boxes = elements.map((box) => ({ handle: handleOf(box), ticked: chooses(value, tickValue(box)) }));
      return this.tab.act(() => this.frame.evaluate(setTicked, boxes));
    }
    if (widget === 'select' && input.options.some((option) => chooses(value, option.value)))
      return this.choose(first, value);
    const opener = openerOf(control);
    for await (const choices of opener && value !== '' ? this.choicesUnder(opener) : []) {
      const choice = choices.find(({ label }) => label === value);
      if (choice) return this.tab.act(() => this.frame.evaluate(press, choice.handle));
    }
    return undefined;
  }

  /** A list that a script draws shows its options only while open, and has no values but their labels. */
  async optionsOf(control: Control): Promise<readonly Option[]> {
    const opener = control.input.options.length > 1 ? undefined : openerOf(control);
    if (!opener) return control.input.options;
    const labels = new Set<string>();
    for await (const choices of this.choicesUnder(opener)) {
      for (const { label } of choices) labels.add(label);
      if (labels.size > MAX_OPTIONS) break;
    }
    await this.tab.act(() => this.tab.page.keyboard.press('Escape'));
    const offered = [...labels].filter(Boolean).map((label) => ({ value: label, label }));
    return offered.length > 1 || control.widget === 'combobox' ? offered : control.input.options;
  }

  /** Opens a box's calendar, presses these days, and returns what the box then holds. */
  async pick(box: Element, days: readonly string[]): Promise<string> {
    const { tab, frame } = this;
    await tab.act(() => frame.evaluate(open, handleOf(box)));
    for (const day of days) {
      const choice = (await tab.inTime(frame.evaluate(shownChoices))).find(({ label }) => label === day);
      if (choice) await tab.act(() => frame.evaluate(press, choice.handle));
    }
    await tab.act(() => tab.page.keyboard.press('Escape'));
    return String(await tab.inTime(frame.evaluate(valueIn, handleOf(box))));
  }

  /** Opens a widget, and gives what it shows at each screenful. */
  async *choicesUnder(opener: Element): AsyncGenerator<ReturnType<typeof shownChoices>> {
    const after = async (gesture: () => Promise<unknown>) => {
      await this.tab.act(gesture);
      return this.tab.inTime(this.frame.evaluate(shownChoices));
    };
    const toggle = () => after(() => this.frame.evaluate(open, handleOf(opener)));
    let choices = await toggle();
    // The press closes a list that was still open.
    if (choices.length === 0) choices = await toggle();
    for (let moved = true; moved && choices[0]; ) {
      yield choices;
      const { handle } = choices[0];
      choices = await after(async () => (moved = await this.frame.evaluate(scrollChoices, handle)));
    }
  }

  private async fill(control: Control, value: string): Promise<void> {
    const { tab, frame } = this;
    const handle = handleOf(control.elements[0]);
    const store = storeOf(control);
    const stored = async () => store && frame.evaluate(valueIn, handleOf(store));
    const before = await stored();
    if (needsRealKeys(control, value)) {
      await frame.evaluate(focusField, handle);
      await tab.page.keyboard.type(value);
      await tab.page.keyboard.press('Tab');
      // Other pickers swallow every key, and read the field.
      if ((await frame.evaluate(valueIn, handle)) === control.input.initial)
        await frame.evaluate(setValue, { handle, value });
    } else await frame.evaluate(setValue, { handle, value });
    if (store && (await stored()) === before) await frame.evaluate(setValue, { handle: handleOf(store), value });
  }
}

/** What is pressed to open a list: the widget itself, or the one that a script has put beside a hidden `<select>`. */
function openerOf({ widget, elements: [element] }: Control): Element | undefined {
  if (widget !== 'select' || !element) return widget === 'combobox' ? element : undefined;
  const isOpener = ({ attribs }: Element): boolean =>
    attribs.role === 'combobox' || attribs['aria-haspopup'] !== undefined;
  const [next, parent] = [siblingOf(element, 'next'), parentElement(element)];
  const beside = next && next.name !== 'select' && (isOpener(next) ? next : findElement(next, isOpener));
  return beside || [parent, parent && parentElement(parent)].find((level) => level && isOpener(level));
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
