import type { Query } from '../forms/model.js';
import type { KeywordJob } from '../keywords/job.js';
import { KeywordPlanner } from '../keywords/planner.js';
import type { Answer, Fields, FoundRecord } from '../extract/answer.js';
import type { Box } from './box.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import { KeySet, keyOf } from './keys.js';
import { looksLikeSort, openOption } from './looks.js';
import type { Ask } from './plan.js';
import type { Slice } from './slice.js';
import { NONE, type Unseen } from './verdict.js';

/** The hand-over to the keyword planner, for the slices that lists and ranges could not open. */
export class Mining {
  readonly planner: KeywordPlanner;
  /** The records that the keyword planner knows. */
  private readonly told = new KeySet();

  constructor(
    readonly box: Box,
    readonly scopes: readonly Slice[],
    inputs: Inputs,
    private readonly inquiry: Inquiry,
  ) {
    this.planner = new KeywordPlanner(this.job(inputs), inquiry.known.keywords);
    for (const { sample, query } of scopes) this.tell(sample, query);
    for (const { record, query } of inquiry.pool) if (!this.told.has(keyOf(record.id))) this.tell([record], query);
  }

  observe(ask: Ask, answer: Answer): boolean {
    const keys = answer.kind === 'page' ? answer.records.map(({ id }) => keyOf(id)) : [];
    for (const key of keys) this.told.add(key);
    const fresh = keys.filter((key) => this.inquiry.seen.add(key)).length;
    if (fresh > 0) for (let slice = this.scopeOf(ask.query); slice; slice = slice.parent) slice.found += fresh;
    return this.planner.observe(ask, answer);
  }

  /** The records of all scopes that are still unseen, by the keyword planner's estimate. */
  unseen(): Unseen {
    const { verdict, low, estimate, high } = this.planner.coverage();
    const beyond = (count: number | null, otherwise: number): number =>
      count === null ? otherwise : Math.max(0, count - this.told.size);
    return verdict === 'complete'
      ? NONE
      : { low: beyond(low, 0), estimate: beyond(estimate, 0), high: beyond(high, Infinity) };
  }

  /** A word that finds the record with these fields. */
  lookup(fields: Fields): Query | undefined {
    const word = this.planner.lookup(fields)?.[this.box.name];
    return word === undefined ? undefined : { [this.box.name]: word };
  }

  private tell(records: readonly FoundRecord[], query: Query): void {
    for (const { id } of records) this.told.add(keyOf(id));
    this.planner.absorb(records, query);
  }

  private scopeOf(query: Query): Slice | undefined {
    return this.scopes.find((scope) =>
      Object.entries(this.queryOf(scope)).every(([name, value]) => query[name] === value),
    );
  }

  /** A wildcard in the box makes way for the words. */
  private queryOf({ query }: Slice): Query {
    const { [this.box.name]: _, ...rest } = query;
    return rest;
  }

  private job({ lists }: Inputs): KeywordJob {
    const { cap, roles, form, settings } = this.inquiry;
    const selecting = lists.filter(({ input, name }) => {
      const open = openOption(input) !== undefined || roles.get(name)?.value !== undefined;
      return (
        open &&
        input.dependsOn === undefined &&
        (roles.get(name)?.role ?? (looksLikeSort(input) ? 'sorts' : 'selects')) === 'selects'
      );
    });
    const totalOf = ({ reading }: Slice): number | undefined => cap.exactTotal(reading);
    return {
      box: this.box.input,
      scopes: this.scopes.map((scope) => ({ query: this.queryOf(scope), total: totalOf(scope) })),
      lists: selecting.map((list) => ({ ...list.input, options: list.choices(list.input.options) })),
      cap: cap.value,
      seeds: this.box.seeds,
      text: form.text,
      fallbackWords: settings.fallbackWords,
      coverage: settings.coverage,
      queryOverhead: settings.queryOverhead,
    };
  }
}
