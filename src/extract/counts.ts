import { best, frequent, tally } from '../collections.js';

/** The traits that `least` of `items` have, or else all of them. */
export function sharedBy<Item, Trait>(items: readonly Item[], traitsOf: (item: Item) => Trait[], least = items.length) {
  const traits = items.flatMap((item) => [...new Set(traitsOf(item))]);
  return frequent(traits, least);
}

export const commonest = <T>(items: readonly T[]): T | undefined => best(tally(items), ([, count]) => count)?.[0];

/** `Math.max` for more numbers than a call takes. 0 of none. */
export const greatest = (numbers: readonly number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);
