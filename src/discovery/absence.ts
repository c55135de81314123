import type { FoundRecord } from '../extract/answer.js';
import { type Query, queryKey } from '../forms/model.js';
import { Client } from './client.js';
import type { Harvest } from './harvest.js';
import { keyOf } from './keys.js';
import type { Lookup } from './plan.js';
import type { Results } from './results.js';
import { Slice } from './slice.js';
import { Scheduler, type Task } from './tasks.js';
import { TUNING } from './tuning.js';

type Presence = ReturnType<Lookup['outcome']>;

/** A search that shows whether a record which the harvest did not meet is gone, if the form allows one. */
export function lookupOf({ id, fields }: Pick<FoundRecord, 'id' | 'fields'>, harvest: Harvest): Lookup | undefined {
  const { dimensions, defaults, entry, roots, context } = harvest;
  let slice = new Slice(entry.base);
  let aim: Query = {};
  for (const dimension of dimensions) {
    const parent = dimension.input.dependsOn;
    const values = (parent === undefined || Object.hasOwn(slice.query, parent)) && dimension.pinpoint?.(fields);
    if (values) [slice, aim] = [slice.narrow(dimension.name, values), { ...aim, ...values }];
  }
  const { query, bound } = slice;
  if (roots.length !== 1 || context.doubts.length > 0 || !entry.allows(slice) || bound.length === 0) return undefined;
  // Under a default that narrows, a record can be out of sight and still exist.
  const settings = [{}, ...defaults.alternatives, ...(context.known.variants ?? [])];
  const queries = settings.map((values) => ({ ...query, ...values, ...aim }));
  const { limits } = context;
  const client = new Client(limits, context.client.reliability);

  function* ask(each: Query): Task<Presence> {
    const enough = ({ keys, pages }: Results): boolean => keys.has(keyOf(id)) || pages >= TUNING.lookupPages;
    const first = yield* client.peek(each);
    const earlier = context.client.resultsOf(each);
    // If the harvest got another answer to the same query, the empty one of the two is taken to be false.
    if ((first.empty && earlier?.rows) || (first.rows && earlier?.empty)) client.reliability.falseEmpties++;
    if (client.reliability.falseEmpties === 0) yield* client.confirm([first]);
    const results = yield* client.read(each, enough);
    if (results.keys.has(keyOf(id))) return 'found';
    // A site that was caught with a false "nothing found" may give it many times running.
    if (results.empty && client.reliability.falseEmpties > 0) return 'unclear';
    const whole = !results.failure && results.repeats === 0 && limits.endingOf(results) === 'whole';
    return whole && !results.endedOnEmptyPage && client.unexplained.size === 0 ? 'absent' : 'unclear';
  }

  let outcome: Presence = 'unclear';
  function* search(): Task {
    for (const each of new Map(queries.map((one) => [queryKey(one), one])).values()) {
      const answer = yield* ask(each);
      if (answer === 'absent') continue;
      outcome = answer;
      return;
    }
    outcome = 'absent';
  }
  return Object.assign(new Scheduler(search()), { query, outcome: () => outcome });
}
