import type { Json } from '../extract/answer.js';
import type { Submission } from './model.js';

/** The way to one value inside JSON or a request. A step that names a codec opens a string that holds more values. */
export type Path = readonly string[];

interface Codec {
  fits(text: string): boolean;
  decode(text: string): Json;
  encode(value: Json): string;
}

/** APIs nest their formats: JSON in a query string, a query string in JSON, values in the path. */
const CODECS: Readonly<Record<string, Codec>> = {
  '\0json': {
    fits: (text) => /^\s*[[{]/.test(text) && parseJson(text) !== undefined,
    decode: (text) => parseJson(text) ?? {},
    encode: (value) => JSON.stringify(value),
  },
  '\0parameters': {
    // The look-ahead keeps base64, whose padding is also "=", in one piece.
    fits: (text) => /^(?![\w+/-]{16,}={1,2}$)[\w.%$:[\]-]+=[^\s=]*(?:&|$)/.test(text),
    decode(text) {
      const parameters = new URLSearchParams(text);
      return Object.fromEntries([...parameters.keys()].map((name) => [name, parameters.getAll(name)]));
    },
    encode: (value) =>
      new URLSearchParams(
        childrenOf(value).flatMap(([name, values]) => childrenOf(values).map(([, item]) => [name, spell(item)])),
      ).toString(),
  },
  '\0segments': {
    fits: (text) => /^\/[^?#\s]*$/.test(text),
    decode: (text) => text.split('/').map(decodeSegment),
    encode: (value) =>
      childrenOf(value)
        .map(([, segment]) => encodeURIComponent(spell(segment)).replace(/%(?:2C|3A|3B|3D|40|24)/g, decodeURIComponent))
        .join('/'),
  },
};

/** Deeper than any real request or reply, and shallow enough for the stack. */
const MAX_DEPTH = 64;

export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export const spell = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

const childrenOf = (value: Json | undefined): [string, Json][] =>
  typeof value === 'object' && value !== null ? Object.entries(value) : [];

export interface Slot {
  readonly path: Path;
  readonly value: Json;
}

/** Every single value in `value`. Strings are opened only on request: a reply's cursor is opaque. */
export function slotsIn(value: Json, openStrings = false, path: Path = []): Slot[] {
  if (path.length >= MAX_DEPTH) return [];
  if (typeof value === 'object' && value !== null) {
    return childrenOf(value).flatMap(([step, child]) => slotsIn(child, openStrings, [...path, step]));
  }
  if (openStrings && typeof value === 'string') {
    const opener = Object.entries(CODECS).find(([, codec]) => codec.fits(value));
    if (opener) return slotsIn(opener[1].decode(value), true, [...path, opener[0]]);
  }
  return [{ path, value }];
}

/** The value at `path`. The step "-1" is an array's last item. */
export function valueAt(value: Json | undefined, [step, ...rest]: Path): Json | undefined {
  if (step === undefined) return value;
  const children = childrenOf(value);
  return valueAt((step === '-1' ? children.at(-1) : children.find(([name]) => name === step))?.[1], rest);
}

function put(value: Json | undefined, [step, ...rest]: Path, leaf: Json): Json {
  if (step === undefined) return leaf;
  const codec = Object.hasOwn(CODECS, step) ? CODECS[step] : undefined;
  if (codec) return codec.encode(put(codec.decode(typeof value === 'string' ? value : ''), rest, leaf));
  const children = new Map(childrenOf(value));
  children.set(step, put(children.get(step), rest, leaf));
  return Array.isArray(value) ? [...children.values()] : Object.fromEntries(children);
}

function partsOf({ url, body }: Submission): Json {
  const { pathname, search } = new URL(url);
  return { path: pathname, search: search.slice(1), body: body?.toString() ?? '' };
}

export const keyOf = (path: Path): string => JSON.stringify(path);

/** A request's values, by the key of their path. */
export const slotsOf = (request: Submission): Map<string, Slot> =>
  new Map(slotsIn(partsOf(request), true).map((slot) => [keyOf(slot.path), slot]));

/** The same request with these values in place. */
export function withSlots(request: Submission, slots: readonly Slot[]): Submission {
  const parts = slots.reduce((tree, { path, value }) => put(tree, path, value), partsOf(request));
  const part = (name: string) => spell(valueAt(parts, [name]) ?? '');
  const url = Object.assign(new URL(request.url), { pathname: part('path'), search: part('search') });
  return { ...request, url: url.href, body: request.body && Buffer.from(part('body')) };
}

/** The slots of `after` that `before` lacks or holds another value in. */
export function changedSlots(before: Submission, after: Submission): Slot[] {
  const earlier = slotsOf(before);
  return [...slotsOf(after)].filter(([key, { value }]) => earlier.get(key)?.value !== value).map(([, slot]) => slot);
}
