import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { learnPaging, noteExample } from '../../src/learn/patterns.js';
import type { RequestRecipe } from '../../src/recipe/recipe.js';
import { announcesNext, nextRequest, requestFor } from '../../src/recipe/request.js';
import { slotsOf, withSlots } from '../../src/recipe/slots.js';

/** What is learned from the requests that `send` makes for `queries`, as it comes back from a file. */
function learnedFrom(queries: Record<string, string>[], send) {
  const recipe: RequestRecipe = { by: 'call' };
  for (const controls of queries)
    noteExample(recipe, { steps: [], controls, parameters: {}, links: {}, slots: [] }, send(controls));
  const stored = JSON.parse(JSON.stringify(recipe));
  return (query) => requestFor(stored, query);
}
const TWO_WORDS = [{ q: 'bolt' }, { q: 'nut' }];

const SEEDED = { seed: 11, numRuns: 200 };
const get = (path: string) => ({ method: 'GET', url: `https://api.example${path}` });
const post = (json: unknown) => ({ ...get('/find'), method: 'POST', body: Buffer.from(JSON.stringify(json)) });
const parameters = (values: Record<string, string>) => new URLSearchParams(values).toString();

describe('a request built from two examples is the one that the page would send', () => {
  const pages = {
    'query string': (q: string) => get(`/find?${parameters({ q, size: '20' })}`),
    path: (q: string) => get(`/find/${encodeURIComponent(q).replace(/%(2C|3A|3B|3D|40|24)/g, decodeURIComponent)}/all`),
    GraphQL: (q: string) => post({ query: 'query Find($q: String) { find(q: $q) { id } }', variables: { q } }),
    'part of a value': (q: string) => post({ filters: [[`region:${q}`]], draw: 1 }),
    'JSON in a query string': (q: string) => get(`/find?${parameters({ filter: JSON.stringify({ q: [q] }) })}`),
    'query string in JSON': (q: string) => post({ requests: [{ params: parameters({ query: q, page: '0' }) }] }),
  };
  test.each(Object.entries(pages))('%s', (_, send) => {
    const build = learnedFrom(TWO_WORDS, ({ q }) => send(q));
    const words = fc.string({ unit: 'grapheme', minLength: 1 }).filter((word) => !/^\.\.?$/.test(word));
    fc.assert(
      fc.property(words, (q) => {
        expect(build({ q })).toEqual(send(q));
      }),
      SEEDED,
    );
  });
});

test('leaves to the page what it encodes in a way of its own', () => {
  const send = (q: string) => post({ q, check: q.length * 7 });
  const build = learnedFrom(TWO_WORDS, ({ q }) => send(q));
  expect(build({ q: 'washer' })).toBeUndefined();
  expect(build({ q: 'bolt' })).toEqual(send('bolt'));
  expect(build({ q: 'bolt', region: 'north' })).toBeUndefined();
});

test('one example is enough where the value is all that was added, and a counter is no difference', () => {
  let draw = 0;
  const build = learnedFrom([{}, { region: 'North' }], (query) => post({ ...query, draw: ++draw }));
  expect(build({ region: 'South' })).toEqual(post({ region: 'South', draw: 2 }));
  const coded = learnedFrom([{}, { region: 'North' }], ({ region }) => post({ region, id: region?.length }));
  expect(coded({ region: 'East' })).toBeUndefined();
});

describe('paging is learned from the first two requests', () => {
  const items = (page: number) => Array.from({ length: 5 }, (_, i) => ({ id: `k${page * 5 + i}` }));
  const styles = {
    'page number': { ask: (n: number) => get(n ? `/find?q=a&page=${n + 1}` : '/find?q=a'), reply: items, sure: false },
    offset: { ask: (n: number) => post({ from: n * 5, size: 5 }), reply: items, sure: false },
    keyset: { ask: (n: number) => get(n ? `/find?after=k${n * 5 - 1}` : '/find'), reply: items, sure: false },
    cursor: {
      ask: (n: number) => post({ after: n ? `c${n}` : null }),
      reply: (n: number) => ({ edges: items(n), pageInfo: { endCursor: `c${n + 1}`, hasNextPage: true } }),
      sure: true,
    },
    link: {
      ask: (n: number) => get(`/find?token=t${n}`),
      reply: (n: number) => ({ results: items(n), next: `/find?token=t${n + 1}` }),
      sure: true,
    },
  };
  test.each(Object.entries(styles))('%s', (_, { ask, reply, sure }) => {
    const call = (n: number) => ({ request: ask(n), reply: reply(n), count: 5 });
    const paging = learnPaging(call(0), ask(1));
    expect(paging && announcesNext(paging)).toBe(sure);
    for (const n of [0, 1, 7]) expect(paging && nextRequest(paging, call(n))).toEqual(ask(n + 1));
  });

  test('a link to another origin is not followed', () => {
    const first = { request: get('/find'), reply: { next: '/find?p=2' }, count: 5 };
    const paging = learnPaging(first, get('/find?p=2'));
    expect(paging?.link).toEqual(['next']);
    expect(paging && nextRequest(paging, { ...first, reply: { next: 'https://other.example/' } })).toBeUndefined();
  });
});

test('any request can be taken apart, and keeps its values when they are put back', () => {
  const requests = fc.oneof(
    fc.jsonValue().map((json) => post({ json })),
    fc.string().map((text) => get(`/find?${parameters({ text })}`)),
  );
  fc.assert(
    fc.property(requests, (request) => {
      const slots = slotsOf(request);
      expect(slotsOf(withSlots(request, slots))).toEqual(slots);
    }),
    SEEDED,
  );
});
