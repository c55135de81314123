import type { Input, Query } from '../forms/model.js';
import { openingWords } from '../keywords/opening.js';
import { wordsOf } from '../text/words.js';
import type { Fields, FoundRecord } from '../extract/answer.js';
import { share, sum, tally } from '../collections.js';
import { Alphabet } from './alphabet.js';
import { readingCost } from './cost.js';
import { coverParts, type Digger, type Dimension, type Part, type Shape } from './dimension.js';
import { columnsOf, fieldWhere, textsOf } from './fields.js';
import type { Inquiry } from './inquiry.js';
import { looksLikePrefix } from './looks.js';
import type { Reading } from './reading.js';
import type { Slice, Split } from './slice.js';
import { type Task, Turns } from './tasks.js';

const WILDCARDS = ['*', '%'];
/** Longer prefixes than this are too many to go through, and are left to keywords. */
const LONGEST_MINIMUM = 2;
const LONGEST_PREFIX = 40;
/** The queries that a prefix split takes for each capful of records, besides their pages. */
const QUERIES_A_CAPFUL = 25;
const PRIOR_RECORDS = 5;
const PROBED_FIELDS = 3;
const TRIAL_WORDS = 5;

const fold = (text: string): string => text.normalize('NFC').toLowerCase().trimStart();
const start = (text: string, length: number): string => Array.from(text).slice(0, length).join('');
const isWord = (word: string): boolean => /^\p{L}{4,}$|^\p{Ideo}{2,}$/u.test(word);

/** A text box. One that matches the start of a field is split letter by letter; any other is the keyword planner's. */
export class Box implements Dimension {
  readonly name: string;
  readonly looksRequired: boolean;
  private readonly turns = new Turns();
  private readonly alphabet = new Alphabet();
  private spelled = 0;

  constructor(
    readonly input: Input,
    private readonly inquiry: Inquiry,
  ) {
    this.name = input.name;
    this.looksRequired = input.required;
  }

  get seeds(): readonly string[] {
    const { seeds } = this.inquiry.settings;
    return Object.hasOwn(seeds, this.name) ? (seeds[this.name] ?? []) : [];
  }

  get guesses(): Query[] {
    const { form, settings } = this.inquiry;
    const words = openingWords({
      box: this.input,
      seeds: this.seeds,
      text: form.text,
      fallbackWords: settings.fallbackWords,
    });
    const letters = [...new Set([...words, 'an'].map((word) => start(fold(word), this.input.minLength ?? 1)))].slice(
      0,
      3,
    );
    const early = looksLikePrefix(this.input)
      ? [...letters, ...words.slice(0, 2)]
      : [...words.slice(0, 3), ...letters.slice(0, 1)];
    const stubs = words.slice(0, 3).map((word) => start(fold(word), LONGEST_MINIMUM + 1));
    return [...new Set([...early, ...WILDCARDS, ...stubs, ...words, ...letters])].map((text) => ({
      [this.name]: text,
    }));
  }

  get role(): string | undefined {
    return this.inquiry.roles.get(this.name)?.role;
  }

  shape(slice: Slice): Shape | undefined {
    const longest = Math.min(LONGEST_PREFIX, this.input.maxLength ?? Infinity);
    if ((this.role ?? 'prefix') !== 'prefix' || this.prefixOf(slice).length >= longest) return undefined;
    const capfuls = (size: number): number => 1 + size / (this.inquiry.cap.value ?? Infinity);
    return {
      costOf: (size) =>
        readingCost(size, this.inquiry) + capfuls(size) * QUERIES_A_CAPFUL * readingCost(0, this.inquiry),
    };
  }

  test(slice: Slice): Task {
    return this.turns.take(this.classify(slice));
  }

