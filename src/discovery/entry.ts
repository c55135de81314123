import { best } from '../collections.js';
import { FIRST_OFFERED, type Query } from '../forms/model.js';
import type { Context } from './context.js';
import { Box } from './dimensions/box.js';
import { type Dimension, otherValues } from './dimensions/dimension.js';
import { List } from './dimensions/list.js';
import { isSentinel, openOption } from './looks.js';
import { baseOf, joined, type Opening, openings } from './opening.js';
import type { Results } from './results.js';
import { Slice } from './slice.js';
import type { Task } from './tasks.js';
import { TUNING } from './tuning.js';

/** What a form requires before it answers, found by asking. */
export class Entry {
  /** What every query sets, unless a split sets it otherwise. */
  base: Query;
  /** The form answers once all the inputs of one of these groups are set. */
  groups: readonly (readonly string[])[] = [[]];
  /** What an answer with records sets besides the base. */
  opening: Query | undefined;
  /** False if the groups may not be all, as after a query that failed. They are then not remembered. */
  sure = true;
  /** Required inputs that the base fills with a value that leaves nothing out. */
  readonly widened: string[] = [];

  constructor(
    private readonly dimensions: readonly Dimension[],
    private readonly context: Context,
  ) {
    this.base = baseOf(context);
  }

  allows({ bound, unaskable }: Slice): boolean {
    return !unaskable && this.groups.some((group) => group.every((name) => bound.includes(name)));
  }

  requires(name: string): boolean {
    return this.groups.every((group) => group.includes(name));
  }

  require(names: readonly string[]): void {
    this.groups = this.groups.map((group) => [...new Set([...group, ...names])]);
  }

  /** Gives inputs these values in every query. */
  set(values: Query): void {
    const isInitial = ([name, value]: [string, string]): boolean => this.context.inputNamed(name)?.initial === value;
    const kept = Object.entries({ ...this.base, ...values }).filter(
      (each) => !isInitial(each) || this.context.isPinned(each[0]),
    );
    this.base = Object.fromEntries(kept);
  }

  /** A broad answer with records, for probes to be compared with. */
  *sample(): Task<Slice> {
    const slice = new Slice({ ...this.base, ...this.opening });
    slice.results = yield* this.context.client.peek(slice.query);
    return slice;
  }

  /** Returns whether any query gave records. */
  *find(): Task<boolean> {
    if (!(yield* this.recall()) && !(yield* this.search())) return false;
    for (const dimension of this.dimensions) {
      const { name } = dimension;
      if (dimension.indispensable) this.require([name]);
      const widest = dimension.widest && this.requires(name) && (yield* dimension.widest(yield* this.sample()));
      if (!widest) continue;
      this.base = { ...this.base, ...widest };
      this.opening = { ...this.opening, ...widest };
      this.groups = this.groups.map((group) => group.filter((each) => each !== name));
      this.widened.push(name);
    }
    return true;
  }

  private *recall(): Task<boolean> {
    const { known, settings, client } = this.context;
    const { opening, requires } = known;
    if (!opening || !requires?.length) return false;
    const fits = requires.flat().every((name) => this.dimensions.some((dimension) => dimension.name === name));
    // What was learned with other inputs pinned may not hold now.
    const clashes = Object.entries(settings.pinned).some(
      ([name, value]) => requires.length > 1 || (opening[name] ?? value) !== value,
    );
    if (!fits || clashes) return false;
    const answer = yield* client.peek({ ...this.base, ...opening });
    yield* client.retry(answer);
    if (answer.rows > 0) [this.groups, this.opening] = [requires, opening];
    return answer.rows > 0;
  }

  private *search(): Task<boolean> {
    const { client } = this.context;
    const empties: [Opening, Results][] = [];
    for (const guess of openings(this.dimensions, this.context)) {
      const opening = yield* this.resolve(guess);
      const answer = opening && (yield* client.peek(joined(this.base, opening)));
      if (opening && answer?.rows) return yield* this.trim(opening);
      if (opening && answer?.empty) empties.push([opening, answer]);
    }
    // The site may have been quiet all along.
    for (let pause = 1; pause <= TUNING.empties.mostPauses; pause++) {
      const [opening, answer] = empties[(pause - 1) % empties.length] ?? [];
      if (answer) yield* client.retry(answer, pause);
      if (opening && answer?.rows) return yield* this.trim(opening);
    }
    return false;
  }

