import type { Fields } from './answer.js';
import type { Layout } from './layout.js';
import { printOf } from './values.js';

/** Whether two versions of a record differ in nothing but volatile and ignored fields. */
export function sameContent(before: Fields, after: Fields, { volatile, watch, ignore = [], link }: Layout): boolean {
  const watched = watch ?? Object.keys({ ...before, ...after }).filter((name) => !volatile.fields.includes(name));
  // A record read from its own page may lack fields that it has in a list.
  const comparable = (name: string): boolean =>
    !link?.jumps || (Object.hasOwn(before, name) && Object.hasOwn(after, name));
  return watched.every(
    (name) => ignore.includes(name) || !comparable(name) || printOf(before, name) === printOf(after, name),
  );
}
