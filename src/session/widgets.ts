import type { Element } from 'domhandler';
import { isChosen } from '../forms/choices.js';
import { choiceValue, type Control } from '../forms/controls.js';
import { siblingOf, typeOf } from '../forms/elements.js';
import type { Option } from '../forms/model.js';
import { chooses, tickValue } from '../forms/options.js';
import type { PageForm } from '../forms/page-form.js';
import { closest, findElement, findElements, parentElement, SNAPSHOT_MARKS } from '../page/dom.js';
import {
  captionIn,
  focusField,
  open,
  press,
  scrollChoices,
  setTicked,
  setValue,
  shownChoices,
  submitFormOf,
  valueIn,
} from '../web/browser/in-page/gestures.js';
import type { Effects } from '../web/browser/request-log.js';
import type { Frame, Tab } from '../web/browser/tab.js';
import type { Reply } from '../web/traffic.js';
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

  /** Presses the form's button, or else Enter in its box. */
  submit({ found }: PageForm): Promise<Effects> {
    if (found?.submit) return this.press(found.submit);
    const field = found?.controls.find(({ widget }) => widget === 'field');
    const handle = handleOf((field ?? found?.controls[0])?.elements[0]);
    return this.tab.act(async () => {
      if (!field) return this.frame.evaluate(submitFormOf, handle);
      await this.frame.evaluate(focusField, handle);
      await this.tab.page.keyboard.press('Enter');
    });
  }

  choose(select: Element, value: string): Promise<Effects> {
    return this.tab.act(() => this.frame.evaluate(setValue, { handle: handleOf(select), value }));
  }

  /** Makes one gesture towards `value`. Undefined if the control does not offer it. */
  async set(control: Control, value: string, label = value): Promise<Effects | undefined> {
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
    if (widget === 'slider') return this.slide(first, Number(value));
    const opener = openerOf(control);
    if (widget === 'select' && input.options.some((option) => chooses(value, option.value))) {
      const caption = () => opener && this.frame.evaluate(captionIn, handleOf(opener));
      const before = await caption();
      const effects = await this.choose(first, value);
      // Some widgets follow the list that they hide. Others only write to it.
      if (!opener || effects.exchanges.length > 0 || (await caption()) !== before) return effects;
      await this.choose(first, input.initial);
    }
    for await (const choices of opener && value !== '' ? this.choicesUnder(opener) : []) {
      const choice = choices.find((each) => each.label === label);
      if (choice) return this.tab.act(() => this.frame.evaluate(press, choice.handle));
    }
    return undefined;
  }

  /** A list that a script draws shows its options only while open, and has no values but their labels. What it fetches is added to `replies`. */
  async optionsOf(control: Control, replies?: Reply[]): Promise<readonly Option[]> {
    const opener = control.input.options.length > 1 ? undefined : openerOf(control);
    if (!opener) return control.input.options;
    const labels = new Set<string>();
    for await (const choices of this.choicesUnder(opener, replies)) {
      for (const { label } of choices) labels.add(label);
      if (labels.size > MAX_OPTIONS) break;
    }
    await this.tab.act(() => this.tab.page.keyboard.press('Escape'));
    const offered = [...labels].filter(Boolean).map((label) => ({ value: label, label }));
    return offered.length > 1 || control.widget === 'combobox' ? offered : control.input.options;
  }

  /** Chooses an entry, and returns what the control then holds. */
  async valueOf(control: Control, label: string): Promise<unknown> {
    await this.set(control, label);
    return this.frame.evaluate(valueIn, handleOf(control.elements[0])).catch(() => undefined);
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
  private async *choicesUnder(opener: Element, replies?: Reply[]): AsyncGenerator<ReturnType<typeof shownChoices>> {
    const after = async (gesture: () => Promise<unknown>) => {
      const { exchanges } = await this.tab.act(gesture);
      replies?.push(...exchanges.map(({ reply }) => reply));
      return this.tab.inTime(this.frame.evaluate(shownChoices));
    };
    const toggle = () => after(() => this.frame.evaluate(open, handleOf(opener)));
    let choices = await toggle();
    // The press closes a list that was still open.
    if (choices.length === 0) choices = await toggle();
    const pane = { moved: true };
    while (pane.moved && choices[0]) {
      yield choices;
      const { handle } = choices[0];
      choices = await after(async () => (pane.moved = await this.frame.evaluate(scrollChoices, handle)));
    }
  }

  /** Drags a handle to `wanted`, or else to the nearest stop that leaves no value out of the range. */
  private async slide(thumb: Element, wanted: number): Promise<Effects | undefined> {
    const { mouse } = this.tab.page;
    const element = await this.frame.evaluateHandle((handle) => window.deeptrawl.elementOf(handle), handleOf(thumb));
    const outward = isLowerThumb(thumb) ? -1 : 1;
    const covers = async () => (Number(await element.getAttribute('aria-valuenow')) - wanted) * outward >= 0;
    const effects = await this.tab.act(async () => {
      await element.hover({ force: true });
      const { y = 0, height = 0 } = (await element.boundingBox()) ?? {};
      const edge = (this.tab.page.viewportSize()?.width ?? 0) - 1;
      let [inside, outside] = outward > 0 ? [0, edge] : [edge, 0];
      await mouse.down();
      while (Math.abs(outside - inside) > 1) {
        const middle = Math.round((inside + outside) / 2);
        await mouse.move(middle, y + height / 2);
        if (await covers()) outside = middle;
        else inside = middle;
      }
      await mouse.move(outside, y + height / 2);
      await mouse.up();
    });
    // The other handle may have been in the way.
    const other = Number(await element.getAttribute(outward > 0 ? 'aria-valuemin' : 'aria-valuemax'));
    const isStuck = Number(await element.getAttribute('aria-valuenow')) === other && other !== wanted;
    return (await covers()) && !isStuck ? effects : undefined;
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
  const next = siblingOf(element, 'next');
  const beside = next && next.name !== 'select' && (isOpener(next) ? next : findElement(next, isOpener));
  return beside || closest(element, (level) => level !== element && isOpener(level));
}

function isLowerThumb(thumb: Element): boolean {
  const thumbsIn = (level: Element) => findElements(level, ({ attribs }) => attribs.role === 'slider');
  const track = [parentElement(thumb), parentElement(parentElement(thumb) ?? thumb)].find(
    (level) => level && thumbsIn(level).length === 2,
  );
  return track !== undefined && thumbsIn(track)[0] === thumb;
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
