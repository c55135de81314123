/** How often each item occurs, in the order of first occurrence. */
export function tally<T>(items: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The items that occur at least `least` times. */
export const frequent = <T>(items: Iterable<T>, least: number): T[] =>
  [...tally(items)].flatMap(([item, count]) => (count >= least ? [item] : []));

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const sum = <T>(items: readonly T[], valueOf: (item: T) => number): number =>
  items.reduce((total, item) => total + valueOf(item), 0);

/** The share of `items` that pass `test`; 0 of none. */
export const share = <T>(items: readonly T[], test: (item: T, index: number) => boolean): number =>
  items.length > 0 ? items.filter(test).length / items.length : 0;

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** The first item with the highest score. */
export function best<T>(items: Iterable<T>, scoreOf: (item: T) => number): T | undefined {
  let winner: T | undefined;
  let highest = -Infinity;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > highest) [winner, highest] = [item, score];
  }
  return winner;
}

/** The weighted sum of named features. */
export const weigh = <Name extends string>(features: Record<Name, number>, weights: Record<Name, number>): number =>
  sum(Object.keys(weights) as Name[], (name) => weights[name] * features[name]);

export const chunksOf = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));

/** The traits that `least` of `items` have, or else all of them. */
export function sharedBy<Item, Trait>(items: readonly Item[], traitsOf: (item: Item) => Trait[], least = items.length) {
  const traits = items.flatMap((item) => [...new Set(traitsOf(item))]);
  return frequent(traits, least);
}

export const commonest = <T>(items: readonly T[]): T | undefined => best(tally(items), ([, count]) => count)?.[0];

/** `Math.max` for more numbers than a call takes. 0 of none. */
export const greatest = (numbers: readonly number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);
