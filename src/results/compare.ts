import type { Fields } from './answer.js';
import type { Layout } from './layout.js';
import { printOf } from './values.js';

/** Whether two versions of a record differ in nothing but volatile and ignored fields. */
export function sameContent(before: Fields, after: Fields, { volatile, watch, ignore = [] }: Layout): boolean {
  const watched = watch ?? Object.keys({ ...before, ...after }).filter((name) => !volatile.fields.includes(name));
  return watched.every((name) => ignore.includes(name) || printOf(before[name]) === printOf(after[name]));
}
