// Bringing a form in the browser to the values of a query.
import type { Control } from '../forms/controls.js';
import type { Query } from '../forms/model.js';
import type { BoundInput } from '../recipe/recipe.js';
import type { Effects } from '../web/browser/request-log.js';
import { Fault } from './faults.js';
import type { Widgets } from './widgets.js';

/** Ticks that add up are changed one at a time. */
const GESTURES_FOR_TICKS = 3;

/** A form whose page is read again after each gesture. */
export interface LiveForm {
  readonly widgets: Widgets;
  /** The values that have been set. Not every widget shows its own. */
  readonly applied: Map<string, string>;
  control(name: string): Control | undefined;
  refresh(effects: Effects): Promise<unknown>;
}

/**
 * Sets every control that differs, and returns what the page sent at the last of them. Undefined if one can only be
 * brought back by loading the page.
 */
export async function setControls(
  form: LiveForm,
  inputs: readonly BoundInput[],
  values: Query,
): Promise<{ last?: Effects } | undefined> {
  const { applied, widgets } = form;
  let last: Effects | undefined;
  for (const { name, label, initial, options } of parentsFirst(inputs)) {
    const [value, wasSet] = [values[name] ?? initial, applied.has(name)];
    let control = form.control(name);
    // A widget at rest shows a prompt, and one that is out of sight has not been touched.
    if (value === initial && !wasSet && (!control || control.widget === 'combobox')) continue;
    const isTicks = control?.widget === 'choices' && control.elements[0]?.name === 'input';
    for (let gestures = isTicks ? GESTURES_FOR_TICKS : 1; gestures > 0 && !holds(control, value); gestures--) {
      const caption = options.find((option) => option.value === value)?.label;
      const effects = control && (await widgets.set(control, value, caption));
      if (effects) await form.refresh((last = effects));
      else if (applied.size > 0) return undefined;
      else if (value !== initial) throw new Fault('inoperable', `"${label}" does not take "${value}".`);
      control = form.control(name);
    }
    if (wasSet && !holds(control, value) && mayKeepOldValue(control, value === initial)) return undefined;
    if (value === initial) applied.delete(name);
    else applied.set(name, value);
  }
  return { last };
}

function holds(control: Control | undefined, value: string): boolean {
  const { initial, options = [] } = control?.input ?? {};
  // A list that fetches its options may be known only by their labels.
  const label = options.length <= 2 && options.find((option) => option.value === initial)?.label;
  return initial === value || (control?.widget === 'select' && value !== '' && label === value);
}

/** A box reformats its value, and a tab replaces the one before without showing it. A list may have added to its value. */
const mayKeepOldValue = (control: Control | undefined, isCleared: boolean): boolean =>
  control?.widget === 'choices' ? isCleared : control?.widget === 'combobox' || control?.widget === 'select';

export function parentsFirst<T extends BoundInput>(inputs: readonly T[]): T[] {
  const depthOf = (input: T | undefined, depth = 0): number => {
    if (input?.dependsOn === undefined || depth > inputs.length) return depth;
    const parent = inputs.find(({ name }) => name === input.dependsOn);
    return depthOf(parent, depth + 1);
  };
  return inputs.toSorted((a, b) => depthOf(a) - depthOf(b));
}
