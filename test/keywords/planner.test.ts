import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keywordKnowledgeSchema } from '../../src/keywords/knowledge.js';
import type { Answer } from '../../src/extract/answer.js';
import { fieldsOf, harvest, idleList, itemsOf, matchesOf, SHELVES, shelfList, wordOf } from './site.js';

const items = itemsOf(1000);
const nothing: Answer = { kind: 'page', number: 1, records: [], more: false };
const plain = harvest({ items, totals: true });

describe('mining', () => {
  it('stops by itself with nearly every record, and an interval that holds the truth', () => {
    const { verdict, low, high } = plain.planner.coverage();
    expect(plain.share).toBeGreaterThan(0.98);
    expect([verdict, plain.ended]).toEqual(['estimated', 'coverage']);
    expect(low).toBeLessThanOrEqual(items.length);
    expect(high).toBeGreaterThanOrEqual(items.length);
    expect(high! / low!).toBeLessThan(1.15);
  });

  it('does not go on for long once one word has returned a small database whole', () => {
    const small = itemsOf(400).map((item) => ({ ...item, words: [...item.words, 'common'] }));
    const { share, requests } = harvest({ items: small }, { seeds: { q: ['common'] } });
    expect(share).toBe(1);
    expect(requests).toBeLessThan(300);
  });

  it('stops earlier for a lower goal', () => {
    const early = harvest({ items, totals: true }, { coverage: 0.7 });
    expect(early.share).toBeGreaterThan(0.65);
    expect(early.requests).toBeLessThan(plain.requests / 2);
  });

  it('asks every mined word for a goal of 1', () => {
    const site = { items: itemsOf(100) };
    const { asked, found, ended } = harvest(site, { coverage: 1 });
    const mined = site.items.filter(({ id }) => found.has(id)).flatMap(({ words }) => words);
    expect(asked.map(({ q }) => q)).toEqual(expect.arrayContaining(mined));
    expect(ended).toBe('finished');
  });

  it('asks every seed in every scope, however low the goal', () => {
    const seeds = [wordOf(0), 'No such thing', wordOf(900)];
    const { asked } = harvest({ items }, { seeds: { q: seeds }, byShelf: true, coverage: 0.1 });
    expect(asked).toEqual(expect.arrayContaining(seeds.flatMap((q) => SHELVES.map((shelf) => ({ shelf, q })))));
  });

  it('tries words before the numbers of a field that may not be searched', () => {
    const dated = items.map((item, i) => ({ ...item, shelf: String(19_990 + (i % 2)) }));
    const { asked } = harvest({ items: dated, totals: true }, { coverage: 0.5 });
    expect(asked.length).toBeGreaterThan(3);
    expect(asked.filter(({ q }) => /\d/.test(q!))).toEqual([]);
  });

  it('reaches text without spaces through pairs of characters', () => {
    const spell = (rank: number) => String.fromCharCode(0x4e00 + (rank % 90), 0x5000 + Math.floor(rank / 90));
    const unspaced = itemsOf(200, 2, spell).map((item) => ({ ...item, words: [item.words.join('')] }));
    const finds = (text: string, typed: string) => typed.length > 1 && text.includes(typed);
    expect(harvest({ items: unspaced, finds }, { fallbackWords: [spell(0)] }).share).toBeGreaterThan(0.97);
  });

  it('gives up on a site that keeps failing, and names the queries', () => {
    let answers = 0;
    const instead = (): Answer | undefined => (++answers > 20 ? { kind: 'failed', reason: 'HTTP 500' } : undefined);
    const { gaps, requests } = harvest({ items, instead });
    expect(requests).toBeLessThan(40);
    expect(gaps).toContainEqual(expect.objectContaining({ outcome: 'failed', reason: 'HTTP 500' }));
  });

  it('looks a record up by a word that finds it', () => {
    for (const item of items.slice(0, 30)) {
      expect(matchesOf({ items }, plain.planner.lookup({ id: item.id, fields: fieldsOf(item) })!.query)).toContain(
        item,
      );
    }
  });
});

