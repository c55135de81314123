import { FIRST_OFFERED, type Input, type Query } from '../forms/model.js';
import type { Dimension } from './dimension.js';
import type { Inputs } from './inputs.js';
import type { Inquiry } from './inquiry.js';
import { isSentinel, openOption } from './looks.js';
import { type Opening, openings, withParents } from './opening.js';
import type { Reading } from './reading.js';
import { Slice } from './slice.js';
import type { Task } from './tasks.js';

const MOST_ALTERNATIVES = 5;

/** What a form requires before it answers, found by asking. */
export class Entry {
  /** What every query sets, unless a split sets it otherwise. */
  base: Query;
  /** The form answers once all the inputs of one of these are set. */
  ways: readonly (readonly string[])[] = [[]];
  /** What an answer with records sets besides the base. */
  filled: Query = {};
  /** The first query that returned records. */
  opening: Query | undefined;
  /** False if the ways may not be all, as after a query that failed. They are then not remembered. */
  sure = true;
  private readonly widened: string[] = [];

  constructor(
    private readonly inputs: Inputs,
    private readonly inquiry: Inquiry,
  ) {
    this.base = inputs.base;
  }

  allows({ bound, unaskable }: Slice): boolean {
    return !unaskable && this.ways.some((way) => way.every((name) => bound.includes(name)));
  }

  requires(name: string): boolean {
    return this.ways.every((way) => way.includes(name));
  }

  require(names: readonly string[]): void {
    this.ways = this.ways.map((way) => [...new Set([...way, ...names])]);
  }

  /** Gives an input this value in every query. */
  set({ name, initial }: Input, value: string): void {
    const { [name]: _, ...rest } = this.base;
    this.base = value === initial ? rest : { ...rest, [name]: value };
  }

  /** A broad answer with records, for probes to be compared with. */
  *sample(): Task<Slice> {
    const slice = new Slice({ ...this.base, ...this.filled });
    slice.reading = yield* this.inquiry.peek(slice.query);
    return slice;
  }

  /** Returns whether any query gave records. */
  *find(): Task<boolean> {
    if (!(yield* this.recall()) && !(yield* this.search())) return false;
    for (const dimension of this.inputs.dimensions) {
      if (!dimension.widest || !this.requires(dimension.name)) continue;
      const widest = yield* dimension.widest(yield* this.sample());
      if (!widest) continue;
      this.base = { ...this.base, ...widest };
      this.filled = { ...this.filled, ...widest };
      this.ways = this.ways.map((way) => way.filter((name) => name !== dimension.name));
      this.widened.push(dimension.name);
    }
    return true;
  }

  /** The ways as they are remembered: with the inputs that the base now fills. */
  get requirements(): string[][] {
    return this.ways.map((way) => [...way, ...this.widened]);
  }

  private *recall(): Task<boolean> {
    const { opening, requires } = this.inquiry.known;
    const { dimensions } = this.inputs;
    const { pinned } = this.inquiry.settings;
    if (!opening || !requires?.length) return false;
    const fits = requires.flat().every((name) => dimensions.some((dimension) => dimension.name === name));
    // What was learned with other inputs pinned may not hold now.
    if (!fits || Object.keys(pinned).some((name) => Object.hasOwn(opening, name) && opening[name] !== pinned[name]))
      return false;
    if (Object.keys(pinned).length > 0 && requires.length > 1) return false;
    if ((yield* this.inquiry.peek({ ...this.base, ...opening })).rows === 0) return false;
    [this.ways, this.opening, this.filled] = [requires, opening, opening];
    return true;
  }

  private *search(): Task<boolean> {
    for (const opening of openings(this.inputs, this.inquiry.form)) {
      const query = yield* this.resolve(opening);
      if (!query || (yield* this.peek(query)).rows === 0) continue;
      const needed = yield* this.trim({ query, set: opening.set });
      this.ways = [needed.map(({ name }) => name)];
      this.opening = this.filled;
      const [only, ...others] = needed;
      if (only && others.length === 0 && !this.isMarked(only)) yield* this.findAlternatives(only);
      return true;
    }
    return false;
  }

