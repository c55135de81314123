import type { Query } from '../forms/model.js';
import type { Fields } from '../extract/answer.js';
import type { Box } from './box.js';
import { passagesOf } from './terms.js';

/** The box's part of a query that must return a record with these fields if it still exists: its rarest word. */
export function lookupQuery(fields: Fields, { sample: { index }, matching, job }: Box): Query | undefined {
  const [word] = passagesOf(fields)
    .filter(({ field }) => index.fields.includes(field) && matching.reach(1 << index.fields.indexOf(field)) === 1)
    .flatMap(({ terms }) => terms)
    .filter((term) => matching.isSafe(term))
    // Sites split numbers and codes in ways of their own.
    .sort((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b)) || index.frequencyOf(a) - index.frequencyOf(b));
  return word === undefined ? undefined : { [job.box.name]: word };
}
