import type { Input, Query } from '../forms/model.js';
import { Box } from './box.js';
import type { Dimension } from './dimension.js';
import type { Inquiry } from './inquiry.js';
import { List } from './list.js';
import { largestPageSize, looksDated, looksLikeSort, openOption, pairScore } from './looks.js';
import { Range } from './range.js';

/** The score from which two neighbours are taken for a range. */
const PAIRED = 2;

/** A form's inputs by what they may be good for. Pinned ones are in none of these, but for the bounds of a range. */
export interface Inputs {
  readonly dimensions: readonly Dimension[];
  readonly lists: readonly List[];
  readonly boxes: readonly Box[];
  readonly checkboxes: readonly Input[];
  /** What every query sets: the pinned values, the largest page size, and "any" where something else is preset. */
  readonly base: Query;
}

export function sortInputs(inquiry: Inquiry): Inputs {
  const { form, settings, roles } = inquiry;
  const free = form.inputs.filter(({ name }) => !Object.hasOwn(settings.pinned, name));
  const lists = free.filter(({ kind }) => kind === 'list').map((input) => new List(input, inquiry));
  const typed = form.inputs.filter(({ kind }) => kind !== 'list' && kind !== 'checkbox');
  const [ranges, boxes]: [Range[], Box[]] = [[], []];
  for (let at = 0; at < typed.length; at++) {
    const [input, next, third] = typed.slice(at);
    if (!input) break;
    const score = rangeScore(input, next, inquiry);
    if (next && score >= PAIRED && score >= rangeScore(next, third, inquiry)) {
      ranges.push(new Range([input, next], inquiry));
      at++;
    } else if (!free.includes(input)) continue;
    else if (input.kind !== 'text' || looksDated(input)) ranges.push(new Range([input, input], inquiry));
    else boxes.push(new Box(input, inquiry));
  }
  const opened = free.flatMap((input) => {
    const value =
      input.kind === 'checkbox' || input.kind === 'list' ? (roles.get(input.name)?.value ?? openValue(input)) : '';
    return value === input.initial ? [] : [[input.name, value] as const];
  });
  return {
    dimensions: [...lists, ...ranges, ...boxes],
    lists,
    boxes,
    checkboxes: free.filter(({ kind }) => kind === 'checkbox'),
    base: { ...Object.fromEntries(opened), ...settings.pinned },
  };
}

function rangeScore(lower: Input, upper: Input | undefined, { roles }: Inquiry): number {
  if (!upper) return 0;
  if (roles.get(lower.name)?.role === 'from' && roles.get(upper.name)?.role === 'to') return Infinity;
  return lower.kind === upper.kind ? pairScore(lower, upper) : 0;
}

function openValue(input: Input): string {
  if (input.kind === 'checkbox' || looksLikeSort(input)) return input.initial;
  return (largestPageSize(input) ?? openOption(input))?.value ?? input.initial;
}
