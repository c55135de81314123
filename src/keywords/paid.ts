import { groupBy } from '../collections.js';
import { type Query, queryKey } from '../forms/model.js';
import type { WordChoice, MiningJob, WordTrial } from './choice.js';
import { LazyHeap } from './heap.js';
import type { KeywordKnowledge } from './knowledge.js';

/** Few of a harvest's queries that between them return every record that it found: a greedy weighted set cover. */
export function paidQueries(
  trials: readonly WordTrial[],
  { box, limits, queryOverhead }: MiningJob,
): KeywordKnowledge['paid'] {
  const covers = new Map<number, number>();
  const count = ({ records }: WordTrial, change: number): void => {
    for (const record of records) covers.set(record, (covers.get(record) ?? 0) + change);
  };
  const costOf = ({ records }: WordTrial): number => Math.ceil(records.size / limits.pageSize) + queryOverhead;
  const heap = new LazyHeap<WordTrial>(
    (trial) => [...trial.records].filter((each) => !covers.has(each)).length / costOf(trial),
  );
  for (const trial of trials) heap.offer(trial);
  const chosen = new Set<WordTrial>();
  for (let trial = heap.pop(); trial; trial = heap.pop()) {
    chosen.add(trial);
    count(trial, 1);
  }
  // An early choice may hold nothing that the later ones, between them, lack.
  for (const trial of [...chosen].sort((a, b) => costOf(b) - costOf(a))) {
    if ([...trial.records].some((record) => covers.get(record) === 1)) continue;
    chosen.delete(trial);
    count(trial, -1);
  }
  const withinOf = ({ [box.name]: _, ...within }: Query): Query => within;
  return [...groupBy(chosen, ({ query }) => queryKey(withinOf(query))).values()].map((group) => ({
    within: withinOf(group[0]?.query ?? {}),
    words: group.map(({ query }) => query[box.name] ?? ''),
  }));
}

/** The queries that paid before, as far as they lie in this job's scopes. */
export function paidChoices({ scopes }: MiningJob, known: KeywordKnowledge | undefined): WordChoice[] {
  return (known?.paid ?? []).flatMap(({ within, words }) =>
    scopes.flatMap((query, scope) => {
      if (Object.entries(query).some(([name, value]) => (within[name] ?? value) !== value)) return [];
      const rest = Object.entries(within).filter(([name]) => !Object.hasOwn(query, name));
      const narrowing = rest.length > 0 ? Object.fromEntries(rest) : undefined;
      return words.map((text): WordChoice => {
        const or = known?.or !== undefined && text.includes(known.or) ? known.or : undefined;
        return { words: text.split(or ?? ' '), or, scope, narrowing, reason: 'paid' };
      });
    }),
  );
}
