import { groupBy, sum } from '../collections.js';
import { type Query, queryKey } from '../forms/model.js';
import { Keyword } from './dimensions/keyword.js';
import { List } from './dimensions/list.js';
import type { Harvest } from './harvest.js';
import type { InputKnowledge, Knowledge } from './knowledge.js';
import { countKey } from './only-new.js';
import { totalOf } from './outcome.js';
import type { InputFinding, KeywordFinding, TemplateFinding } from './plan.js';
import type { Results } from './results.js';
import type { Slice } from './slice.js';
import { assess } from './verdict.js';

const slicesOf = ({ roots }: Harvest): Slice[] => roots.flatMap((root) => [...root.tree()]);

/** The box whose words were mined. */
export const minedBox = ({ dimensions }: Harvest): Keyword | undefined =>
  dimensions.filter((each) => each instanceof Keyword).find(({ answers }) => answers.length > 0);

const costAndYield = (answers: readonly Results[]) => ({
  pages: sum(answers, ({ pages }) => Math.max(1, pages)),
  newRecords: sum(answers, ({ newRecords }) => newRecords),
});

export function inputFindings({ context, dimensions }: Harvest): InputFinding[] {
  return context.form.inputs.map(({ name, label, dependsOn }) => {
    const list = dimensions.filter((each) => each instanceof List).find((each) => each.name === name);
    const shown = list?.field === undefined ? 'not needed' : `not needed; records show its values as ${list.field}`;
    const untested = context.isPinned(name) ? 'pinned' : dependsOn === undefined ? shown : `follows ${dependsOn}`;
    const { role = 'untested', evidence = untested } = context.roles.get(name) ?? {};
    return { name, label, role, evidence, values: dependsOn === undefined ? list?.choices().length : undefined };
  });
}

export function templateFindings(harvest: Harvest): TemplateFinding[] {
  const { context, chooser } = harvest;
  const slices = slicesOf(harvest);
  const orderOf = new Map(slices.map(({ bound }) => [bound.toSorted().join('\n'), bound]));
  const boundIn = (query: Query): string[] =>
    Object.keys(chooser.within(query)).filter((name) => context.roleOf(name) !== 'to');
  const placed = new Map(slices.map(({ results, bound }) => [results, bound]));
  const groups = groupBy(context.client.results.values(), (each) =>
    (placed.get(each) ?? boundIn(each.query)).toSorted().join('\n'),
  );
  const narrows = (name: string): boolean => !['nothing', 'sorts', 'page-size'].includes(context.roleOf(name) ?? '');
  return [...groups]
    .map(([key, answers]) => {
      const inputs = orderOf.get(key) ?? key.split('\n').filter(Boolean);
      const informative = inputs.every(narrows) && answers.some(({ rows }) => rows > 0);
      return { inputs, informative, queries: answers.length, ...costAndYield(answers) };
    })
    .sort((a, b) => a.inputs.length - b.inputs.length);
}

export function keywordFindings(harvest: Harvest): KeywordFinding[] {
  const box = minedBox(harvest);
  const words = groupBy(box?.answers ?? [], ({ query }) => query[box?.name ?? ''] ?? '');
  return [...words]
    .map(([word, answers]) => ({ word, ...costAndYield(answers) }))
    .filter(({ newRecords }) => newRecords > 0)
    .sort((a, b) => b.newRecords - a.newRecords);
}

/** The result pages that the whole harvest should take, where the site has said how many records it holds. */
export function expectedPages(harvest: Harvest): number | null {
  const { context, roots, chooser } = harvest;
  const total = totalOf(harvest);
  if (!roots[0] || total === undefined) return null;
  if (total <= (context.limits.cap ?? Infinity)) return context.limits.pagesFor(total);
  const cost = chooser.cheapest(roots[0], total)?.cost;
  return cost === undefined ? null : Math.round(Math.max(cost, context.readingCost(total)));
}

/** What the next harvest starts from. `now` is no earlier than any record of this one was stored. */
export function knowledgeOf(harvest: Harvest, finished: boolean, now: string | undefined): Knowledge {
  const { context, entry, roots, chooser, onlyNew } = harvest;
  const { limits, client, known } = context;
  // A probe that failed or came falsely empty makes an input look idle, or its range narrow.
  const failed = new Set(
    [...client.results.values()].flatMap(({ lost, query }) => (lost ? Object.keys(chooser.within(query)) : [])),
  );
  const reliable = client.reliability.falseEmpties === 0;
  const isSound = ([name, { role, maxWidth }]: [string, InputKnowledge]): boolean =>
    (role !== 'nothing' && role !== 'sorts' && maxWidth === undefined) ||
    (reliable && !failed.has(name) && !context.setAside.has(name));
  const splits = slicesOf(harvest).flatMap(({ query, splits: [split] }) =>
    split && context.roleOf(split.by) !== 'keywords'
      ? { within: chooser.within(query), by: split.by, at: split.at }
      : [],
  );
  const isNew = (split: { within: Query }): boolean =>
    !known.splits?.some(({ within }) => queryKey(within) === queryKey(split.within));
  const variants = roots
    .slice(1)
    .map(({ query }) => chooser.within(query))
    .filter((values) => Object.keys(values).length > 0);
  const requires = entry.groups.map((group) => [...group, ...entry.widened]);
  return {
    cap: limits.cap,
    capBetween: reliable ? limits.capBetween : undefined,
    inputs: Object.fromEntries([...context.roles].filter(isSound)),
    ...(entry.opening && entry.sure && reliable && { opening: entry.opening, requires }),
    variants: finished ? (variants.length > 0 ? variants : undefined) : known.variants,
    splits: !finished ? known.splits : onlyNew ? [...(known.splits ?? []), ...splits.filter(isNew)] : splits,
    counts: finished && now !== undefined ? countsOf(harvest, now) : known.counts,
    keywords: minedBox(harvest)?.knowledge() ?? known.keywords,
  };
}

/** The size of each slice that is now up to date, for a later harvest of only new records to compare with. */
function countsOf(harvest: Harvest, now: string): Knowledge['counts'] {
  const { context, chooser, onlyNew } = harvest;
  const counts = new Map(onlyNew?.counts);
  const sizeOf = (slice: Slice): number => {
    const { proven, gaps } = assess(slice, context);
    const failed = gaps.some(({ outcome }) => outcome === 'failed' || outcome === 'blocked');
    return failed ? Number.NaN : (context.limits.trustedTotal(slice.results) ?? (proven ? slice.found : Number.NaN));
  };
  for (const slice of onlyNew || context.limits.largestTotal === 0 ? [] : slicesOf(harvest)) {
    for (const { query, parts } of [{ query: slice.query, parts: [slice] }, ...(slice.splits[0]?.joined ?? [])]) {
      const size = sum(parts, sizeOf);
      if (size >= 0) counts.set(countKey(chooser.within(query)), size);
    }
  }
  const earlier = Object.entries((onlyNew && context.known.counts) ?? {}).map(
    ([at, sizes]) => [at, Object.entries(sizes).filter(([key]) => !counts.has(key))] as const,
  );
  const all = [...earlier, [now, [...counts]] as const].filter(([, sizes]) => sizes.length > 0);
  return all.length > 0 ? Object.fromEntries(all.map(([at, sizes]) => [at, Object.fromEntries(sizes)])) : undefined;
}