  *widest(slice: Slice): Task<Query | undefined> {
    const remembered = this.inquiry.roles.get(this.name);
    const wildcards = remembered ? (remembered.value === undefined ? [] : [remembered.value]) : WILDCARDS;
    yield* this.test(slice);
    for (const wildcard of wildcards) {
      const answer = yield* this.ask(slice, wildcard);
      const literal = share(answer.sample, ({ fields }) =>
        Object.values(fields).some((value) => JSON.stringify(value).includes(wildcard)),
      );
      const lacks =
        (answer.total ?? Infinity) < (slice.reading?.total ?? 0) || (answer.ended && answer.rows < slice.sample.length);
      if (answer.rows === 0 || literal === 1 || lacks) continue;
      const { role = 'keywords', evidence = '', ...rest } = this.inquiry.roles.get(this.name) ?? {};
      this.inquiry.roles.set(this.name, { ...rest, role, evidence, value: wildcard });
      return { [this.name]: wildcard };
    }
    return undefined;
  }

  *parts(slice: Slice): Task<Part[]> {
    yield* this.test(slice);
    if (this.role === 'prefix') return this.extensions(slice);
    if (this.role !== 'keywords') return [];
    return this.commonWords(slice.sample)
      .slice(0, TRIAL_WORDS)
      .map(([word, count]) => ({ values: { [this.name]: word }, share: count / slice.sample.length }));
  }

  *split(slice: Slice, split: Split, digger: Digger): Task {
    // The parts' records may show characters that no record had before.
    for (let asked = -1; asked < split.parts.length; ) {
      asked = split.parts.length;
      const done = new Set(split.parts.map(({ query }) => query[this.name]));
      const parts = this.extensions(slice).filter(({ values }) => !done.has(values[this.name]));
      yield* coverParts(this.inquiry, slice, split, parts, digger);
    }
  }

  pinpoint(fields: Fields): Query | undefined {
    const [text] = this.role === 'prefix' ? this.textsIn(fields) : [];
    const prefix = start(text ?? '', Math.min(LONGEST_PREFIX, this.input.maxLength ?? Infinity)).trim();
    return prefix ? { [this.name]: prefix } : undefined;
  }

  private prefixOf({ bound, query }: Slice): string {
    return bound.includes(this.name) ? (query[this.name] ?? '') : '';
  }

  private textsIn(fields: Fields): string[] {
    const field = this.inquiry.roles.get(this.name)?.field;
    return field === undefined ? [] : textsOf(fields, field).map(fold);
  }

  private extensions(slice: Slice): Part[] {
    const { pool, roles } = this.inquiry;
    const prefix = this.prefixOf(slice);
    const texts = slice.sample.flatMap(({ fields }) => this.textsIn(fields)).filter((text) => text.startsWith(prefix));
    for (const { record } of pool.slice(this.spelled))
      for (const text of this.textsIn(record.fields)) this.alphabet.add(text);
    this.spelled = pool.length;
    const sampled = tally(texts.map((text) => start(text.slice(prefix.length, prefix.length + 2), 1)).filter(Boolean));
    const prior = new Map([
      ...[...sampled.keys()].map((character) => [character, 0] as const),
      ...this.alphabet.after(prefix),
    ]);
    const priorSum = sum([...prior.values()], (weight) => weight);
    return [...prior]
      .filter(([character]) => character.trim() !== '' || sampled.has(character))
      .map(([character, weight]) => ({
        values: { [this.name]: prefix + character },
        share: ((sampled.get(character) ?? 0) + (PRIOR_RECORDS * weight) / priorSum) / (texts.length + PRIOR_RECORDS),
        sampled: sampled.get(character) ?? 0,
        // Sites trim what is typed.
        unaskable: character.trim() === '' || prefix.length + 1 < (roles.get(this.name)?.minLength ?? 1),
      }))
      .sort((a, b) => b.share - a.share);
  }

