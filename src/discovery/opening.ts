import { type Query, queryKey, type SearchForm } from '../forms/model.js';
import type { Dimension } from './dimension.js';
import { type Inputs, sortInputs } from './inputs.js';
import { Inquiry } from './inquiry.js';
import type { List } from './list.js';
import { largestPageSize, looksLikeSort, openOption } from './looks.js';
import type { PlanSettings } from './plan.js';

const MOST_OPENINGS = 60;
const MOST_PAIRS = 6;
/** How many other groups go before a group's next attempt. A list's first value seldom fails, a guessed word or format often. */
const DELAY = { typed: 2.5, mixed: 8, lists: 20 };
const LEADING_GROUPS = 6;

/** A query that may be the first to return records, and what it sets besides the base. */
export interface Opening {
  readonly query: Query;
  readonly set: readonly Dimension[];
}

/** Queries to learn the record layout from, the likeliest to return records first. The planner begins with the same. */
export function* openingQueries(form: SearchForm, settings: PlanSettings): Iterable<Query> {
  for (const { query } of openings(sortInputs(new Inquiry(form, settings, {})), form)) yield query;
}

/** Goes through the groups of inputs that a form may require, coming back to each with other values. */
export function* openings(inputs: Inputs, form: SearchForm): Generator<Opening> {
  const guesses = new Map(inputs.dimensions.map((dimension) => [dimension, dimension.guesses]));
  const attempts = groupsToTry(inputs, form).flatMap((set, place) => {
    const typed = set.filter((dimension) => !inputs.lists.some((list) => list === dimension));
    const delay =
      typed.length === 0 ? DELAY.lists : typed.length === 1 && place < LEADING_GROUPS ? DELAY.typed : DELAY.mixed;
    return Array.from({ length: MOST_OPENINGS }, (_, round) => ({ set, round, turn: place + round * delay }));
  });
  const made = new Set<string>();
  for (const { set, round } of attempts.sort((a, b) => a.turn - b.turn)) {
    const values = set.map((dimension) => guesses.get(dimension) ?? []).map((all) => all[round % all.length]);
    const query = values.reduce<Query>((joined, each) => ({ ...joined, ...each }), inputs.base);
    if (made.has(queryKey(query))) continue;
    if (made.add(queryKey(query)).size > MOST_OPENINGS) return;
    yield { query, set };
  }
}

/** `dimensions` and the lists that they depend on, parents first. */
export function withParents(dimensions: readonly Dimension[], lists: readonly List[]): Dimension[] {
  const all = new Set<Dimension>();
  const add = (dimension: Dimension, depth: number): void => {
    const parentName = lists.find((list) => list === dimension)?.input.dependsOn;
    const parent = lists.find(({ name }) => name === parentName);
    if (parent && depth < lists.length) add(parent, depth + 1);
    all.add(dimension);
  };
  for (const dimension of dimensions) add(dimension, 0);
  return [...all];
}

function groupsToTry({ dimensions, lists, boxes }: Inputs, form: SearchForm): Dimension[][] {
  const arranging = new Set<Dimension>(lists.filter(({ input }) => looksLikeSort(input) || largestPageSize(input)));
  const settable = dimensions.filter((dimension) => !arranging.has(dimension) && dimension.guesses.length > 0);
  const preset = new Set<Dimension>(lists.filter(({ input }) => !openOption(input) && input.dependsOn === undefined));
  const open = settable.filter((dimension) => !preset.has(dimension));
  const marked = open.filter(({ name }) => form.inputs.some((input) => input.name === name && input.required));
  const likely = open.filter(({ looksRequired }) => looksRequired);
  const isList = (dimension: Dimension): boolean => lists.some((list) => list === dimension);
  const seeded = boxes.filter(({ seeds }) => seeds.length > 0);
  const [openLists, typed] = [open.filter(isList), open.filter((dimension) => !isList(dimension))];
  // One of each kind comes before the second of any.
  const singles = [...new Set([...seeded, ...openLists.slice(0, 1), ...typed, ...openLists, ...settable])];
  const pairs = singles
    .flatMap((second, i) => singles.slice(0, i).map((first) => [first, second]))
    .slice(0, MOST_PAIRS);
  const allLists = settable.filter(isList);
  return [
    marked,
    likely,
    ...singles.map((single) => [...likely, single]),
    ...(likely.length > marked.length ? singles.slice(0, 3).map((single) => [...marked, single]) : []),
    ...pairs.map((pair) => [...marked, ...pair]),
    [...marked, ...allLists],
    [...allLists, ...typed.slice(0, 1), ...marked],
    settable,
  ].map((group) => withParents(group, lists));
}
