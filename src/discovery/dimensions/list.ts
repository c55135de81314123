import { sum, tally } from '../../collections.js';
import type { Fields, FoundRecord } from '../../extract/answer.js';
import { FIRST_OFFERED, type Input, type Option, type Query } from '../../forms/model.js';
import type { Context } from '../context.js';
import { fieldWhere, sortingsOf, textsOf } from '../fields.js';
import { GIVEN } from '../knowledge.js';
import { looksBlank, looksLikeSort, plainlySorts } from '../looks.js';
import type { Results } from '../results.js';
import { type Slice, type Split, UNBOUNDED, unanswered, unproven } from '../slice.js';
import type { Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { Dimension, type Harvester, type Part, type Shape } from './dimension.js';

const { shownShare, priorRecords, guesses, probes, unseenOptions } = TUNING.list;

/** Filter links often end in a count. */
const fold = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\s*[([][\d\s.,]+[)\]]$/, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Where nothing shows how records spread over a list's values, they still never spread evenly. */
function usualShares(count: number): number[] {
  const weights = Array.from({ length: count }, (_, rank) => (rank + 1) ** -TUNING.list.skew);
  const all = sum(weights, (weight) => weight);
  return weights.map((weight) => weight / all);
}

/** A list whose values each select some of the records. */
export class List extends Dimension {
  /** Option values by the texts that a record may show for them. */
  private readonly values = new Map<string, string>();
  private guessed: { field?: string; from: number } = { from: 0 };

  private fair: { field?: string; read: number; counts: Map<string, number> } = { read: 0, counts: new Map() };

  constructor(input: Input, context: Context) {
    super(input, context);
    this.index(input.options);
  }

  /** The field that shows the list's value. Until the list is tested, it is guessed anew as the sample grows. */
  get field(): string | undefined {
    const { roles, client } = this.context;
    const { sample } = client.seen;
    if (roles.has(this.name)) return roles.get(this.name)?.field;
    if (sample.length > this.guessed.from * 2) {
      const field = fieldWhere(sample, (text) => this.values.has(fold(text)), shownShare);
      this.guessed = { field, from: sample.length };
    }
    return this.guessed.field;
  }

  /** Whether it selects records, or has yet to show that it does not. */
  get maySelect(): boolean {
    return (this.context.roleOf(this.name) ?? (plainlySorts(this.input) ? 'sorts' : 'selects')) === 'selects';
  }

  /** The options that stand for a value. */
  choices(options = this.input.options): Option[] {
    const { initial, dependsOn, options: untouched } = this.input;
    const waiting = dependsOn !== undefined && untouched.length <= 1;
    const open = waiting ? initial : this.context.roles.get(this.name)?.value;
    return options.filter((option) => !looksBlank(option) && option.value !== open);
  }

  /** How many of `records`, or else of all that were harvested, show each value. */
  tally(records?: readonly FoundRecord[]): Map<string, number> {
    const { field } = this;
    if (field === undefined) return new Map();
    if (records) return tally(records.flatMap(({ fields }) => this.valuesIn(fields, field)));
    const counts = new Map<string, number>();
    for (const [text, count] of this.context.client.seen.tallyOf(field)) {
      const value = this.values.get(fold(text));
      if (value !== undefined) counts.set(value, count + (counts.get(value) ?? 0));
    }
    return counts;
  }

  /** Whether every harvested record shows just one of its values. */
  showsOneValueEach(): boolean {
    return sum([...this.tally().values()], (count) => count) === this.context.client.seen.size;
  }

  /** Whether it stands at its "any" in this slice. */
  isOpenIn({ query }: Pick<Slice, 'query'>): boolean {
    const { name, initial, options } = this.input;
    const held = options.find((option) => option.value === (query[name] ?? initial));
    const { value, field, evidence } = this.context.roles.get(name) ?? {};
    return (
      held !== undefined && (looksBlank(held) || (held.value === value && (field !== undefined || evidence === GIVEN)))
    );
  }

  /** Whether a slice's records show several of its values, so that whatever it stands at means "any". */
  spansValues({ sample }: Slice): boolean {
    return this.tally(sample).size > 1;
  }

  override guesses(): Query[] {
    if (this.input.dependsOn !== undefined) return [{ [this.name]: FIRST_OFFERED }];
    const others = this.choices().filter(({ value }) => value !== this.input.initial);
    return others.slice(0, guesses).map(({ value }) => ({ [this.name]: value }));
  }

  override shape(slice: Slice): Shape | undefined {
    const { dependsOn } = this.input;
    if (!this.maySelect || slice.bound.includes(this.name)) return undefined;
    if (dependsOn === undefined) {
      const parts = this.weigh(slice, this.choices());
      const isBlind = parts.every(({ sampled, count }) => (sampled ?? count) === undefined);
      return { shares: isBlind ? usualShares(parts.length) : parts.map(({ share }) => share) };
    }
    if (!slice.bound.includes(dependsOn) && !this.context.isPinned(dependsOn)) return undefined;
    return { shares: new Array<number>(unseenOptions).fill(1 / unseenOptions) };
  }

  override *parts(slice: Slice): Task<Part[]> {
    const options = yield* this.context.options(this.input, slice.query);
    return 'kind' in options ? [] : this.partsFor(slice, options);
  }

  override *split(slice: Slice, split: Split, harvester: Harvester): Task {
    const isAnswered = yield* this.coverOptions(slice, split, harvester);
    // A dependent list that failed to load offers nothing, or still the options of another parent.
    if (isAnswered && this.input.dependsOn !== undefined && split.parts.every(({ found }) => found === 0))
      yield* this.coverOptions(slice, split, harvester, 'again');
  }

  /** Options that no harvested record shows. */
  override likelyGaps(slice: Slice): Query[] {
    const shown = this.tally();
    const parts = shown.size > 0 && this.shape(slice) ? this.weigh(slice, this.choices()) : [];
    return parts.map(({ values }) => values).filter((values) => !shown.has(values[this.name] ?? ''));
  }

  override pinpoint(fields: Fields): Query | undefined {
    const { role, field } = this.context.roles.get(this.name) ?? {};
    return role === 'selects' && field !== undefined ? this.valueIn(fields) : undefined;
  }

  /** The option that a record shows. */
  valueIn(fields: Fields): Query | undefined {
    const { field } = this;
    const [value] = field === undefined ? [] : this.valuesIn(fields, field);
    return value === undefined ? undefined : { [this.name]: value };
  }

  /** Records that the list selects, and the field that shows it if `answer` bears one out. */
  noteSelects(answer: Results, evidence: string): void {
    const value = answer.query[this.name] ?? this.input.initial;
    const isShown = (text: string): boolean => this.values.get(fold(text)) === value;
    const field = answer.rows > 0 ? fieldWhere(answer.sample, isShown) : this.field;
    const shown = field === undefined ? '' : `; records show it as ${field}`;
    this.context.learn(this.name, { role: 'selects', evidence: evidence + shown, field });
  }

  protected override *findRole(slice: Slice): Task {
    const { context, name } = this;
    const whole = slice.results;
    if (context.roles.has(name) || !whole) return;
    // A value that every sampled record shows would change nothing even if the list selects.
    const held = slice.query[name] ?? this.input.initial;
    const parts = yield* this.parts(slice);
    const telling = parts.filter(({ values, sampled }) => values[name] !== held && sampled !== slice.sample.length);
    // Options that widen step by step differ most at the far end.
    if (this.field === undefined) telling.reverse();
    let alike = 0;
    for (const { values, sampled } of telling.slice(0, probes)) {
      const answer = yield* this.probe(slice, values);
      if (answer.failure) continue;
      if (answer.isLike(whole)) {
        // The first page may hold only this value by chance, or because the site sorts by it.
        if (++alike < Math.min(telling.length, sampled ? 2 : 1)) continue;
        context.learn(name, { role: 'nothing', evidence: 'another value gives the same answer' });
      } else if (this.onlySorts(answer, whole)) {
        context.learn(name, { role: 'sorts', evidence: 'another value changes only the order' });
      } else this.noteSelects(answer, `one value gives ${answer.total ?? 'other'} records`);
      return;
    }
  }

  private partsFor(slice: Slice, options: readonly Option[]): Part[] {
    this.index(options);
    return this.weigh(slice, this.choices(options));
  }

  /** Covers the options that the split has no part for yet. Returns whether the site said which there are. */
  private *coverOptions(slice: Slice, split: Split, harvester: Harvester, repeat?: 'again'): Task<boolean> {
    const options = yield* this.context.options(this.input, slice.query, repeat);
    if ('kind' in options) {
      const reason = `the options of ${this.context.labelOf(this.name)}: ${options.reason}`;
      split.assess = () => unproven(UNBOUNDED, [unanswered(slice.query, { ...options, reason })]);
      return false;
    }
    const covered = new Set(split.parts.map(({ query }) => query[this.name]));
    const parts = this.partsFor(slice, options).filter(({ values }) => !covered.has(values[this.name]));
    yield* this.coverParts(slice, split, parts, harvester);
    return true;
  }

  private onlySorts(answer: Results, whole: Results): boolean {
    const { limits, form } = this.context;
    if (answer.rows === 0) return false;
    if (answer.ended && whole.ended) return answer.keys.size === whole.keys.size && !answer.exceeds(whole.keys);
    if (answer.total !== whole.total || this.field !== undefined) return false;
    const usual = sortingsOf(whole.sample.slice(0, answer.rows), form.language);
    const isReordered = sortingsOf(answer.sample, form.language).some(
      ({ field, direction }) => !usual.some((each) => each.field === field && each.direction === direction),
    );
    return isReordered || looksLikeSort(this.input) || (limits.trustedTotal(answer) !== undefined && !answer.ended);
  }

  /**
   * A part that has been asked has shown its share. The others divide the rest by the site's own counts, or else by the
   * slice's sample, evened out by the whole harvest's.
   */
  private weigh(slice: Slice, options: readonly Option[]): Part[] {
    const [own, all] = [this.tally(slice.sample), this.fairTally()];
    const counts = slice.results?.counts?.[this.name];
    const countOf = (value: string) => (counts && Object.hasOwn(counts, value) ? counts[value] : undefined);
    const counted = sum(options, ({ value }) => countOf(value) ?? 0);
    const elsewhere = sum(options, ({ value }) => (all.get(value) ?? 0) + 0.5);
    const weight = (value: string): number =>
      counted > 0
        ? (countOf(value) ?? 0.1)
        : (own.get(value) ?? 0) + (priorRecords * ((all.get(value) ?? 0) + 0.5)) / elsewhere;
    // A sample can be far off, as on a site that sorts by this list.
    const known = this.knownShares(slice, options);
    const rest = Math.max(0, 1 - sum([...known.values()], (share) => share));
    const weights = sum(options, ({ value }) => (known.has(value) ? 0 : weight(value)));
    return options
      .filter(({ value }) => countOf(value) !== 0)
      .map(({ value }) => ({
        values: { [this.name]: value },
        share: known.get(value) ?? (rest * weight(value)) / weights,
        sampled: this.field === undefined ? undefined : (own.get(value) ?? 0),
        count: countOf(value),
      }))
      .sort((a, b) => b.share - a.share);
  }

  private knownShares({ query, results }: Slice, options: readonly Option[]): Map<string, number> {
    const { limits, client } = this.context;
    const whole = limits.statedTotal(results);
    const shares = new Map<string, number>();
    for (const { value } of whole ? options : []) {
      const total = limits.statedTotal(client.resultsOf({ ...query, [this.name]: value }));
      if (whole && total && total < whole) shares.set(value, total / whole);
    }
    return shares;
  }

  /** The tally of the harvest's sample, less the records of queries that asked for one of the values. */
  private fairTally(): Map<string, number> {
    const { sample, sampleQueries } = this.context.client.seen;
    if (this.fair.field !== this.field) this.fair = { field: this.field, read: 0, counts: new Map() };
    const { read, counts } = this.fair;
    const unasked = sample.slice(read).filter((_, i) => !Object.hasOwn(sampleQueries[read + i] ?? {}, this.name));
    for (const [value, count] of this.tally(unasked)) counts.set(value, count + (counts.get(value) ?? 0));
    this.fair.read = sample.length;
    return counts;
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
