import type { Query } from '../../forms/model.js';
import type { Binding, BoundInput } from '../recipe.js';
import { dateLists } from './date-lists.js';
import type { BindingKind, Settings } from './kind.js';
import { rangeBox } from './range-box.js';

export type { Settings } from './kind.js';

const KINDS: Record<Binding['kind'], BindingKind> = {
  'date-lists': dateLists,
  'range-box': rangeBox,
  parameter: {
    write({ name, initial }, query, { parameters }) {
      if (query[name] !== initial) parameters[name] = query[name] ?? '';
    },
  },
  link: {
    write({ name, initial }, query, { links }) {
      if (query[name] !== initial) links[name] = query[name] ?? '';
    },
  },
  step: {
    write({ name, binding: { step = 0 } }, query, { steps }) {
      steps[step] = { ...steps[step], [name]: query[name] ?? '' };
    },
  },
  point: {
    write({ name, binding: { slots = [], format, with: controls } }, query, settings) {
      Object.assign(settings.controls, controls);
      const point = query[name] ?? '';
      const values = slots.length > 1 ? point.split(',') : [point];
      const typed = (text = ''): string | number => (format === 'number' ? Number(text) : text);
      settings.slots.push(...slots.map((path, i) => ({ path, value: typed(values[i]) })));
    },
  },
};

/** A form's controls as the inputs that a planner sets. */
export const bindInputs = (controls: readonly BoundInput[]): BoundInput[] =>
  Object.values(KINDS).reduce((inputs, kind) => kind.find?.(inputs) ?? inputs, [...controls]);

/** The search form's own controls, in its order. */
export const controlsBehind = (inputs: readonly BoundInput[]): BoundInput[] => [
  ...new Map(
    inputs.flatMap((input) => (input.binding ? (input.binding.parts ?? []) : input)).map((one) => [one.name, one]),
  ).values(),
];

export function settingsFor(inputs: readonly BoundInput[], query: Query): Settings {
  const settings: Settings = { steps: [], controls: {}, parameters: {}, links: {}, slots: [] };
  for (const { binding, ...input } of inputs) {
    if (!Object.hasOwn(query, input.name)) continue;
    if (binding) KINDS[binding.kind].write({ ...input, binding }, query, settings);
    else settings.controls[input.name] = query[input.name] ?? '';
  }
  return settings;
}

/** The values that decide which request the page sends. */
export const patternKey = ({ steps, controls }: Settings): Query =>
  steps.reduce((all, step) => ({ ...all, ...step }), controls);
