import { choiceOf, splitCount } from '../forms/choices.js';
import { isClickable, isTickable } from '../forms/elements.js';
import type { Input } from '../forms/model.js';
import { findElements, textOf } from '../page/dom.js';
import type { Json } from './answer.js';
import { isNested } from './values.js';
import type { View } from './view.js';

/** Label or value → the count beside it. */
type Tally = Map<string, number>;

const isCount = (value: Json | undefined): value is number => Number.isSafeInteger(value);
const COUNT_KEY = /count|total|hits|^n(?:um|b)?$/i;

/** Facets come as `{North: 45}`, as `[{name: "North", count: 45}]`, or as `["North", 45]`. */
function talliesIn(value: Json, depth = 0): Tally[] {
  if (!isNested(value) || depth > 8) return [];
  const tally: Tally = new Map();
  const entries = Object.entries(value);
  entries.forEach(([key, inner], i) => {
    const before = entries[i - 1]?.[1];
    if (isCount(inner)) tally.set(Array.isArray(value) && typeof before === 'string' ? before : key, inner);
    if (!isNested(inner)) return;
    const [, count] = Object.entries(inner).find(([name, each]) => COUNT_KEY.test(name) && isCount(each)) ?? [];
    if (isCount(count)) for (const name of Object.values(inner)) if (typeof name === 'string') tally.set(name, count);
  });
  return [...(tally.size > 0 ? [tally] : []), ...entries.flatMap(([, inner]) => talliesIn(inner, depth + 1))];
}

function talliesOf(view: View): Tally[] {
  if (view.kind === 'json') return talliesIn(view.value);
  const shown = findElements(view.page.root, (one) => one.name === 'option' || isClickable(one) || isTickable(one));
  const choices = shown.map((element) => (element.name === 'option' ? splitCount(textOf(element)) : choiceOf(element)));
  return [new Map(choices.flatMap(({ label, count }) => (count === undefined ? [] : [[label, count] as const])))];
}

/** For each of `lists` that an answer shows counts for: option value → count. */
export function countsIn(view: View, lists: readonly Input[]): Record<string, Record<string, number>> {
  const tallies = lists.length > 0 ? talliesOf(view) : [];
  const counted = lists.flatMap(({ name, options }) => {
    const offered = options.filter(({ value }) => value !== '');
    const readings = tallies.map((tally) =>
      offered.flatMap(({ value, label }) => {
        const count = tally.get(splitCount(label).label) ?? (/^\d+$/.test(value) ? undefined : tally.get(value));
        return count === undefined ? [] : [[value, count] as const];
      }),
    );
    const [fullest = []] = readings.sort((a, b) => b.length - a.length);
    return fullest.length > 0 ? [[name, Object.fromEntries(fullest)] as const] : [];
  });
  return Object.fromEntries(counted);
}

/** The names in the facet of a reply that holds all of a list's options. A page often draws only the first few. */
export function facetNames(view: View, { options }: Input): string[] {
  const values = options.map(({ value }) => value).filter(Boolean);
  const isWhole = (tally: Tally): boolean => values.length > 1 && values.every((value) => tally.has(value));
  return view.kind === 'json' ? [...(talliesIn(view.value).find(isWhole)?.keys() ?? [])] : [];
}
