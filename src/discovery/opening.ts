import { type Input, type Query, queryKey, type SearchForm } from '../forms/model.js';
import { Context } from './context.js';
import { Box } from './dimensions/box.js';
import type { Dimension } from './dimensions/dimension.js';
import { dimensionsOf } from './dimensions/index.js';
import { largestPageSize, looksLikeSort, looksRequired, openOption } from './looks.js';
import type { PlanSettings } from './plan.js';
import { TUNING } from './tuning.js';

const { mostQueries, mostPairs, delay, leadingGroups } = TUNING.opening;

/** A query that may be the first to return records, as the values that each of some dimensions adds to the base. */
export type Opening = ReadonlyMap<Dimension, Query>;

export const joined = (base: Query, opening: Iterable<readonly [Dimension, Query]>): Query =>
  [...opening].reduce<Query>((query, [, values]) => ({ ...query, ...values }), base);

/** What every query sets: the pinned values, the largest page size, and "any" where something else is preset. */
export function baseOf(context: Context): Query {
  const openValue = (input: Input): string => {
    if (input.kind === 'checkbox' || input.kind === 'place' || looksLikeSort(input)) return input.initial;
    return input.kind === 'list' ? ((largestPageSize(input) ?? openOption(input))?.value ?? input.initial) : '';
  };
  const values = context.form.inputs.flatMap((input) => {
    const value = context.roles.get(input.name)?.value ?? openValue(input);
    return value === input.initial ? [] : [[input.name, value] as const];
  });
  return { ...Object.fromEntries(values), ...context.settings.pinned };
}

/** Queries to learn the record layout from, the likeliest to return records first. The planner begins with the same. */
export function* openingQueries(form: SearchForm, settings: PlanSettings): Iterable<Query> {
  const context = new Context(form, settings, {});
  const base = baseOf(context);
  for (const opening of openings(dimensionsOf(context), context)) yield joined(base, opening);
}

/** Goes through the groups of inputs that a form may require, coming back to each with other values. */
export function* openings(dimensions: readonly Dimension[], context: Context): Generator<Opening> {
  const guesses = new Map(dimensions.map((dimension) => [dimension, dimension.guesses?.() ?? []]));
  const settable = dimensions.filter((each) => guesses.get(each)?.length);
  const attempts = groupsToTry(settable, context).flatMap((group, place) => {
    const typed = group.filter((each) => !isList(each)).length;
    const wait = typed === 0 ? delay.lists : typed === 1 && place < leadingGroups ? delay.typed : delay.mixed;
    return Array.from({ length: mostQueries }, (_, round) => ({ group, round, turn: place + round * wait }));
  });
  const made = new Set<string>();
  for (const { group, round } of attempts.sort((a, b) => a.turn - b.turn)) {
    const valuesOf = (all: readonly Query[] = []): Query => all[round % all.length] ?? {};
    const opening = new Map(group.map((dimension) => [dimension, valuesOf(guesses.get(dimension))]));
    const key = queryKey(joined({}, opening));
    if (made.has(key)) continue;
    if (made.add(key).size > mostQueries) return;
    yield opening;
  }
}

const isList = ({ input }: Dimension): boolean => input.kind === 'list';

function groupsToTry(dimensions: readonly Dimension[], context: Context): Dimension[][] {
  const settable = dimensions.filter(({ input }) => !looksLikeSort(input) && !largestPageSize(input));
  const open = settable.filter((each) => !isList(each) || openOption(each.input) || each.input.dependsOn !== undefined);
  const marked = open.filter(({ input }) => input.required);
  const likely = open.filter(({ input }) => looksRequired(input));
  const seeded = open.filter((each) => each instanceof Box && each.seeds.length > 0);
  const [lists, typed] = [open.filter(isList), open.filter((each) => !isList(each))];
  // One of each kind comes before the second of any.
  const singles = [...new Set([...seeded, ...lists.slice(0, 1), ...typed, ...lists, ...settable])];
  const pairs = singles.flatMap((second, i) => singles.slice(0, i).map((first) => [first, second]));
  const withParents = (dimension: Dimension): Dimension[] => [
    ...context.parentsOf(dimension.input).flatMap((parent) => dimensions.filter(({ input }) => input === parent)),
    dimension,
  ];
  return [
    marked,
    likely,
    ...singles.map((single) => [...likely, single]),
    ...(likely.length > marked.length ? singles.slice(0, 3).map((single) => [...marked, single]) : []),
    ...pairs.slice(0, mostPairs).map((pair) => [...marked, ...pair]),
    [...marked, ...settable.filter(isList)],
    [...settable.filter(isList), ...typed.slice(0, 1), ...marked],
    settable,
  ].map((group) => group.flatMap(withParents));
}
