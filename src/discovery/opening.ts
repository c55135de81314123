import type { Query, SearchForm } from '../forms/model.js';
import type { PlanSettings } from './plan.js';

/** Queries to learn the record layout from, the likeliest to return records first. */
export function* openingQueries(form: SearchForm, { pinned }: PlanSettings): Iterable<Query> {
  yield pinned;
  for (const input of form.inputs) {
    if (Object.hasOwn(pinned, input.name)) continue;
    for (const { value } of input.options.slice(1, 3)) yield { ...pinned, [input.name]: value };
  }
}
