import type { Ask, PlanSettings } from '../../src/discovery/plan.js';
import type { Input, Query } from '../../src/forms/model.js';
import type { KeywordKnowledge } from '../../src/keywords/knowledge.js';
import { createPlanner } from '../../src/discovery/planner.js';
import { drive, settings } from '../discovery/simulation.mjs';
import type { Answer } from '../../src/extract/answer.js';

export interface Item {
  id: string;
  words: string[];
  shelf: string;
}

export interface Site {
  items: Item[];
  cap?: number;
  totals?: boolean;
  /** Whether a record's word is found by a typed one. */
  finds?: (word: string, typed: string) => boolean;
  /** What several words mean. `or` takes "a OR b" and needs all words otherwise. */
  several?: 'all' | 'or' | 'phrase';
  /** An answer in place of the usual one. */
  instead?: (typed: string) => Answer | undefined;
}

const PAGE_SIZE = 10;
export const SHELVES = ['upper', 'middle', 'lower'];

/** The `rank`th commonest word of a made-up language. */
export const wordOf = (rank: number): string =>
  (rank + 400)
    .toString(20)
    .replace(/./g, (digit) => 'badefigokulamenipurosativuzawyxojeqihuco'.slice(2 * parseInt(digit, 20)).slice(0, 2)) +
  'nt';

/** Records whose words follow Zipf's law. The first n do not depend on `size`. */
export function itemsOf(size: number, seed = 1, spell = wordOf): Item[] {
  let state = seed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: size }, (_, i) => ({
    id: `item${i}`,
    words: Array.from({ length: 3 + Math.floor(random() * 5) }, () => spell(Math.floor(3 * 1000 ** random()) - 3)),
    shelf: SHELVES[Math.floor(random() * SHELVES.length)]!,
  }));
}

const input = (name: string, values: string[] = []): Input => ({
  name,
  label: name,
  kind: values.length > 0 ? 'list' : 'text',
  initial: '',
  required: false,
  options: (values.length > 0 ? ['', ...values] : []).map((value) => ({ value, label: value })),
});
export const shelfList = input('shelf', SHELVES);
export const idleList = input('view', ['wide', 'narrow', 'plain', 'dense', 'print']);

export const fieldsOf = ({ words, shelf }: Item) => ({ text: words.join(' '), shelf });

export function matchesOf(
  { items, finds = (word, typed) => word === typed, several = 'all' }: Site,
  query: Query,
): Item[] {
  const typed = query.q!;
  const alternatives = (several === 'or' ? typed.split(' OR ') : [typed]).map((text) =>
    several === 'phrase' ? [text] : text.split(' '),
  );
  return items.filter(
    ({ words, shelf }) =>
      (query.shelf || shelf) === shelf &&
      alternatives.some((all) => all.every((each) => words.some((word) => finds(word, each)))),
  );
}

function pageOf(site: Site, matches: Item[], number: number): Answer {
  const shown = matches.slice(0, site.cap);
  const rows = shown.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
  return {
    kind: 'page',
    number,
    records: rows.map((item) => ({ id: item.id, url: null, fields: fieldsOf(item) })),
    more: number * PAGE_SIZE < shown.length,
    total: site.totals ? matches.length : undefined,
    cursor: 'next',
  };
}

interface Setup extends Partial<PlanSettings> {
  lists?: Input[];
  /** Whether the form wants a shelf beside the word. */
  byShelf?: boolean;
}

/** Runs a planner to its end, with `concurrency` asks open at once. */
export function harvest(
  site: Site,
  { lists = [], byShelf, ...given }: Setup = {},
  keywords?: KeywordKnowledge,
  concurrency = 1,
) {
  const inputs = [{ ...input('q'), required: true }, ...lists, ...(byShelf ? [{ ...shelfList, required: true }] : [])];
  const fallbackWords = site.items.slice(0, 3).flatMap(({ words }) => words);
  const planner = createPlanner({ inputs, language: '', text: '' }, settings({ fallbackWords, ...given }), {
    keywords,
  });
  const open = ({ query }: Ask) => {
    const matches = matchesOf(site, query);
    return (number: number) => site.instead?.(query.q!) ?? pageOf(site, matches, number);
  };
  const { found, asks, requests } = drive(planner, { open }, { concurrency });
  const asked: Query[] = asks.map(({ query }) => query);
  const share = found.size / site.items.length;
  return { planner, found, asked, requests, share, ...planner.summary(), learned: planner.knowledge().keywords };
}
