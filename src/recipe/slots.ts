import type { Json } from '../extract/answer.js';
import type { Submission } from '../forms/model.js';

/** The way to one value inside a request or JSON. It leads on into strings that hold more values. */
export type Path = readonly string[];

export interface Slot {
  readonly path: Path;
  readonly value: Json;
}

/** A way of packing values into a string. `replace` leaves all the others exactly as they were written. */
interface Packing {
  fits(text: string): boolean;
  entries(text: string): [string, Json][];
  replace(text: string, step: string, value: Json): string;
}

const JSON_TEXT: Packing = {
  fits: (text) => /^\s*[[{]/.test(text) && parseJson(text) !== undefined,
  entries: (text) => childrenOf(parseJson(text)),
  replace: (text, step, value) => JSON.stringify(withChild(parseJson(text), step, value)),
};

const PARAMETERS: Packing = {
  // The look-ahead keeps base64, whose padding is also "=", in one piece.
  fits: (text) => /^(?![\w+/-]{16,}={1,2}$)[\w.%$:[\]-]+=[^\s=]*(?:&|$)/.test(text),
  entries(text) {
    const times = new Map<string, number>();
    return [...new URLSearchParams(text)].map(([name, value]) => {
      const count = (times.get(name) ?? 0) + 1;
      times.set(name, count);
      return [count === 1 ? name : `${name}#${count}`, value];
    });
  },
  replace(text, step, value) {
    const pairs = text.split('&').filter(Boolean);
    const at = this.entries(text).findIndex(([name]) => name === step);
    const pair = new URLSearchParams([[step.replace(/#\d+$/, ''), spell(value)]]).toString();
    return (at < 0 ? [...pairs, pair] : pairs.with(at, pair)).join('&');
  },
};

const SEGMENTS: Packing = {
  fits: (text) => /^\/[^?#\s]*$/.test(text),
  entries: (text) => childrenOf(text.split('/').map(decodeSegment)),
  replace(text, step, value) {
    const segment = encodeURIComponent(spell(value)).replace(/%(?:2C|3A|3B|3D|40|24)/g, decodeURIComponent);
    return Object.assign(text.split('/'), { [step]: segment }).join('/');
  },
};

/** APIs nest these: JSON in a query string, a query string in JSON, values in the path. */
const packingOf = (text: string): Packing | undefined =>
  [JSON_TEXT, PARAMETERS, SEGMENTS].find((packing) => packing.fits(text));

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

function withChild(value: Json | undefined, step: string, child: Json): Json {
  const children = new Map(childrenOf(value)).set(step, child);
  return Array.isArray(value) ? [...children.values()] : Object.fromEntries(children);
}

/** Every single value in `value`. Strings are opened only on request: a reply's cursor is opaque. */
export function slotsIn(value: Json, openStrings = false, path: Path = []): Slot[] {
  const packing = openStrings && typeof value === 'string' ? packingOf(value) : undefined;
  if (!packing && (typeof value !== 'object' || value === null)) return [{ path, value }];
  const children = path.length < MAX_DEPTH ? (packing?.entries(spell(value)) ?? childrenOf(value)) : [];
  return children.flatMap(([step, child]) => slotsIn(child, openStrings, [...path, step]));
}

/** The value at `path`. The step "-1" is an array's last item. */
export function valueAt(value: Json | undefined, [step, ...rest]: Path): Json | undefined {
  if (step === undefined) return value;
  const children = typeof value === 'string' ? (packingOf(value)?.entries(value) ?? []) : childrenOf(value);
  return valueAt((step === '-1' ? children.at(-1) : children.find(([name]) => name === step))?.[1], rest);
}

function put(value: Json | undefined, [step, ...rest]: Path, leaf: Json): Json {
  if (step === undefined) return leaf;
  const child = put(valueAt(value, [step]), rest, leaf);
  if (typeof value !== 'string') return withChild(value, step, child);
  return (packingOf(value) ?? PARAMETERS).replace(value, step, child);
}

function partsOf({ url, body }: Submission): Json {
  const { pathname, search } = new URL(url);
  return { path: pathname, ...(search && { search: search.slice(1) }), ...(body && { body: body.toString() }) };
}

export const slotsOf = (request: Submission): Slot[] => slotsIn(partsOf(request), true);

export const slotValue = (request: Submission, path: Path): Json | undefined => valueAt(partsOf(request), path);

/** The same request with these values in place. */
export function withSlots(request: Submission, slots: readonly Slot[]): Submission {
  if (slots.length === 0) return request;
  const blank = withChild(partsOf(request), 'search', new URL(request.url).search.slice(1));
  const parts = slots.reduce((tree, { path, value }) => put(tree, path, value), blank);
  const part = (name: string): string => spell(valueAt(parts, [name]) ?? '');
  const url = Object.assign(new URL(request.url), { pathname: part('path'), search: part('search') });
  const inBody = slots.some(({ path }) => path[0] === 'body');
  return { ...request, url: url.href, ...(inBody && { body: Buffer.from(part('body')) }) };
}

/** The slots of `after` that `before` lacks or holds another value in. */
export function changedSlots(before: Submission, after: Submission): Slot[] {
  const earlier = new Map(slotsOf(before).map(({ path, value }) => [JSON.stringify(path), value]));
  return slotsOf(after).filter(({ path, value }) => earlier.get(JSON.stringify(path)) !== value);
}
