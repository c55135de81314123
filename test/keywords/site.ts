import type { Ask } from '../../src/discovery/plan.js';
import type { Input, Query } from '../../src/forms/model.js';
import type { KeywordJob } from '../../src/keywords/job.js';
import type { KeywordKnowledge } from '../../src/keywords/knowledge.js';
import { KeywordPlanner } from '../../src/keywords/planner.js';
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
  options: values.map((value) => ({ value, label: value })),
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
      (query.shelf ?? shelf) === shelf &&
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

/** Runs a planner to its end, with `lanes` asks open at once. */
export function harvest(site: Site, given: Partial<KeywordJob> = {}, known?: KeywordKnowledge, lanes = 1) {
  const job: KeywordJob = {
    box: input('q'),
    scopes: [{ query: {} }],
    lists: [],
    seeds: [],
    text: '',
    fallbackWords: site.items.slice(0, 3).flatMap(({ words }) => words),
    coverage: 0.99,
    queryOverhead: 0,
    ...given,
  };
  const planner = new KeywordPlanner(job, known);
  const [found, asked] = [new Set<string>(), [] as Query[]];
  const open: { ask: Ask; page: number; matches: Item[] }[] = [];
  for (let requests = 0; ; requests++) {
    for (let ask: Ask | undefined; open.length < lanes && (ask = planner.next()); ) {
      asked.push(ask.query);
      open.push({ ask, page: ask.kind === 'search' ? ask.fromPage : 1, matches: matchesOf(site, ask.query) });
    }
    const turn = open.shift();
    if (!turn) return { planner, found, asked, requests, share: found.size / site.items.length };
    const answer = site.instead?.(turn.ask.query.q!) ?? pageOf(site, turn.matches, turn.page);
    if (answer.kind === 'page') for (const { id } of answer.records) found.add(id);
    if (planner.observe(turn.ask, answer)) open.push({ ...turn, page: turn.page + 1 });
  }
}
