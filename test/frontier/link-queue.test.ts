import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LinkQueue } from '../../src/frontier/link-queue.js';
import { ORDER_NAMES, type OrderSettings } from '../../src/frontier/orders.js';
import { TIERS } from '../../src/frontier/states.js';
import { URL_WEIGHTS, urlWeight } from '../../src/frontier/weight.js';

/** Crawls `links`, a graph of addresses, from its first. */
function orderOf(settings: OrderSettings, links: Record<string, string[]>): string[] {
  const queue = new LinkQueue(settings);
  const names: string[] = [];
  const idOf = (name: string, depth: number) => {
    if (names.includes(name)) return names.indexOf(name);
    const id = names.push(name) - 1;
    queue.add(id, new URL(name, 'http://one.example/'), depth);
    queue.queue(id, 'waiting');
    return id;
  };
  idOf(Object.keys(links)[0]!, 0);
  const taken: string[] = [];
  for (let id = queue.take(); id !== undefined; id = queue.take()) {
    taken.push(names[id]!);
    queue.fetched(
      id,
      (links[names[id]!] ?? []).map((name) => idOf(name, 1)),
    );
  }
  return taken;
}

const graph = { start: ['a', 'b', 'c'], a: ['x', 'c'] };

test('bfs takes the oldest', () => {
  expect(orderOf({ order: 'bfs' }, graph)).toEqual(['start', 'a', 'b', 'c', 'x']);
});

test.each(['opic', 'pagerank', 'blend'] as const)('%s takes the address that most is passed on to', (order) => {
  expect(orderOf({ order, rankEvery: 2 }, graph).slice(0, 3)).toEqual(['start', 'a', 'c']);
});

test('big-sites takes from the site with the most waiting', () => {
  const two = ['//two.example/1', '//two.example/2', '//two.example/3'];
  expect(orderOf({ order: 'big-sites' }, { start: ['a', ...two] }).slice(1, 4)).toEqual([two[0], two[1], 'a']);
});

test('weight takes home pages first, then the heaviest, with random picks in between', () => {
  const links = { start: ['search?q=1&p=2', 'a/b/c', 'a', '//two.example/'] };
  expect(orderOf({ order: 'weight', randomPicks: 0 }, links).slice(1)).toEqual(links.start.toReversed());
  const crowded = { start: ['search?q=1&p=2', ...Array.from({ length: 60 }, (_, i) => `${i}`)] };
  expect(orderOf({ order: 'weight', randomPicks: 3 }, crowded).at(-1)).not.toBe('search?q=1&p=2');
  expect(urlWeight(new URL('http://one.example/gate/proxy?search&a&b'), 20, URL_WEIGHTS)).toBe(0);
});

test("every order gives each queued address once, from its site's best tier, and never from a paused site", () => {
  const id = fc.nat(30);
  const step = fc.oneof(
    fc.record({ queue: id, tier: fc.constantFrom(...TIERS) }),
    fc.record({ remove: id }),
    fc.record({ fetched: id, links: fc.uniqueArray(id) }),
    fc.record({ site: fc.nat(2), paused: fc.boolean() }),
    fc.constant('take' as const),
  );
  const property = fc.property(fc.constantFrom(...ORDER_NAMES), fc.array(step, { size: 'large' }), (order, steps) => {
    const queue = new LinkQueue({ order, rankEvery: 3 });
    const [tiers, paused] = [new Map<number, number>(), new Set<number>()];
    for (const next of steps) {
      if (next === 'take') {
        const open = [...tiers.keys()].filter((other) => !paused.has(other % 3));
        const taken = queue.take();
        expect(open.length === 0 ? [undefined] : open).toContain(taken);
        if (taken === undefined) continue;
        expect(tiers.get(taken)).toBe(
          Math.min(...open.filter((other) => other % 3 === taken % 3).map((other) => tiers.get(other)!)),
        );
        tiers.delete(taken);
      } else if ('queue' in next) {
        queue.add(next.queue, new URL(`http://s${next.queue % 3}/${next.queue}`), next.queue % 2);
        queue.queue(next.queue, next.tier);
        tiers.set(next.queue, TIERS.indexOf(next.tier));
      } else if ('remove' in next) {
        queue.remove(next.remove);
        tiers.delete(next.remove);
      } else if ('fetched' in next) queue.fetched(next.fetched, next.links);
      else {
        queue.pause(`s${next.site}`, next.paused);
        paused[next.paused ? 'add' : 'delete'](next.site);
      }
      expect(queue.size).toBe(tiers.size);
    }
  });
  fc.assert(property, { seed: 1 });
});
