import { FIRST_OFFERED, type Input, type Option, type Query } from '../forms/model.js';
import type { Fields, FoundRecord } from '../extract/answer.js';
import { sum, tally } from '../collections.js';
import { coverParts, type Digger, type Dimension, type Part, type Shape } from './dimension.js';
import { fieldWhere, textsOf } from './fields.js';
import type { Inquiry } from './inquiry.js';
import { looksBlank, looksLikeSort, looksRequired } from './looks.js';
import { isReordered } from './order.js';
import type { Reading } from './reading.js';
import type { Slice, Split } from './slice.js';
import { type Task, Turns } from './tasks.js';

/** The share of records that must show an option in one field for that field to stand for the list. */
const SHOWN_SHARE = 0.5;
/** How many of a slice's own records the shares seen elsewhere count for. */
const PRIOR_RECORDS = 30;
const GUESSES = 4;
const PROBES = 3;
/** A guess at a dependent list's length, before it has been asked for. */
const UNSEEN_OPTIONS = 8;

/** Filter links often end in a count. */
const fold = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\s*[([][\d\s.,]+[)\]]$/, '')
    .replace(/\s+/g, ' ')
    .trim();

/** A list whose values each select some of the records. */
export class List implements Dimension {
  readonly name: string;
  readonly looksRequired: boolean;
  private readonly turns = new Turns();
  /** Option values by the texts that a record may show for them. */
  private readonly values = new Map<string, string>();
  private learned: { from: number; field?: string; counts: Map<string, number> } = { from: 0, counts: new Map() };

  constructor(
    readonly input: Input,
    private readonly inquiry: Inquiry,
  ) {
    this.name = input.name;
    this.looksRequired = looksRequired(input);
    this.index(input.options);
  }

  get guesses(): Query[] {
    if (this.input.dependsOn !== undefined) return [{ [this.name]: FIRST_OFFERED }];
    const others = this.choices(this.input.options).filter(({ value }) => value !== this.input.initial);
    return others.slice(0, GUESSES).map(({ value }) => ({ [this.name]: value }));
  }

  /** The field that shows the list's value. */
  get field(): string | undefined {
    return this.learn().field;
  }

  /** The options that stand for a value. */
  choices(options: readonly Option[]): Option[] {
    const { initial, dependsOn, options: untouched } = this.input;
    const waiting = dependsOn !== undefined && untouched.length <= 1;
    const open = waiting ? initial : this.inquiry.roles.get(this.name)?.value;
    return options.filter((option) => !looksBlank(option) && option.value !== open);
  }

  /** How many of `records` show each value. */
  tallyOf(records: readonly FoundRecord[], field = this.field): Map<string, number> {
    return tally(field === undefined ? [] : records.flatMap(({ fields }) => this.valuesIn(fields, field)));
  }

  shape(slice: Slice): Shape | undefined {
    const role = this.inquiry.roles.get(this.name)?.role ?? 'selects';
    if (role !== 'selects' || slice.bound.includes(this.name)) return undefined;
    const { dependsOn, options } = this.input;
    if (dependsOn === undefined) return { shares: this.weigh(slice, this.choices(options)).map(({ share }) => share) };
    if (!slice.bound.includes(dependsOn) && !Object.hasOwn(this.inquiry.settings.pinned, dependsOn)) return undefined;
    return { shares: new Array<number>(UNSEEN_OPTIONS).fill(1 / UNSEEN_OPTIONS) };
  }

  test(slice: Slice): Task {
    return this.turns.take(this.probe(slice));
  }

  *parts(slice: Slice): Task<Part[]> {
    const options = yield* this.inquiry.options(this.input, slice.query);
    if ('kind' in options) return [];
    this.index(options);
    return this.weigh(slice, this.choices(options));
  }

  *split(slice: Slice, split: Split, digger: Digger): Task {
    const options = yield* this.inquiry.options(this.input, slice.query);
    if ('kind' in options) split.failure = options;
    yield* coverParts(this.inquiry, slice, split, yield* this.parts(slice), digger);
  }

  pinpoint(fields: Fields): Query | undefined {
    const { role, field } = this.inquiry.roles.get(this.name) ?? {};
    const [value] = role === 'selects' && field !== undefined ? this.valuesIn(fields, field) : [];
    return value === undefined ? undefined : { [this.name]: value };
  }

