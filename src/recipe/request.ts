import type { Json } from '../extract/answer.js';
import type { Query, Submission } from '../forms/model.js';
import { resolveUrl } from '../page/page.js';
import type { PagingRule, Pattern, RequestRecipe, StoredRequest } from './recipe.js';
import { type Slot, slotValue, spell, valueAt, withSlots } from './slots.js';

export const toStored = ({ method, url, body }: Submission): StoredRequest => ({
  method,
  url,
  ...(body && { body: body.toString() }),
});

export const fromStored = ({ method, url, body }: StoredRequest): Submission => ({
  method,
  url,
  ...(body !== undefined && { body: Buffer.from(body) }),
});

/**
 * What the requests of one search have in common: their address, less page numbers. A segment that equals a value of
 * the query is put in angle brackets. It may carry that value, or be the same by chance, as in a search for "search".
 */
export function endpointOf({ method, url }: Submission, query: Query): string {
  const { host, pathname } = new URL(url);
  const values = new Set(Object.values(query).map(encodeURIComponent));
  const segments = pathname.split('/').filter((segment) => segment && !/^\d+$/.test(segment));
  return `${method} ${[host, ...segments.map((segment) => (values.has(segment) ? `<${segment}>` : segment))].join('/')}`;
}

/** Whether a request for `query` goes to `endpoint`, apart from the segments that either has in angle brackets. */
export function goesTo(endpoint: string | undefined, request: Submission, query: Query): boolean {
  const both = [endpoint ?? '', endpointOf(request, query)].map((each) => each.split('/'));
  const open = new Set(both.flat().filter((segment) => segment.startsWith('<')));
  const [wanted, got] = both.map((all) => all.filter((each) => !open.has(each) && !open.has(`<${each}>`)).join('/'));
  return wanted === got;
}

export const differing = (a: Query, b: Query): string[] => Object.keys(a).filter((name) => a[name] !== b[name]);

/** The pattern for queries that set the same inputs as `query`. */
export function patternFor({ patterns = [] }: RequestRecipe, query: Query): Pattern | undefined {
  const namesOf = (values: Query = {}): string => JSON.stringify(Object.keys(values).sort());
  return patterns.find(({ examples }) => namesOf(examples[0]?.query) === namesOf(query));
}

/** A slot's value with `now` in place of `was`. Undefined unless `was` stands in it just once. */
export function substitute(value: Json | undefined, was = '', now = ''): Json | undefined {
  if (was === '' || now === '') return undefined;
  if (typeof value === 'number') return value === Number(was) && Number.isFinite(Number(now)) ? Number(now) : undefined;
  const around = typeof value === 'string' ? value.split(was) : [];
  return around.length === 2 ? around.join(now) : undefined;
}

/** The request that the page would send for `query`. Undefined if none of its examples shows that. */
export function requestFor(recipe: RequestRecipe, query: Query): Submission | undefined {
  const { slots = {}, examples = [] } = patternFor(recipe, query) ?? {};
  const fits = (example: { query: Query }) =>
    differing(query, example.query).every((name) => Object.hasOwn(slots, name));
  const example = examples.findLast(fits);
  if (!example) return undefined;
  let request = fromStored(example.request);
  for (const name of differing(query, example.query)) {
    for (const path of slots[name] ?? []) {
      const value = substitute(slotValue(request, path), example.query[name], query[name]);
      if (value === undefined) return undefined;
      request = withSlots(request, [{ path, value }]);
    }
  }
  return request;
}

/** One request of a search, its reply if that is JSON, and how many records came. */
export interface Call {
  readonly request: Submission;
  readonly reply?: Json;
  readonly count: number;
}

/** Whether the reply itself tells that a next page exists, or only asking can. */
export const announcesNext = ({ link, flag, motions }: PagingRule): boolean =>
  Boolean(link ?? flag) || motions.some((motion) => motion.kind === 'cursor' && !motion.source.includes('-1'));

/** The request for the page after `call`, or undefined where its reply shows that there is none. */
export function nextRequest(paging: PagingRule, { request, reply, count }: Call): Submission | undefined {
  if (count === 0 || (paging.flag && valueAt(reply, paging.flag) === false)) return undefined;
  if (paging.link) {
    const link = valueAt(reply, paging.link);
    const url = link && typeof link === 'string' ? resolveUrl(link, request.url) : undefined;
    // The request's headers may hold the site's credentials.
    return url && new URL(url).origin === new URL(request.url).origin ? { ...request, url } : undefined;
  }
  const slots: Slot[] = [];
  for (const motion of paging.motions) {
    const value =
      motion.kind === 'cursor'
        ? valueAt(reply, motion.source)
        : (Number(slotValue(request, motion.slot)) || motion.first) + (motion.kind === 'page' ? 1 : count);
    if (!value) return undefined;
    slots.push({ path: motion.slot, value: motion.numeric ? value : spell(value) });
  }
  return withSlots(request, slots);
}
