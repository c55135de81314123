import { type Query, queryKey } from '../forms/model.js';
import type { Box } from './box.js';
import { cheapCover } from './cover.js';
import type { KeywordJob } from './job.js';
import type { KeywordKnowledge } from './knowledge.js';
import { type Choice, type Reading, textOf } from './reading.js';

type Paid = KeywordKnowledge['paid'];

/** Few of a harvest's queries that between them return every record that it found. */
export function paidQueries(readings: readonly Reading[], box: Box): Paid {
  const { limits, job } = box;
  const sets = readings.map((reading) => {
    // Next time it is read to its end.
    const unread = reading.state === 'left' ? box.ahead(reading) : [];
    const records = [...reading.records, ...(limits.willBeCut(reading) ? [] : unread)];
    return { reading, records, cost: limits.pagesFor(reading.records.size + unread.length) + job.queryOverhead };
  });
  const groups = new Map<string, Paid[number]>();
  for (const { reading } of cheapCover(sets)) {
    const { [job.box.name]: _, ...within } = reading.query;
    const group = groups.get(queryKey(within)) ?? { within, words: [] };
    group.words.push(textOf(reading.choice));
    groups.set(queryKey(within), group);
  }
  return [...groups.values()];
}

/** The queries that paid before, as far as they lie in this job's scopes. */
export function paidChoices({ scopes, lists }: KeywordJob, known: KeywordKnowledge | undefined): Choice[] {
  return (known?.paid ?? []).flatMap(({ within, words }) => {
    const fits = (query: Query) => Object.entries(query).every(([name, value]) => (within[name] ?? value) === value);
    return scopes.flatMap(({ query }, scope) => {
      const rest = Object.entries(within).filter(([name]) => !Object.hasOwn(query, name));
      const offered = rest.every(([name, value]) =>
        lists.some((list) => list.name === name && list.options.some((option) => option.value === value)),
      );
      if (!fits(query) || !offered) return [];
      const narrowing = rest.length > 0 ? Object.fromEntries(rest) : undefined;
      return words.map((text): Choice => {
        const or = known?.or !== undefined && text.includes(known.or) ? known.or : undefined;
        return { words: text.split(or ?? ' '), or, scope, narrowing, reason: 'paid' };
      });
    });
  });
}
