import type { Fields, Json } from './answer.js';

export const isList = (value: Json | undefined): value is readonly Json[] => Array.isArray(value);

export const isObject = (value: Json | undefined): value is Readonly<Record<string, Json>> =>
  isNested(value) && !Array.isArray(value);

/** An object or an array. */
export const isNested = (value: Json | undefined): value is Readonly<Record<string, Json>> =>
  typeof value === 'object' && value !== null;

/** Names come from the site, and so may be those of an object's inherited members. */
export const own = <T>(table: Readonly<Record<string, T>> | undefined, name: string): T | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

/** A field's value as text, equal for equal values; '' if there is none. */
export function printOf(fields: Fields, name: string): string {
  const value = own(fields, name);
  return typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
}

/** `name`, or `name 2` and so on where that is taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let n = 2; free === '__proto__' || isTaken(free); n++) free = `${name} ${n}`;
  return free;
}