  /** Records that the list selects, with the field that shows it if `answer`, which binds `value`, bears that out. */
  confirm(answer: Reading, value: string, evidence: string): void {
    const field = fieldWhere(answer.sample, (text) => this.values.get(fold(text)) === value, 1);
    const shown = field === undefined ? evidence : `${evidence}; records show it as ${field}`;
    this.inquiry.roles.set(this.name, {
      ...this.inquiry.roles.get(this.name),
      role: 'selects',
      evidence: shown,
      field,
    });
    this.learned.from = 0;
  }

  /** Records that `value` stands for no choice, whatever its label says. */
  leaveOpenAt(value: string): void {
    const known = this.inquiry.roles.get(this.name) ?? { role: 'selects', evidence: 'its options follow another list' };
    this.inquiry.roles.set(this.name, { ...known, value });
  }

  private *probe(slice: Slice): Task {
    const { roles, cap, form } = this.inquiry;
    const whole = slice.reading;
    if (roles.has(this.name) || !whole) return;
    const parts = yield* this.parts(slice);
    // A value that every sampled record shows would change nothing even if the list selects.
    const held = slice.query[this.name] ?? this.input.initial;
    const telling = parts.filter(
      ({ values, sampled }) => values[this.name] !== held && sampled !== slice.sample.length,
    );
    // Options that widen step by step differ most at the far end.
    if (this.field === undefined) telling.reverse();
    let alike = 0;
    for (const { values, sampled } of telling.slice(0, PROBES)) {
      const answer = yield* this.inquiry.peek({ ...slice.query, ...values });
      const { total } = answer;
      if (answer.failure) continue;
      if (answer.isLike(whole)) {
        // The first page may hold only this value by chance, or because the site sorts by it.
        if (++alike < Math.min(telling.length, sampled ? 2 : 1)) continue;
        return void roles.set(this.name, { role: 'nothing', evidence: 'another value gives the same answer' });
      }
      const arranges =
        looksLikeSort(this.input) ||
        (cap.boundingTotal(answer) !== undefined && !answer.ended) ||
        isReordered(answer.sample, whole.sample, form.language);
      if (answer.hasRecordsOf(whole) || (arranges && total === whole.total && this.field === undefined)) {
        return void roles.set(this.name, { role: 'sorts', evidence: 'another value changes only the order' });
      }
      const evidence = total === undefined ? 'one value gives other records' : `one value gives ${total} records`;
      this.confirm(answer, values[this.name] ?? '', evidence);
      return;
    }
  }

  private weigh(slice: Slice, options: readonly Option[]): Part[] {
    const { field, counts } = this.learn();
    const own = this.tallyOf(slice.sample);
    const elsewhere = sum(options, ({ value }) => counts.get(value) ?? 0);
    const prior = (value: string): number => ((counts.get(value) ?? 0) + 0.5) / (elsewhere + options.length / 2);
    const weight = (value: string): number => (own.get(value) ?? 0) + PRIOR_RECORDS * prior(value);
    const all = sum(options, ({ value }) => weight(value));
    return options
      .map(({ value }) => ({
        values: { [this.name]: value },
        share: weight(value) / all,
        sampled: field === undefined ? undefined : (own.get(value) ?? 0),
      }))
      .sort((a, b) => b.share - a.share);
  }

  /** Goes over the pool again each time that it has grown by half. */
  private learn(): typeof this.learned {
    const { pool, roles } = this.inquiry;
    if (pool.length <= this.learned.from * 1.5) return this.learned;
    const records = pool.map(({ record }) => record);
    const isOption = (text: string): boolean => this.values.has(fold(text));
    const field = roles.has(this.name) ? roles.get(this.name)?.field : fieldWhere(records, isOption, SHOWN_SHARE);
    const chosen = new Set(this.values.values());
    const unbiased = pool.filter(({ query }) => !chosen.has(query[this.name] ?? '')).map(({ record }) => record);
    const counts = field === undefined ? new Map<string, number>() : this.tallyOf(unbiased, field);
    return (this.learned = { from: pool.length, field, counts });
  }

  private index(options: readonly Option[]): void {
    for (const { value, label } of options.filter((option) => !looksBlank(option))) {
      if (!this.values.has(fold(value))) this.values.set(fold(value), value);
      this.values.set(fold(label), value);
    }
  }

  private valuesIn(fields: Fields, field: string): string[] {
    return [...new Set(textsOf(fields, field).flatMap((text) => this.values.get(fold(text)) ?? []))];
  }
}
