import type { Json } from '../answer.js';
import { isList, isNested, isObject, own } from '../values.js';

export function valueAt(root: Json, path: readonly string[]): Json | undefined {
  let value: Json | undefined = root;
  for (const key of path) {
    if (isList(value)) value = value[Number(key)];
    else value = isObject(value) ? own(value, key) : undefined;
  }
  return value;
}

export interface Located {
  readonly path: string[];
  readonly value: Json;
}

const DEEPEST = 8;
/** A short array may be a batch of replies, and is looked into. A longer one is data. */
const LARGEST_BATCH = 3;

/** `root` and the values in it, outermost first, without those under `except`. */
export function valuesIn(root: Json, except?: Json): Located[] {
  const found: Located[] = [{ path: [], value: root }];
  for (const { path, value } of found) {
    const isData = isList(value) && value.length > LARGEST_BATCH;
    if (!isNested(value) || isData || value === except || path.length >= DEEPEST) continue;
    for (const [key, inner] of Object.entries(value)) found.push({ path: [...path, key], value: inner });
  }
  return found;
}

/** The strings and numbers in `value`, as text. */
export function leavesOf(value: Json | undefined, depth = 0): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return isNested(value) && depth <= DEEPEST ? Object.values(value).flatMap((inner) => leavesOf(inner, depth + 1)) : [];
}
