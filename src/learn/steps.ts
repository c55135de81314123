import { isDeepStrictEqual } from 'node:util';
import { pickSearchForm } from '../forms/find.js';
import { findAgain, type PageForm } from '../forms/page-form.js';
import { controlsBehind } from '../recipe/bindings/index.js';
import { type Draft, inputNames, settingsOf } from './draft.js';
import { readInputs } from './inputs.js';
import type { Trial } from './trials.js';
import { TUNING } from './tuning.js';

const inputsOf = ({ controls }: Pick<PageForm, 'controls'>) => controls.map(({ input }) => input);

/** The new form that an answer shows in place of the one that was sent, as the next step of a wizard does. */
export function nextForm({ blank, route }: Draft, { delivery }: Trial): PageForm | undefined {
  const { page } = delivery.document;
  const inputs = inputsOf(blank);
  const isChoice = inputs.length > 0 && inputs.every(({ kind }) => kind === 'list' || kind === 'checkbox');
  const found = isChoice && (route.form.steps?.length ?? 0) < TUNING.steps ? pickSearchForm(page) : undefined;
  // The site's own search box is on every page.
  const isNew = found && !findAgain(blank.page, inputNames(inputsOf(found))) && !findAgain(page, inputNames(inputs));
  return isNew ? { page, found, controls: found.controls } : undefined;
}

/** Makes the form so far a step on the way to `form`. Its choices stay inputs, so each record's query has them. */
export async function addStep(draft: Draft, { query, delivery }: Trial, form: PageForm): Promise<void> {
  const { route, session } = draft;
  const step = route.form.steps?.length ?? 0;
  const chosen = controlsBehind(route.inputs).map((input) => ({
    ...input,
    required: input.kind === 'list',
    binding: { kind: 'step', step } as const,
  }));
  route.form.steps = [...(route.form.steps ?? []), inputNames(chosen)];
  route.inputs = [...route.inputs.filter(({ binding }) => binding?.kind === 'step'), ...chosen, ...inputsOf(form)];
  Object.assign(draft, { blank: form, fetched: delivery.inBrowser ? undefined : form.page });
  await session.close();
  draft.blank = await session.transport.form(settingsOf(draft, query));
  await readInputs(draft, query);

  // What the next form offers may depend on the choice.
  const [list] = chosen.filter(({ kind }) => kind === 'list');
  const other = list?.options.findLast(({ value }) => value !== '' && value !== query[list.name]);
  const lists = route.inputs.filter(({ kind, binding }) => kind === 'list' && !binding);
  if (!list || !other || lists.length === 0) return;
  const otherForm = await session.transport.form(settingsOf(draft, { ...query, [list.name]: other.value }));
  for (const input of lists) {
    const optionsOn = (shown: PageForm) => inputsOf(shown).find(({ name }) => name === input.name)?.options;
    if (!isDeepStrictEqual(optionsOn(form), optionsOn(otherForm))) input.dependsOn ??= list.name;
  }
}
