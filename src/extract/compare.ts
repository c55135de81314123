import { movesWithClock, withoutAges } from '../text/dates.js';
import { kindOf } from '../text/values.js';
import type { Fields, Json } from './answer.js';
import type { Layout } from './layout.js';
import { stampWording } from './stamps.js';
import { own, printOf } from './values.js';

/** Whether a field is the same in two versions of a record, but for an age or a stamp in it that has moved on. */
export function sameValue(before: Fields, after: Fields, name: string, { volatile, language }: Layout): boolean {
  const [then, now] = [printOf(before, name), printOf(after, name)];
  if (then === now) return true;
  const unstamped = (text: Json | undefined): string | undefined =>
    typeof text === 'string'
      ? text.replace(/.+/g, (line) => (volatile.stamps?.includes(stampWording(name, line, language)) ? '…' : line))
      : undefined;
  if (volatile.stamps && (unstamped(own(before, name)) ?? then) === (unstamped(own(after, name)) ?? now)) return true;
  if (!movesWithClock(then, language)) return false;
  // An old age gives way to its date.
  const isDated =
    volatile.ages?.includes(name) === true && !/[\p{L}\d]/u.test(withoutAges(then, language)) && kindOf(now) === 'date';
  return isDated || withoutAges(then, language) === withoutAges(now, language);
}

/** Whether two versions of a record differ in nothing but ages, new columns, and volatile and ignored fields. */
export function sameContent(before: Fields, after: Fields, layout: Layout): boolean {
  const { volatile, watch, ignore, link, added, custom } = layout;
  const watched = watch ?? Object.keys({ ...before, ...after }).filter((name) => !volatile.fields.includes(name));
  // Once a column is known to be new, every record has it, if only as null. So one that lacks it is older than it.
  const isNew = (name: string): boolean =>
    !Object.hasOwn(before, name) && (added?.includes(name) === true || own(custom, name) !== undefined);
  // A record read from its own page may lack fields that it has in a list.
  const isUnknown = (name: string): boolean =>
    link?.jumps === true && !(Object.hasOwn(before, name) && Object.hasOwn(after, name));
  return watched.every(
    (name) => ignore?.includes(name) || isNew(name) || isUnknown(name) || sameValue(before, after, name, layout),
  );
}
