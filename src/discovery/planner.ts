import type { Query, SearchForm } from '../forms/model.js';
import type { Knowledge } from './knowledge.js';
import type { Coverage, Planner, PlanSettings } from './plan.js';

/** Binds one more list wherever an answer was cut off. */
export function createPlanner(
  form: SearchForm,
  settings: PlanSettings,
  known?: Knowledge,
): Planner & { knowledge(): Knowledge } {
  const waiting: Query[] = [settings.pinned];
  const coverage = (): Coverage => ({ verdict: 'unknown', basis: 'none', estimate: null, low: null, high: null });
  let read = 0;
  return {
    next() {
      const query = waiting.shift();
      return query && { kind: 'search', query, fromPage: 1 };
    },
    observe({ query }, answer) {
      if (answer.kind !== 'page') return false;
      if (answer.more) return true;
      read = answer.number * Math.max(answer.records.length, 20);
      const list = form.inputs.find((input) => input.kind === 'list' && !Object.hasOwn(query, input.name));
      if (list && (answer.total ?? 0) > read)
        for (const { value } of list.options.slice(1)) waiting.push({ ...query, [list.name]: value });
      return false;
    },
    coverage,
    summary: () => ({
      coverage: coverage(),
      pageSize: null,
      cap: null,
      inputs: [],
      templates: [],
      keywords: [],
      gaps: [],
      surveyed: false,
      expectedPages: null,
    }),
    lookup: () => undefined,
    knowledge: () => known ?? {},
  };
}