  private *classify(slice: Slice): Task {
    const { roles } = this.inquiry;
    if (roles.has(this.name)) return;
    const asked = fold(slice.query[this.name] ?? '');
    const typed = asked !== '' && !WILDCARDS.includes(asked) ? asked : undefined;
    const [first = ''] = typed === undefined ? this.firstWords(slice.sample) : [typed];
    const mayBePrefix = typed === undefined || this.fieldStarting(slice.sample, typed) !== undefined;
    if (mayBePrefix && (yield* this.findPrefix(slice, first))) return;
    const word = typed ?? (yield* this.findWord(slice));
    roles.set(
      this.name,
      word === undefined
        ? { role: 'nothing', evidence: 'no word from the records narrows the answer' }
        : { role: 'keywords', evidence: `"${word}" finds records` },
    );
  }

  /** A word that narrows the slice. The box may search only one field, so words from several are tried. */
  private *findWord(slice: Slice): Task<string | undefined> {
    const common = this.commonWords(slice.sample).map(([word]) => word);
    for (const word of [...this.seeds.slice(0, 1), ...common.slice(0, 1), ...this.firstWords(slice.sample)]) {
      const answer = yield* this.ask(slice, word);
      if (answer.rows > 0 && !(slice.reading && answer.isLike(slice.reading))) return word;
    }
    return undefined;
  }

  private *findPrefix(slice: Slice, word: string): Task<boolean> {
    for (let minLength = this.input.minLength ?? 1; minLength <= Math.min(LONGEST_MINIMUM, word.length); minLength++) {
      const prefix = start(word, minLength);
      const answer = yield* this.ask(slice, prefix);
      if (answer.rows === 0) continue;
      const field = this.fieldStarting(answer.sample, prefix);
      const ignored =
        prefix !== slice.query[this.name] && !slice.query[this.name] && slice.reading && answer.isLike(slice.reading);
      if (field === undefined || ignored || (yield* this.findsWithin(slice, answer.sample, field))) return false;
      const evidence = `"${prefix}" finds only records whose ${field} starts with it`;
      this.inquiry.roles.set(this.name, { role: 'prefix', evidence, field, ...(minLength > 1 && { minLength }) });
      return true;
    }
    return false;
  }

  /** A keyword that happens to be a source's or an author's name also starts a field in all that it finds. */
  private *findsWithin(slice: Slice, records: readonly FoundRecord[], field: string): Task<boolean> {
    const starts = (word: string) =>
      records.some(({ fields }) => textsOf(fields, field).some((text) => fold(text).startsWith(word)));
    const [inner] = this.commonWords(records).find(([word]) => !starts(word)) ?? [];
    if (inner === undefined || looksLikePrefix(this.input)) return false;
    const { sample } = yield* this.ask(slice, inner);
    return sample.length > 0 && this.fieldStarting(sample, inner) === undefined;
  }

  private fieldStarting(records: readonly FoundRecord[], prefix: string): string | undefined {
    return fieldWhere(records, (text) => fold(text).startsWith(prefix), 1);
  }

  /** The first word of a record in each of the fields that vary most. */
  private firstWords(records: readonly FoundRecord[]): string[] {
    return [...columnsOf(records).values()]
      .map((rows) => rows.flatMap(([text = '']) => wordsOf(text).slice(0, 1)).filter(isWord))
      .sort((a, b) => new Set(b).size - new Set(a).size)
      .flatMap((words) => words.slice(-1))
      .slice(0, PROBED_FIELDS);
  }

  /** Words of running text that many of `records` hold, though not most, each with how many do. */
  private commonWords(records: readonly FoundRecord[]): [string, number][] {
    const columns = [...columnsOf(records).values()].filter((rows) => new Set(rows.flat()).size > rows.length / 2);
    const byRecord = (columns[0] ?? []).map(
      (_, i) => new Set(columns.flatMap((rows) => wordsOf(rows[i]?.join(' ') ?? ''))),
    );
    return [...tally(byRecord.flatMap((words) => [...words].filter(isWord)))]
      .filter(([, count]) => count <= Math.max(1, byRecord.length / 2))
      .map(([word, count]): [string, number] => [word, (count * records.length) / byRecord.length])
      .sort((a, b) => b[1] - a[1]);
  }

  private ask(slice: Slice, text: string): Task<Reading> {
    return this.inquiry.peek({ ...slice.query, [this.name]: text });
  }
}
