import { groupBy } from '../collections.js';
import { PageSkipped } from '../errors.js';
import type { Control } from '../forms/controls.js';
import { identifiersOf } from '../forms/elements.js';
import { type Input, NOTHING, type Option, type Query } from '../forms/model.js';
import { findAgain, type PageForm } from '../forms/page-form.js';
import { findElements } from '../page/dom.js';
import { bindInputs } from '../recipe/bindings/index.js';
import type { BoundInput } from '../recipe/recipe.js';
import { slotsIn, spell } from '../recipe/slots.js';
import { decode } from '../session/codecs.js';
import { Fault } from '../session/faults.js';
import { MAX_OPTIONS } from '../session/widgets.js';
import type { Reply } from '../web/traffic.js';
import { type Draft, inputNames, settingsOf } from './draft.js';

const PICKER = /date|picker|calendar|range/;
export const SHOWS_FORMAT = /[./-](?:\d\d?|\p{L}{2})[./-]/u;
/** Days that cannot be taken for a month, and that a calendar shows only once. */
const PICKED_DAYS = ['15', '20'];
const SENDS_NOTHING = () => false;

export function trialValue({ kind, initial }: Input, options: readonly Option[]): string | undefined {
  if (kind === 'list' || kind === 'checkbox')
    return options.find(({ value }) => value !== initial && value !== '')?.value;
  return { text: '01/02/2020', date: '2020-02-01', number: '1', place: undefined }[kind];
}

/**
 * Adds the blank form's inputs to the route, with what only using them in the browser reveals. `steps` are the values
 * that lead to the form.
 */
export async function readInputs(draft: Draft, steps: Query): Promise<void> {
  const { route, blank, session, fetched } = draft;
  const earlier = route.inputs.filter(({ binding }) => binding?.kind === 'step');
  const inputs: BoundInput[] = blank.controls.map(({ input }) => input);
  route.inputs = [...earlier, ...inputs];
  if (!session.overHttp) {
    const inMarkup = fetched && findAgain(fetched, inputNames(inputs), draft.access)?.controls;
    for (const [i, control] of blank.controls.entries()) inputs[i] = await readWidget(draft, control, inMarkup ?? []);
    route.inputs = [...earlier, ...inputs];
    const pickers = blank.controls.filter(isPicker);
    for (const control of pickers) await readPicker(draft, control, inputs);
    const isTouched = pickers.length > 0 || inputs.some(({ drawn, scripted }) => drawn && scripted === false);
    if (isTouched) await session.browser.reload(settingsOf(draft, steps));
    // Values stay once set, since taking one back may cost a request. Text goes last: it could empty the lists.
    const filled = { ...steps };
    for (const input of inputs.toSorted((a, b) => Number(a.kind !== 'list') - Number(b.kind !== 'list'))) {
      await tryInput(draft, inputs, input, filled).catch((error: unknown) => {
        if (!(error instanceof Fault) || error.fault !== 'inoperable') throw error;
        draft.options.notify?.(`The input "${input.label}" cannot be operated, and is set aside.`);
        Reflect.deleteProperty(filled, input.name);
        input.options = [];
      });
    }
  }
  route.inputs = [...earlier, ...bindInputs(inputs)];
}

async function readWidget(draft: Draft, control: Control, inMarkup: readonly Control[]): Promise<BoundInput> {
  const { session } = draft;
  const { input, widget } = control;
  const replies: Reply[] = [];
  const options = await session.browser.widgets.optionsOf(control, replies);
  if (options.length > MAX_OPTIONS)
    throw new PageSkipped('too-many-options', `The list "${input.label}" has over ${MAX_OPTIONS} options.`);
  const coded = widget === 'select' && replies.length > 0 && (await withCodes(draft, control, options, replies));
  if (coded) return { ...input, options: [NOTHING, ...coded], drawn: true, scripted: false };
  const twin = inMarkup.find((other) => other.input.name === input.name)?.input;
  const drawn = twin?.options.length !== options.length;
  const scripted = ['combobox', 'choices', 'slider'].includes(widget) || options !== input.options;
  // At rest, such a list shows a prompt that is none of its options.
  const prompts = options !== input.options && !options.some(({ value }) => value === input.initial);
  return {
    ...input,
    ...(prompts ? { initial: '', options: [NOTHING, ...options] } : { options }),
    ...(drawn && { drawn }),
    ...(scripted && { scripted }),
  };
}