  private *peek(query: Query): Task<Reading> {
    const answer = yield* this.inquiry.peek(query);
    // A query that failed, or was too broad to be shown, does not prove an input required.
    if (answer.lost || (answer.rows === 0 && (answer.cutNotice || answer.total))) this.doubt();
    return answer;
  }

  /** Gives each dependent list a value from its options. */
  private *resolve({ query, set }: Opening): Task<Query | undefined> {
    let resolved = query;
    for (const { name, input } of set.flatMap((dimension) => this.inputs.lists.filter((list) => list === dimension))) {
      if (resolved[name] !== FIRST_OFFERED) continue;
      const options = yield* this.inquiry.options(input, resolved);
      const first =
        'kind' in options ? undefined : options.find(({ value }) => value !== '' && value !== input.initial);
      if (!first) return undefined;
      resolved = { ...resolved, [name]: first.value };
    }
    return resolved;
  }

  /** Leaves out one input after another, and returns those without which no records came. */
  private *trim({ query, set }: Opening): Task<Dimension[]> {
    const { lists } = this.inputs;
    const valuesOf = (kept: readonly Dimension[]): Query => {
      const names = kept.flatMap(({ guesses }) => Object.keys(guesses[0] ?? {}));
      return Object.fromEntries(Object.entries(query).filter(([name]) => names.includes(name)));
    };
    let needed = [...set];
    for (const dimension of set.toReversed()) {
      const rest = needed.filter((each) => each !== dimension);
      if (this.isMarked(dimension) || withParents(rest, lists).includes(dimension)) continue;
      if ((yield* this.peek({ ...this.base, ...valuesOf(rest) })).rows > 0) needed = rest;
    }
    this.filled = valuesOf(needed);
    const answer = yield* this.inquiry.peek({ ...this.base, ...this.filled });
    for (const list of lists.filter((each) => needed.includes(each))) {
      const { initial, options } = list.input;
      list.confirm(answer, this.filled[list.name] ?? '', 'no records come without it');
      if (options.some((option) => option.value === initial && isSentinel(option))) list.leaveOpenAt(initial);
    }
    return needed;
  }

  /** A form that wants "at least one filter" takes any of its lists in place of the input that opened it. */
  private *findAlternatives(needed: Dimension): Task {
    const others = this.inputs.lists.filter(
      (list) => list !== needed && list.input.dependsOn === undefined && openOption(list.input),
    );
    const opened = yield* this.sample();
    for (const list of others.slice(0, MOST_ALTERNATIVES)) {
      const [shown] = [...list.tallyOf(opened.sample)].sort((a, b) => b[1] - a[1]);
      const value = shown?.[0] ?? list.guesses[0]?.[list.name] ?? '';
      const answer = yield* this.peek({ ...this.base, [list.name]: value });
      // A value that a record shows would have found it.
      if (answer.rows === 0 && shown && this.ways.length === 1) return;
      if (answer.rows === 0) continue;
      list.confirm(answer, value, 'it alone is enough for an answer');
      this.ways = [...this.ways, [list.name]];
    }
    const { dimensions, lists, boxes, checkboxes } = this.inputs;
    if (this.ways.length > 1 || boxes.some((box) => box === needed)) return;
    // Where a tick alone is enough, it may find records that lack this input's value.
    for (const { name, initial, options } of checkboxes.slice(0, MOST_ALTERNATIVES)) {
      const other = options.find(({ value }) => value !== (this.base[name] ?? initial))?.value ?? '';
      if ((yield* this.peek({ ...this.base, [name]: other })).rows > 0) this.doubt();
    }
    const typed = dimensions.filter((each) => each !== needed && !lists.some((list) => list === each));
    for (const other of typed.slice(0, MOST_ALTERNATIVES)) {
      const [part] = yield* other.parts(opened);
      if (!part) continue;
      // If one that narrows is not enough alone, the input is simply required.
      if ((yield* this.peek({ ...this.base, ...part.values })).rows === 0) return;
      break;
    }
    // A record that lacks this input's value might be found by another one.
    if (typed.length > 0) this.doubt();
  }

  private doubt(): void {
    this.sure = false;
    this.inquiry.allowFor();
  }

  private isMarked({ name }: Dimension): boolean {
    return this.inquiry.form.inputs.some((input) => input.name === name && input.required);
  }
}
