import { share } from '../collections.js';
import type { Input, Query } from '../forms/model.js';
import type { Context } from './context.js';
import { Box } from './dimensions/box.js';
import { type Dimension, otherValues } from './dimensions/dimension.js';
import { List } from './dimensions/list.js';
import type { Entry } from './entry.js';
import { GIVEN } from './knowledge.js';
import { isSentinel, largestPageSize, looksLikePageSize, looksLikeSort, plainlySorts, sizeOf } from './looks.js';
import type { Results } from './results.js';
import type { Slice } from './slice.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';

const { optionsTried, listProbes, sameAnswer } = TUNING.defaults;

/** What an untouched form holds may hide records. This sets the base as wide as first pages show that it can be. */
export class Defaults {
  /** The values that were compared with the base's, and passed over. */
  private readonly others: Query[] = [];
  /** Those of `others` that left the sample as it was, and those that emptied it. */
  private readonly idle: Query[] = [];
  private readonly emptying: Query[] = [];
  /** The values between the ends of idle lists, where no total has shown that they match no more. */
  readonly inner: Query[] = [];
  private readonly lists: readonly List[];

  constructor(
    private readonly dimensions: readonly Dimension[],
    private readonly entry: Entry,
    private readonly context: Context,
  ) {
    this.lists = dimensions.filter((each) => each instanceof List);
  }

  /** Other values that may still show more. Two defaults may hide the same records, so some are combined. */
  get alternatives(): Query[] {
    // Of several values for one input, the one that was tried first wins.
    const idle = this.idle.reduceRight<Query>((all, values) => ({ ...all, ...values }), {});
    const besideIdle = [...(this.idle.length === 0 ? [] : [{}, ...this.emptying]), ...this.emptyingPairs()];
    return [...this.others, ...besideIdle.map((values) => ({ ...idle, ...values }))];
  }

  /**
   * A record may differ from the base in two inputs, and then neither change alone finds it. Pairs of ticks are left
   * out: a form may have dozens, and a tick that finds nothing nearly always narrows the search.
   */
  private emptyingPairs(): Query[] {
    const setsList = (values: Query): boolean => this.lists.some(({ name }) => Object.hasOwn(values, name));
    return this.emptying.flatMap((second, i) =>
      this.emptying
        .slice(0, i)
        .filter((first) => !Object.keys(first).some((name) => Object.hasOwn(second, name)))
        .map((first) => ({ ...first, ...second }))
        .filter(setsList),
    );
  }

  *widen(): Task {
    const { context, entry } = this;
    for (const { input } of this.lists) yield* this.checkPageSize(input);
    // Lists go first: under one that selects, another input is seen only at work on a part.
    yield* this.checkLists(this.lists.filter((list) => this.isPreset(list, entry.base)));
    for (const tick of context.ticks) yield* this.compare(this.othersOf(tick));
    for (const dimension of this.dimensions) {
      if (dimension.alternatives && !entry.requires(dimension.name))
        yield* this.compare(yield* dimension.alternatives(yield* entry.sample()));
    }
  }

  private *checkPageSize(input: Input): Task {
    const { context, entry } = this;
    const { name } = input;
    const largest = largestPageSize(input);
    const smaller = largest && input.options.find((option) => sizeOf(option) < sizeOf(largest));
    if (!largest || !smaller || context.roles.has(name)) return;
    const { query, results } = yield* entry.sample();
    const rows = results?.firstPage.length ?? 0;
    const named = looksLikePageSize(input);
    if (results && (!named || rows !== sizeOf(largest))) {
      const other = yield* context.client.probe({ ...query, [name]: smaller.value });
      // A page that groups its records shows the same ones in another order.
      const isPart =
        !other.ended && other.rows === sizeOf(smaller) && other.rows < rows && !other.exceeds(results.keys);
      const resizes = other.isLike(results) ? named || other.rows < rows : isPart;
      if (!resizes) {
        entry.set({ [name]: input.initial });
        return;
      }
    }
    context.learn(name, {
      role: 'page-size',
      evidence: `"${largest.label}" gives ${rows} records a page`,
      value: largest.value,
    });
  }

