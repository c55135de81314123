import { changedSlots, keyOf, type Slot, slotsOf, spell, withSlots } from './api-slots.js';
import type { Query, Submission } from './model.js';

interface Example {
  readonly query: Query;
  readonly request: Submission;
}

interface Template {
  readonly examples: Example[];
  /** Input name → the slots that carry its value unchanged. */
  readonly slots: Map<string, Slot[]>;
}

/** Enough to cover a long list whose values the page turns into codes. */
const EXAMPLES_KEPT = 500;

const templateKey = (query: Query): string => JSON.stringify(Object.keys(query).sort());

const differing = (a: Query, b: Query): string[] => Object.keys(a).filter((name) => a[name] !== b[name]);

/**
 * Builds a search API's first request for a query from those that the page itself has sent. A slot counts as an
 * input's only once putting one example's values into another example has given exactly the page's own request.
 * What the page encodes in ways of its own is never guessed: the page sends that query.
 */
export class ApiQueries {
  private readonly templates = new Map<string, Template>();

  /** `moving` are the keys of slots that change from call to call whatever the query. */
  learn(query: Query, request: Submission, moving: ReadonlySet<string>): void {
    const template: Template = this.templates.get(templateKey(query)) ?? { examples: [], slots: new Map() };
    this.templates.set(templateKey(query), template);
    const earlier = template.examples.at(-1);
    if (template.examples.push({ query, request }) > EXAMPLES_KEPT) template.examples.shift();
    if (earlier)
      for (const [name, slots] of explain(earlier, { query, request }, moving)) template.slots.set(name, slots);
  }

  requestFor(query: Query): Submission | undefined {
    const template = this.templates.get(templateKey(query));
    const example = template?.examples.findLast((candidate) =>
      differing(query, candidate.query).every((name) => template.slots.has(name) && query[name] !== ''),
    );
    if (!template || !example) return undefined;
    const slots = differing(query, example.query).flatMap((name) =>
      (template.slots.get(name) ?? []).map(({ path, value: like }) => ({
        path,
        value: typeof like === 'number' ? Number(query[name]) : (query[name] ?? ''),
      })),
    );
    return slots.some(({ value }) => Number.isNaN(value)) ? undefined : withSlots(example.request, slots);
  }
}

/** The slots of each input that differs, if they account for the whole difference between the two requests. */
function explain(before: Example, after: Example, moving: ReadonlySet<string>): Map<string, Slot[]> {
  const earlier = slotsOf(before.request);
  const changed = changedSlots(before.request, after.request);
  const names = differing(after.query, before.query);
  const found = new Map<string, Slot[]>();
  if (earlier.size !== slotsOf(after.request).size) return found;
  for (const slot of changed) {
    const was = earlier.get(keyOf(slot.path));
    const owners = names.filter((name) => was && carries(was, before.query[name]) && carries(slot, after.query[name]));
    const [owner] = owners;
    if (owner !== undefined && owners.length === 1) found.set(owner, [...(found.get(owner) ?? []), slot]);
    else if (!moving.has(keyOf(slot.path))) return new Map();
  }
  return found;
}

const carries = ({ value }: Slot, typed: string | undefined): boolean =>
  typeof value === 'number' ? typed !== '' && value === Number(typed) : spell(value) === typed;
