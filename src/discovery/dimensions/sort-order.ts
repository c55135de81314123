import type { Query } from '../../forms/model.js';
import type { Enough } from '../client.js';
import { type Sorting, sortingsOf } from '../fields.js';
import { looksLikeSort } from '../looks.js';
import type { Slice } from '../slice.js';
import type { Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { isDone } from '../verdict.js';
import { Dimension, otherValues, type Shape } from './dimension.js';

/** A list that sorts. Under a cap, each order shows other records, and two opposite ones reach twice the cap. */
export class SortOrder extends Dimension {
  /** Two values that sort by one field in opposite directions. Null once it is known that there are none. */
  private opposites: readonly Query[] | null | undefined;

  /** The values other than the one that `slice` has, if the list sorts. */
  others({ query }: Slice): Query[] {
    const { name } = this;
    const sorts = (this.context.roleOf(name) ?? (looksLikeSort(this.input) && 'sorts')) === 'sorts';
    return sorts ? otherValues(this.input, query) : [];
  }

  /** The first value, the present one included, whose first records are in an order that passes `test`. */
  *find(
    slice: Slice,
    test: (sorting: Sorting, values: Query) => boolean,
    enough: Enough = () => true,
  ): Task<Query | undefined> {
    for (const values of [{}, ...this.others(slice).slice(0, TUNING.order.probes)]) {
      const { sample } = yield* this.context.client.read({ ...slice.query, ...values }, enough);
      if (sortingsOf(sample, this.context.form.language).some((sorting) => test(sorting, values))) return values;
    }
    return undefined;
  }

  override shape(slice: Slice): Shape | undefined {
    const { limits } = this.context;
    const total = limits.statedTotal(slice.results) ?? Infinity;
    if (this.opposites === null || this.others(slice).length === 0 || total >= 2 * (limits.cap ?? 0)) return undefined;
    return { costOf: (size) => (size < 2 * (limits.cap ?? 0) ? this.context.readingCost(size) + 1 : Infinity) };
  }

  /** Reads from both ends until they meet. */
  override *split(slice: Slice): Task {
    for (const values of this.opposites ?? []) yield* this.readOn(slice, values, true);
  }

  override *lastResort(slice: Slice): Task<boolean> {
    for (const values of slice.results ? this.others(slice) : []) yield* this.readOn(slice, values, false);
    return false;
  }

  protected override *findRole(slice: Slice): Task {
    if (this.opposites !== undefined || !this.shape(slice)) return;
    const seen = new Map<string, Query>();
    let first: Query | undefined;
    const second = yield* this.find(slice, ({ field, direction }, values) => {
      seen.set(`${direction} ${field}`, values);
      return (first = seen.get(`${-direction} ${field}`)) !== undefined;
    });
    this.opposites = first && second ? [first, second] : null;
    if (this.opposites) this.context.learn(this.name, { role: 'sorts', evidence: 'two values give opposite orders' });
  }

  private *readOn(slice: Slice, values: Query, untilKnown: boolean): Task {
    const { client, limits } = this.context;
    if (isDone(slice, this.context)) return;
    const answer = yield* client.read({ ...slice.query, ...values }, (results) => {
      if (results.pages === 1 && results !== slice.results && slice.results?.isLike(results)) return true;
      const before = slice.found;
      slice.addFromPart(results.lastPage);
      const met = slice.found === limits.statedTotal(slice.results) && slice.found - before < results.lastPage.length;
      return isDone(slice, this.context) || (untilKnown && met);
    });
    slice.addFromPart(answer.keys.keys());
  }
}