  /** Whether a list holds a value that is not known to leave it open. */
  private isPreset(list: List, query: Query): boolean {
    const { input, name } = list;
    const { role, evidence } = this.context.roles.get(name) ?? {};
    const sorts = plainlySorts(input) || (role === 'sorts' && looksLikeSort(input));
    const arranges = sorts || role === 'page-size' || (role !== 'selects' && evidence === GIVEN);
    const offers = this.othersOf(input).length > 0 || (input.dependsOn !== undefined && input.options.length > 0);
    return offers && !arranges && !list.isOpenIn({ query }) && !this.entry.requires(name);
  }

  /** Most preset lists select nothing, so all are set at once, and singly only where that changes the answer. */
  private *checkLists(presets: readonly List[]): Task {
    const { context, entry } = this;
    const sample = yield* entry.sample();
    const stopAt = context.client.results.size + listProbes;
    const isEvident = (list: List): boolean =>
      list.field !== undefined ||
      looksLikeSort(list.input) ||
      list.input.dependsOn !== undefined ||
      this.isParent(list);
    let idle = presets.filter((list) => !isEvident(list));
    for (const list of presets.filter(isEvident)) yield* this.checkList(list);
    const valuesAt = (list: List, round: number): Query => this.othersOf(list.input, optionsTried)[round] ?? {};
    const together = (round: number): Query => idle.reduce((all, list) => ({ ...all, ...valuesAt(list, round) }), {});
    const changes = function* (values: Query): Task<boolean> {
      return !sample.results?.isLike(yield* context.client.probe({ ...sample.query, ...values }));
    };
    for (let round = 0; round < optionsTried; round++) {
      for (const list of idle) {
        if (!(yield* changes(together(round)))) break;
        const spent = context.client.results.size >= stopAt;
        if (!spent && !(yield* changes(valuesAt(list, round)))) continue;
        idle = idle.filter((each) => each !== list);
        if (spent) context.doubt({}, `${context.labelOf(list.name)} was not shown to leave every record in`);
        else yield* this.checkList(list);
      }
    }
    for (const { name } of idle)
      if (!context.roles.has(name))
        context.learn(name, { role: 'nothing', evidence: 'other values give the same first page' });
    // Options that widen step by step, as "past week" to "past year" do, are widest at one end.
    const isAtEnd = ({ input }: List): boolean => input.options[0]?.value === (entry.base[input.name] ?? input.initial);
    const ends = idle.length === 0 ? [] : idle.every(isAtEnd) ? [together(0)] : [together(0), together(1)];
    this.others.push(...ends);
    this.idle.push(...ends.slice(0, 1));
    const total = context.limits.statedTotal(sample.results);
    if (total === undefined || context.limits.mayBeClamped(total))
      this.inner.push(...Array.from({ length: optionsTried }, (_, round) => together(round)));
  }

  /** A list that selects and cannot be left open is as good as required: each of its values must be asked. */
  private *checkList(list: List): Task {
    const { context, entry } = this;
    const { input, name } = list;
    const sample = yield* entry.sample();
    const held = sample.query[name] ?? input.initial;
    const shown = list.tally(sample.sample);
    const offered = input.options.find(({ value }) => value === held);
    // Its value means "any" in words that the lexicon lacks.
    if (shown.size > 1 && !shown.has(held) && offered) {
      context.learn(name, { value: held, field: list.field, evidence: 'records show its other values' });
      return;
    }
    if (shown.size > 1 && !offered) return;
    if (input.dependsOn === undefined) yield* list.test(sample);
    const others = this.othersOf(input, optionsTried);
    // On a site whose order is unstable, any list seems to sort.
    if (context.roleOf(name) === 'sorts')
      return looksLikeSort(input) ? undefined : yield* this.compare(others.slice(0, 2));
    const evident =
      input.dependsOn !== undefined || shown.has(held) || (this.isParent(list) && !(offered && isSentinel(offered)));
    if (!evident && !(yield* this.areDisjoint(sample, others))) return yield* this.compare(others);
    // Beside a keyword box, a list that no field shows more likely says how words are matched.
    if (list.field === undefined && this.dimensions.some((each) => each instanceof Box && entry.requires(each.name)))
      return;
    if (context.roleOf(name) !== 'selects')
      context.learn(name, { evidence: 'each value shows other records', role: 'selects' });
    // A value that was once taken for the widest is now one part among the others.
    context.learn(name, { value: undefined });
    entry.require([...context.parentsOf(input), input].map((each) => each.name));
    if (!offered) this.others.push({ [name]: held });
  }

