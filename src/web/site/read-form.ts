import { PageSkipped } from '../../errors.js';
import { describeForm, type FoundForm } from '../../forms/find.js';
import type { Input, Option, SearchForm } from '../../forms/model.js';
import { findElements } from '../../page/dom.js';
import type { Page } from '../../page/page.js';
import { optionsOf } from './controls.js';
import type { FormTab } from './form-tab.js';

/** Far more than any list that a person could be expected to scroll. */
const MAX_OPTIONS = 50_000;

/** The form as the browser shows it, with what only using it reveals. */
export interface FormReading {
  readonly form: SearchForm;
  /** The untouched form and its page. */
  readonly blank: { readonly page: Page; readonly found: FoundForm };
  /** Inputs that reach the request only through a script: ARIA lists, and controls with a hidden twin. */
  readonly scripted: ReadonlySet<string>;
}

export async function readForm(formTab: FormTab): Promise<FormReading> {
  const { tab, frame, page, found } = await formTab.form();
  const scripted = new Set<string>();
  const inputs: Input[] = [];
  for (const control of found.controls) {
    const { input, widget } = control;
    const options = await optionsOf(tab, frame, control);
    if (options.length > MAX_OPTIONS) {
      throw new PageSkipped('too-many-options', `The list "${input.label}" has over ${MAX_OPTIONS} options.`);
    }
    if (widget === 'combobox') scripted.add(input.name);
    inputs.push({ ...input, options });
  }
  formTab.inputs = inputs;
  // Values stay once set, since taking one back may cost a request. Text goes last: it could empty the lists.
  const filled: Record<string, string> = {};
  for (const { name } of inputs.toSorted((a, b) => Number(a.kind !== 'list') - Number(b.kind !== 'list'))) {
    if (await tryInput(formTab, inputs, name, filled)) scripted.add(name);
  }
  return { form: { ...describeForm(page, found), inputs }, blank: { page, found }, scripted };
}

/**
 * Sets one more input without submitting, and marks in `inputs` the later lists whose options change with it.
 * Returns whether a script copied its value into a hidden field.
 */
async function tryInput(
  formTab: FormTab,
  inputs: Input[],
  name: string,
  filled: Record<string, string>,
): Promise<boolean> {
  const place = inputs.findIndex((input) => input.name === name);
  const input = inputs[place];
  const laterLists = input?.kind === 'list' ? inputs.slice(place + 1).filter(({ kind }) => kind === 'list') : [];
  const hiddenBefore = hiddenValues((await formTab.form()).found);
  if (!input || (laterLists.length === 0 && !hiddenBefore)) return false;

  const value = trialValue(input, (await listsShown(formTab, [input])).get(name) ?? []);
  if (value === undefined) return false;
  const before = await listsShown(formTab, laterLists);
  const effects = await formTab.fill(Object.assign(filled, { [name]: value }));
  const after = await listsShown(formTab, laterLists);
  const valuesOf = (options?: readonly Option[]) => JSON.stringify(options?.map((option) => option.value));
  for (const [i, list] of inputs.entries()) {
    const shown = after.get(list.name);
    if (shown && valuesOf(shown) !== valuesOf(before.get(list.name))) inputs[i] = { ...list, dependsOn: name };
  }
  return effects?.exchanges.length === 0 && hiddenValues((await formTab.form()).found) !== hiddenBefore;
}

export function trialValue({ kind, initial }: Input, options: readonly Option[]): string | undefined {
  if (kind === 'list' || kind === 'checkbox')
    return options.find(({ value }) => value !== initial && value !== '')?.value;
  return { text: '01/02/2020', date: '2020-02-01', number: '1', place: undefined }[kind];
}

/** The options that each of `lists` shows now. */
async function listsShown(formTab: FormTab, lists: readonly Input[]): Promise<Map<string, readonly Option[]>> {
  const { tab, frame, found } = await formTab.form();
  const shown = new Map<string, readonly Option[]>();
  for (const control of found.controls) {
    if (!lists.some(({ name }) => name === control.input.name)) continue;
    shown.set(control.input.name, await optionsOf(tab, frame, control));
  }
  return shown;
}

const hiddenValues = ({ element }: FoundForm): string =>
  element.name === 'form'
    ? findElements(element, ({ name, attribs }) => name === 'input' && attribs.type?.toLowerCase() === 'hidden')
        .map(({ attribs }) => `${attribs.name ?? ''}=${attribs.value ?? ''}`)
        .join('&')
    : '';