  /** Gives each dependent list a value from its options. */
  private *resolve(guess: Opening): Task<Opening | undefined> {
    const opening = new Map(guess);
    for (const [dimension, values] of guess) {
      const { name, input } = dimension;
      if (values[name] !== FIRST_OFFERED) continue;
      const options = yield* this.context.options(input, joined(this.base, opening));
      const first =
        'kind' in options ? undefined : options.find(({ value }) => value !== '' && value !== input.initial);
      if (!first) return undefined;
      opening.set(dimension, { [name]: first.value });
    }
    return opening;
  }

  /** Leaves out one input after another. Those without which no records come are required. */
  private *trim(opening: Opening): Task<true> {
    let needed = [...opening];
    for (const [dimension] of [...opening].reverse()) {
      const rest = needed.filter(([each]) => each !== dimension);
      if (dimension.input.required || rest.some(([{ input }]) => input.dependsOn === dimension.name)) continue;
      if (yield* this.opens(joined({}, rest))) needed = rest;
    }
    this.opening = joined({}, needed);
    this.groups = [needed.map(([{ name }]) => name)];
    const sample = yield* this.sample();
    for (const [list] of needed) {
      if (!(list instanceof List) || !sample.results) continue;
      const { name, initial, options } = list.input;
      list.noteSelects(sample.results, 'no records come without it');
      if (options.some((option) => option.value === initial && isSentinel(option)))
        this.context.learn(name, { value: initial });
    }
    const [only] = needed.length === 1 ? (needed[0] ?? []) : [];
    if (only && !only.input.required) yield* this.findSubstitutes(only, sample);
    return true;
  }

  /** Whether these values alone bring records. */
  private *opens(values: Query): Task<boolean> {
    const { client, assumedEmpty } = this.context;
    const answer = yield* client.probe({ ...this.base, ...values });
    if (answer.empty) assumedEmpty.add(answer);
    // A query that failed, or was too broad to be shown, does not prove an input required.
    if (answer.rows === 0 && !answer.empty && answer.failure?.kind !== 'refused')
      this.doubt(answer.query, 'a wider search gave no list, so it may hold other records');
    return answer.rows > 0;
  }

  /** A form that wants "at least one filter" takes any of its lists in place of the input that opened it. */
  private *findSubstitutes(needed: Dimension, sample: Slice): Task {
    const { context } = this;
    const { substitutes } = TUNING.opening;
    const others = this.dimensions.filter(({ name, input }) => name !== needed.name && input.dependsOn === undefined);
    const lists = others.filter((each) => each instanceof List).filter(({ input }) => openOption(input));
    for (const list of lists.slice(0, substitutes)) {
      const [shown] = best(list.tally(sample.sample), ([, count]) => count) ?? [];
      const values = shown === undefined ? (list.guesses()[0] ?? {}) : { [list.name]: shown };
      if (yield* this.opens(values)) {
        list.noteSelects(yield* context.client.peek({ ...this.base, ...values }), 'it alone is enough for an answer');
        this.groups = [...this.groups, [list.name]];
        // A value that a record shows would have found that record.
      } else if (shown !== undefined && this.groups.length === 1) return;
    }
    if (this.groups.length > 1 || needed instanceof Box) return;
    const tries = context.ticks.flatMap((tick) => otherValues(tick, this.base));
    for (const other of others.filter(({ input }) => input.kind !== 'list').slice(0, substitutes)) {
      const [part] = other.parts ? yield* other.parts(sample) : [];
      if (!part) continue;
      tries.push(part.values);
      break;
    }
    for (const values of tries.slice(-substitutes)) {
      if (yield* this.opens(values))
        this.doubt(
          values,
          `another input opens the form too, and may find records without ${context.labelOf(needed.name)}`,
        );
    }
  }

  private doubt(query: Query, reason: string): void {
    this.sure = false;
    this.context.doubt(query, reason);
  }
}