  /** Whether some of these values show other records than the sample, and none shows a mixture; or all show none. */
  private *areDisjoint({ query, results }: Slice, others: readonly Query[]): Task<boolean> {
    let [disjoint, allEmpty] = [false, true];
    for (const values of others) {
      const answer = yield* this.context.client.probe({ ...query, ...values });
      allEmpty &&= answer.empty;
      if (!results || answer.rows === 0 || answer.isLike(results)) continue;
      const shared = share(answer.firstPage, (key) => results.keys.has(key));
      // In an unstable order, the same answer shows a few other records.
      if (shared > 0 && (shared < sameAnswer || answer.total !== results.total)) return false;
      disjoint ||= shared === 0;
    }
    return disjoint || (allEmpty && others.length > 1);
  }

  /** Takes into the base whichever of these values matches most, and notes the rest as alternatives. */
  private *compare(others: readonly Query[]): Task {
    const { context, entry } = this;
    const sizeOf = ({ total, ended, rows }: Results) => total ?? (ended ? rows : undefined);
    for (const values of others) {
      const { query, results: usual } = yield* entry.sample();
      const names = Object.keys(values);
      const [name = ''] = names;
      const answer = yield* context.client.probe({ ...query, ...values });
      const [before, after] = [usual && sizeOf(usual), sizeOf(answer)];
      const unticks = context.inputNamed(name)?.kind === 'checkbox' && values[name] === '';
      const sized = before !== undefined && after !== undefined && before !== after;
      const widens = answer.rows > 0 && (sized ? after > before : unticks);
      // A form that wants some filter may have been content with the tick, and hide the rest behind it.
      if (unticks && answer.rows === 0)
        context.doubt(answer.query, `the form gives no records without ${context.labelOf(name)}`);
      const held = Object.fromEntries(
        names.map((each) => [each, query[each] ?? context.inputNamed(each)?.initial ?? '']),
      );
      const alike = usual?.isLike(answer);
      this.others.push(widens ? held : values);
      // In an unstable order, the same records do not give the same first page.
      const overlaps = answer.firstPage.some((key) => usual?.keys.has(key));
      if (alike || (overlaps && !sized)) this.idle.push(widens ? held : values);
      if (answer.empty) this.emptying.push(values);
      if (context.inputNamed(name)?.kind === 'checkbox') {
        const evidence = sized
          ? `${before} records one way, ${after} the other`
          : alike
            ? 'the first page is the same either way'
            : 'it changes the answer';
        context.learn(name, { role: alike && after !== undefined ? 'nothing' : 'selects', evidence });
      }
      if (!widens) continue;
      entry.set(values);
      if (Object.hasOwn(entry.opening ?? {}, name)) entry.opening = { ...entry.opening, ...values };
      for (const each of names) context.learn(each, { value: values[each] });
    }
  }

  private isParent({ name }: List): boolean {
    return this.lists.some(({ input }) => input.dependsOn === name);
  }

  /** An input's other values, the last and the first before the rest. Of a long list, only those two. */
  private othersOf(input: Input, most = Infinity): Query[] {
    const others = otherValues(input, this.entry.base);
    return [...others.slice(-1), ...others.slice(0, others.length > most ? 1 : -1)];
  }
}
