import { sum, tally } from '../../collections.js';
import type { Fields } from '../../extract/answer.js';
import type { Query } from '../../forms/model.js';
import { forEachText, textsOf } from '../fields.js';
import type { Slice, Split } from '../slice.js';
import type { Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { Box, lower, start, unaccented } from './box.js';
import type { Harvester, Part, Shape } from './dimension.js';

const { longest, queriesACapful, priorRecords } = TUNING.prefix;

const between = (ends: string): string[] => {
  const [first, last] = [ends.charCodeAt(0), ends.charCodeAt(1)];
  return Array.from({ length: last - first + 1 }, (_, i) => String.fromCharCode(first + i));
};

/** The basic letters of scripts that have few, by their first and last. Others are tried once a record shows them. */
const ALPHABETS = ['az', 'ая ёё', 'αω', 'աֆ', 'აჰ', 'את', 'ءغ في', 'अऋ एह', 'กฮ', '09'].map((script) =>
  script.split(' ').flatMap(between),
);

/** A database may take these for wildcards. */
const SPECIAL = /[%_*?\\[]/;

/** A box that matches the start of one field, and is split letter by letter. */
export class Prefix extends Box {
  /** Characters, and pairs of neighbouring ones, in the records' texts. */
  private readonly letters = new Map<string, number>();
  /** The characters that the field itself shows. */
  private readonly inField = new Set<string>();
  private recordsRead = 0;
  private ignoresAccents = false;

  override shape(slice: Slice): Shape | undefined {
    const { context } = this;
    if ((context.roleOf(this.name) ?? 'prefix') !== 'prefix' || this.prefixOf(slice).length >= this.maxLength)
      return undefined;
    const queries = (size: number): number => (1 + size / (context.limits.cap ?? Infinity)) * queriesACapful;
    return { costOf: (size) => context.readingCost(size) + queries(size) * context.readingCost(0) };
  }

  override *parts(slice: Slice): Task<Part[]> {
    yield* this.test(slice);
    return this.context.roleOf(this.name) === 'prefix' ? this.extensions(slice) : [];
  }

  override *split(slice: Slice, split: Split, harvester: Harvester): Task {
    // The parts' records may show characters that no record had before.
    for (let asked = -1; asked < split.parts.length; ) {
      asked = split.parts.length;
      const done = new Set(split.parts.map(({ query }) => query[this.name]));
      const parts = this.extensions(slice).filter(({ values }) => !done.has(values[this.name]));
      yield* this.coverParts(slice, split, parts, harvester);
    }
  }

  override pinpoint(fields: Fields): Query | undefined {
    const [text = ''] = this.context.roleOf(this.name) === 'prefix' ? this.textsIn(fields) : [];
    // The field may go on with more than the box matches, as "Smith, Ann" does.
    const [word] = /^[\p{L}\p{N}]+/u.exec(text) ?? [];
    return word === undefined ? undefined : { [this.name]: start(word, this.maxLength) };
  }

  private get maxLength(): number {
    return Math.min(longest, this.input.maxLength ?? Infinity);
  }

  private prefixOf({ bound, query }: Slice): string {
    return bound.includes(this.name) ? (query[this.name] ?? '') : '';
  }

  private textsIn(fields: Fields): string[] {
    return textsOf(fields, this.context.roles.get(this.name)?.field ?? '').map(lower);
  }

  private extensions(slice: Slice): Part[] {
    this.readRecords();
    const fold = this.ignoresAccents ? unaccented : lower;
    const prefix = this.prefixOf(slice);
    const length = Array.from(prefix).length;
    const texts = slice.sample.flatMap(({ fields }) => this.textsIn(fields).map(fold));
    const sampled = tally(texts.flatMap((text) => (text.startsWith(prefix) && Array.from(text)[length]) || []));
    const characters = new Set([...sampled.keys(), ...this.charactersAt(length).map(fold)]);
    const counts = (text: string): number => this.letters.get(text) ?? 0;
    const before = Array.from(prefix).at(-1) ?? ' ';
    const prior = (next: string): number => counts(before + next) + counts(next) / 100 + 0.01;
    const priors = sum([...characters], prior);
    const minLength = this.context.roles.get(this.name)?.minLength ?? 1;
    return [...characters]
      .filter((next) => !SPECIAL.test(next) && (next.trim() !== '' || sampled.has(next)))
      .map((next) => ({
        values: { [this.name]: prefix + next },
        share: ((sampled.get(next) ?? 0) + (priorRecords * prior(next)) / priors) / (texts.length + priorRecords),
        sampled: sampled.get(next) ?? 0,
        // Sites trim what is typed.
        unaskable: next.trim() === '' || length + 1 < minLength,
      }))
      .sort((a, b) => b.share - a.share);
  }

  /** What may stand at a position. The second of a name may be an apostrophe though no record has shown one. */
  private charactersAt(position: number): string[] {
    const scripts = ALPHABETS.filter((letters) => letters.some((letter) => this.inField.has(letter)));
    const shown = [...this.inField].filter((each) => position > 0 || /[\p{L}\p{N}]/u.test(each));
    return [...shown, ...scripts.flat(), ...(position === 1 ? ["'"] : [])];
  }

  private readRecords(): void {
    const { sample, sampleQueries } = this.context.client.seen;
    const own = this.context.roles.get(this.name)?.field;
    for (const { fields } of sample.slice(this.recordsRead)) {
      const typed = sampleQueries[this.recordsRead++]?.[this.name] ?? '';
      for (const text of this.textsIn(fields)) {
        for (const character of text) this.inField.add(character);
        this.ignoresAccents ||= !text.startsWith(typed) && unaccented(text).startsWith(typed);
      }
      forEachText(fields, (field, text) => {
        let before = ' ';
        // Other fields show how the language spells, but their prices and codes say nothing of this one's digits.
        const head = lower(text.slice(0, longest));
        for (const character of field === own ? head : head.replace(/\S*\d\S*/g, '')) {
          for (const key of [character, before + character]) this.letters.set(key, 1 + (this.letters.get(key) ?? 0));
          before = character;
        }
      });
    }
  }
}