describe('learning', () => {
  it('finds stop words, the minimum length and the fields that are not searched', () => {
    const padded = itemsOf(150).map((item, i) => ({
      ...item,
      words: [...item.words, 'zu', ...(i % 2 ? ['unter'] : [])],
    }));
    const instead = (typed: string): Answer | undefined =>
      typed.length < 3 ? { kind: 'refused', reason: 'too short' } : typed === 'unter' ? nothing : undefined;
    const known = harvest({ items: padded, instead }, { coverage: 1 }).learned;
    expect(known).toMatchObject({ stopWords: ['unter'], minLength: 3, unsearchedFields: ['shelf'], match: 'words' });
  });

  it.each([
    ['stems', (word: string, typed: string) => word.replace(/s$/, '') === typed.replace(/s$/, '')],
    ['prefixes', (word: string, typed: string) => word.startsWith(typed)],
    ['substrings', (word: string, typed: string) => word.includes(typed)],
  ])('finds that the box matches %s', (match, finds) => {
    const forms = itemsOf(250).map((item, i) => ({ ...item, words: item.words.map((w) => (i % 2 ? `${w}s` : w)) }));
    const { learned, share } = harvest({ items: forms, finds, cap: 50 });
    expect(learned?.match).toBe(match);
    expect(share).toBeGreaterThan(0.97);
  });

  it('joins words where the box takes OR', () => {
    const { learned, share, asked } = harvest({ items, totals: true, several: 'or' });
    expect(asked.filter(({ q }) => q!.split(' OR ').length > 3).length).toBeGreaterThan(10);
    expect(learned?.or).toBe(' OR ');
    expect(share).toBeGreaterThan(0.98);
  });

  it('finds a cap that nothing announces, and splits cut words by a list that selects', () => {
    const few = itemsOf(150, 3, (rank) => wordOf(rank % 8));
    const site = { items: few, cap: 20, several: 'phrase' as const };
    const split = harvest(site, { lists: [idleList, shelfList] });
    expect(split.cap).toBe(20);
    expect(split.found.size).toBeGreaterThan(1.5 * harvest(site).found.size);
  });

  it('splits cut words by a second word', () => {
    const common = itemsOf(250, 3, (rank) => wordOf(rank % 60));
    const [both, single] = (['all', 'phrase'] as const).map((several) =>
      harvest({ items: common, cap: 20, several }, {}, keywordKnowledgeSchema.parse({ and: several === 'all' })),
    );
    expect(both!.found.size).toBeGreaterThan(single!.found.size);
  });
});

it('repeats a harvest for far less, and finds the new records', () => {
  const known = keywordKnowledgeSchema.parse(JSON.parse(JSON.stringify(plain.learned)));
  const later = itemsOf(1030).slice(30);
  const again = harvest({ items: later, totals: true }, {}, known);
  expect(again.requests).toBeLessThan(0.7 * plain.requests);
  expect(again.share).toBeGreaterThan(0.98);
  expect(later.slice(-30).filter(({ id }) => again.found.has(id)).length).toBeGreaterThan(25);
  expect(again.planner.coverage().high).toBeGreaterThanOrEqual(later.length);
});

it('ends, repeats itself exactly, and is never complete without a total, on any site', () => {
  const sites = fc.record({
    size: fc.integer({ min: 1, max: 80 }),
    seed: fc.integer({ min: 1, max: 1e6 }),
    cap: fc.constantFrom(undefined, 10, 25),
    totals: fc.boolean(),
    several: fc.constantFrom('all' as const, 'or' as const, 'phrase' as const),
    byShelf: fc.boolean(),
    lanes: fc.integer({ min: 1, max: 4 }),
  });
  fc.assert(
    fc.property(sites, ({ size, seed, byShelf, lanes, ...rest }) => {
      const site = { items: itemsOf(size, seed), ...rest };
      const run = () => harvest(site, { byShelf, coverage: 0.9 }, undefined, lanes);
      const { coverage, ended, asked } = run();
      expect(coverage.verdict).not.toBe('complete');
      expect(ended).toBeDefined();
      expect(run().asked).toEqual(asked);
    }),
    { seed: 1, numRuns: 20 },
  );
});
