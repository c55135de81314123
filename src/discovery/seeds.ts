import type { Input, Query } from '../forms/model.js';
import type { Context } from './context.js';
import type { Entry } from './entry.js';
import { looksBlank } from './looks.js';
import type { Task } from './tasks.js';

/** A query for each of the user's seeds that no query has asked. */
export function* unaskedSeeds(entry: Entry, context: Context): Task<Query[]> {
  const queries: Query[] = [];
  for (const [name, seeds] of Object.entries(context.settings.seeds)) {
    const input = context.inputNamed(name);
    if (!input || context.isPinned(name)) continue;
    const asked = new Set([...context.client.results.values()].map(({ query }) => query[name]));
    // The values that opened the form are needed only where this input does not open it.
    const opens = entry.groups.some((group) => group.every((each) => each === name));
    const base = opens ? entry.base : { ...entry.base, ...entry.opening };
    for (const seed of seeds) {
      const values = input.dependsOn === undefined ? { [name]: seed } : yield* locate(input, seed, base, context);
      if (values && !asked.has(values[name])) queries.push({ ...base, ...values });
    }
  }
  return queries;
}

/** The values under which a dependent list offers a seed, which a table gives by its label. */
function* locate(list: Input, seed: string, base: Query, context: Context): Task<Query | undefined> {
  const parent = context.inputNamed(list.dependsOn);
  const offered = parent ? yield* context.options(parent, base) : [];
  for (const option of 'kind' in offered ? [] : offered.filter((each) => !looksBlank(each))) {
    const above = { [parent?.name ?? '']: option.value };
    const options = yield* context.options(list, { ...base, ...above });
    const match = ('kind' in options ? [] : options).find(
      ({ value, label }) => value === seed || label.toLowerCase() === seed.toLowerCase(),
    );
    if (match) return { ...above, [list.name]: match.value };
  }
  return undefined;
}
