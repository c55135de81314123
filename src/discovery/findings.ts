import { groupBy, sum } from '../collections.js';
import type { Campaign } from './campaign.js';
import { readingCost } from './cost.js';
import type { InputKnowledge, Knowledge } from './knowledge.js';
import { failuresOf, totalOf } from './outcome.js';
import type { InputFinding, TemplateFinding } from './plan.js';

export function inputFindings({ inquiry, inputs }: Campaign): InputFinding[] {
  const { form, roles, settings } = inquiry;
  return form.inputs.map(({ name, label, options, dependsOn }) => {
    const list = inputs.lists.find((each) => each.name === name);
    const shown = list?.field === undefined ? 'not needed' : `not needed; records show its values as ${list.field}`;
    const untested = Object.hasOwn(settings.pinned, name)
      ? 'pinned'
      : dependsOn === undefined
        ? shown
        : `follows ${dependsOn}`;
    const { role = 'untested', evidence = untested } = roles.get(name) ?? {};
    const values = list && dependsOn === undefined ? list.choices(options).length : undefined;
    return { name, label, role, evidence, values };
  });
}

export function templateFindings({ inquiry, roots, entry, mining }: Campaign): TemplateFinding[] {
  const { readings, yields, roles } = inquiry;
  const slices = roots.flatMap((root) => [...root.tree()]);
  const orderOf = new Map(slices.map(({ bound }) => [bound.toSorted().join('\n'), bound]));
  const boundIn = (query: Record<string, string>): string[] =>
    Object.keys(query)
      .filter((name) => query[name] !== entry.base[name] && roles.get(name)?.role !== 'to')
      .sort();
  const placed = new Map(slices.map(({ reading, bound }) => [reading, bound.toSorted()]));
  const groups = groupBy(readings.values(), (reading) => (placed.get(reading) ?? boundIn(reading.query)).join('\n'));
  const own = [...groups].map(([key, group]) => {
    const names = orderOf.get(key) ?? key.split('\n').filter(Boolean);
    const narrows = (name: string): boolean => !['nothing', 'sorts', 'page-size'].includes(roles.get(name)?.role ?? '');
    return {
      inputs: names,
      informative: names.every(narrows) && group.some(({ rows }) => rows > 0),
      queries: group.length,
      pages: sum(group, ({ pages }) => Math.max(1, pages)),
      newRecords: sum(group, (reading) => yields.get(reading) ?? 0),
    };
  });
  return [...own.sort((a, b) => a.inputs.length - b.inputs.length), ...(mining?.planner.findings().templates ?? [])];
}

/** The result pages that the whole harvest should take, where the site has said how many records it holds. */
export function expectedPages(campaign: Campaign): number | null {
  const { inquiry, roots, chooser } = campaign;
  const { cap } = inquiry;
  const [root] = roots;
  const total = totalOf(campaign);
  if (!root || total === undefined) return null;
  if (total <= (cap.value ?? Infinity)) return cap.pagesFor(total);
  const cost = chooser.cheapest(root, total)?.cost;
  return cost === undefined ? null : Math.round(Math.max(cost, readingCost(total, inquiry)));
}

export function knowledgeOf({ inquiry, entry, roots, top, chooser, mining }: Campaign, finished: boolean): Knowledge {
  const { cap, roles, known } = inquiry;
  // A probe that failed makes an input look idle, or its range narrow.
  const failed = failuresOf(inquiry).flatMap(({ query }) =>
    Object.keys(query).filter((name) => query[name] !== entry.base[name]),
  );
  // Records that only a probe returned may come from an input that was taken for idle.
  const strays = finished && inquiry.seen.size > top.found && !mining;
  const isSound = ([name, { role, maxWidth }]: [string, InputKnowledge]): boolean =>
    role === 'nothing' || role === 'sorts'
      ? !strays && !failed.includes(name)
      : maxWidth === undefined || !failed.includes(name);
  const splits = roots
    .flatMap((root) => [...root.tree()])
    .flatMap((slice) => slice.splits.slice(0, 1).map(({ by, at }) => ({ within: chooser.within(slice), by, at })));
  return {
    cap: cap.value ?? mining?.planner.findings().cap,
    inputs: Object.fromEntries([...roles].filter(isSound)),
    ...(entry.opening && entry.sure && { opening: entry.opening, requires: entry.requirements }),
    splits: finished ? splits : known.splits,
    keywords: mining?.planner.knowledge() ?? known.keywords,
  };
}