/** Options that a list fetches come with their codes. Choosing one shows under which key. */
async function withCodes({ session }: Draft, control: Control, options: readonly Option[], replies: readonly Reply[]) {
  const entries = groupBy(
    replies.flatMap((reply, i) => slotsIn(decode('json', reply)?.value ?? null, false, [`${i}`])),
    ({ path }) => path.slice(0, -1).join('.'),
  );
  const entryOf = (label: string) => [...entries.values()].find((slots) => slots.some(({ value }) => value === label));
  const label = options[0]?.label ?? '';
  const code = await session.browser.widgets.valueOf(control, label);
  const key = entryOf(label)
    ?.find(({ value }) => spell(value) === code)
    ?.path.at(-1);
  const coded = options.flatMap(({ label }) => {
    const slot = entryOf(label)?.find(({ path }) => path.at(-1) === key);
    return slot ? { value: spell(slot.value), label } : [];
  });
  return new Set(coded.map(({ value }) => value)).size === options.length && coded;
}

const isPicker = ({ input, elements: [box] }: Control): boolean =>
  input.kind === 'text' &&
  box !== undefined &&
  !SHOWS_FORMAT.test(input.initial) &&
  (box.attribs.readonly !== undefined ||
    (PICKER.test(identifiersOf(box)) && !SHOWS_FORMAT.test(input.placeholder ?? '')));

/** Picks days in a box's calendar. What it then holds shows how a date, or a period, is written. */
async function readPicker({ session }: Draft, { input: { name }, elements: [box] }: Control, inputs: BoundInput[]) {
  const { browser } = session;
  const written = box && (await browser.confined(SENDS_NOTHING, () => browser.widgets.pick(box, PICKED_DAYS)));
  const input = inputs.find((each) => each.name === name);
  if (input && written && SHOWS_FORMAT.test(written)) input.placeholder = written;
}

/** Sets one more input without submitting. Marks the later lists whose options change, and notes a hidden twin. */
async function tryInput(draft: Draft, inputs: BoundInput[], input: BoundInput, filled: Record<string, string>) {
  const { browser } = draft.session;
  const isNative = ({ kind, name }: BoundInput) =>
    kind === 'list' && draft.blank.controls.find((each) => each.input.name === name)?.widget !== 'choices';
  const laterLists = isNative(input) ? inputs.slice(inputs.indexOf(input) + 1).filter(isNative) : [];
  const hiddenBefore = hiddenValues(await browser.form());
  if (laterLists.length === 0 && (!hiddenBefore || input.scripted)) return;

  const listsShown = async (lists: readonly BoundInput[]) => {
    const shown = new Map<string, readonly Option[]>();
    for (const control of (await browser.form()).controls) {
      if (lists.some(({ name }) => name === control.input.name))
        shown.set(control.input.name, await browser.widgets.optionsOf(control));
    }
    return shown;
  };
  const offered = input.dependsOn ? (await listsShown([input])).get(input.name) : input.options;
  const value = trialValue(input, offered ?? []);
  if (value === undefined) return;
  const before = await listsShown(laterLists);
  const effects = await browser.fill(settingsOf(draft, Object.assign(filled, { [input.name]: value })));
  const after = await listsShown(laterLists);
  const valuesOf = (options?: readonly Option[]) => JSON.stringify(options?.map((option) => option.value));
  for (const list of laterLists) {
    if (after.has(list.name) && valuesOf(after.get(list.name)) !== valuesOf(before.get(list.name)))
      list.dependsOn = input.name;
  }
  if (effects.exchanges.length === 0 && hiddenValues(await browser.form()) !== hiddenBefore) input.scripted = true;
}

const hiddenValues = ({ found }: PageForm): string =>
  found?.element.name === 'form'
    ? findElements(found.element, ({ name, attribs }) => name === 'input' && attribs.type?.toLowerCase() === 'hidden')
        .map(({ attribs }) => `${attribs.name ?? ''}=${attribs.value ?? ''}`)
        .join('&')
    : '';
