import type { Query } from '../forms/model.js';
import type { Entry } from './entry.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import type { List } from './list.js';
import type { Task } from './tasks.js';

/** A query for each of the user's seeds that none of the queries `made` has asked. */
export function* unaskedSeeds(made: readonly Query[], inputs: Inputs, entry: Entry, inquiry: Inquiry): Task<Query[]> {
  const { seeds, pinned } = inquiry.settings;
  const queries: Query[] = [];
  for (const [name, values] of Object.entries(seeds)) {
    if (Object.hasOwn(pinned, name)) continue;
    const asked = new Set(made.map((query) => query[name]));
    const list = inputs.lists.find((each) => each.name === name);
    // The values that opened the form are only needed where this input does not.
    const enough = entry.ways.some((way) => way.every((each) => each === name));
    const context = enough ? entry.base : { ...entry.base, ...entry.filled };
    for (const seed of values) {
      const bound =
        list?.input.dependsOn === undefined ? { [name]: seed } : yield* locate(list, seed, context, inputs, inquiry);
      if (bound && !asked.has(bound[name])) queries.push({ ...context, ...bound });
    }
  }
  return queries;
}

/** The values under which a dependent list offers a seed, which a table gives by its label. */
function* locate(list: List, seed: string, context: Query, inputs: Inputs, inquiry: Inquiry): Task<Query | undefined> {
  const parent = inputs.lists.find(({ name }) => name === list.input.dependsOn);
  const offered = parent ? yield* inquiry.options(parent.input, context) : [];
  const choices =
    parent && !('kind' in offered) ? parent.choices(offered).map(({ value }) => ({ [parent.name]: value })) : [{}];
  for (const above of choices) {
    const options = yield* inquiry.options(list.input, { ...context, ...above });
    const option =
      'kind' in options
        ? undefined
        : options.find(({ value, label }) => value === seed || label.toLowerCase() === seed.toLowerCase());
    if (option) return { ...above, [list.name]: option.value };
  }
  return undefined;
}
