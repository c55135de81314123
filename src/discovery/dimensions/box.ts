import { share, tally } from '../../collections.js';
import type { FoundRecord } from '../../extract/answer.js';
import { wordsOf } from '../../text/words.js';
import { columnsOf, fieldWhere, textsOf } from '../fields.js';
import { looksLikePrefix } from '../looks.js';
import type { Results } from '../results.js';
import type { Slice } from '../slice.js';
import type { Task } from '../tasks.js';
import { TUNING } from '../tuning.js';
import { Dimension } from './dimension.js';

export const WILDCARDS = ['*', '%'];

export const lower = (text: string): string => text.normalize('NFC').toLowerCase().trimStart();
export const unaccented = (text: string): string =>
  lower(text).replace(/\p{sc=Latin}/gu, (letter) => letter.normalize('NFD').charAt(0));
export const start = (text: string, length: number): string => Array.from(text).slice(0, length).join('');
const isWord = (word: string): boolean => /^\p{L}{4,}$|^\p{Ideo}{2,}$/u.test(word);

/** A text box. Whether it matches the start of one field or words anywhere is found out here, for both kinds. */
export abstract class Box extends Dimension {
  get seeds(): readonly string[] {
    const { seeds } = this.context.settings;
    return Object.hasOwn(seeds, this.name) ? (seeds[this.name] ?? []) : [];
  }

  protected override *findRole(slice: Slice): Task {
    const { context, name } = this;
    if (context.roles.has(name)) return;
    const asked = lower(slice.query[name] ?? '');
    const typed = asked !== '' && !WILDCARDS.includes(asked) ? asked : undefined;
    const [first = ''] = typed === undefined ? firstWords(slice.sample) : [typed];
    const mayBePrefix = typed === undefined || fieldStarting(slice.sample, typed) !== undefined;
    if (mayBePrefix && (yield* this.findPrefix(slice, first))) return;
    const word = typed ?? (yield* this.findWord(slice));
    if (word !== undefined) context.learn(name, { role: 'keywords', evidence: `"${word}" finds records` });
    else context.learn(name, { role: 'nothing', evidence: 'no word from the records narrows the answer' });
  }

  protected ask(slice: Slice, text: string): Task<Results> {
    return this.probe(slice, { [this.name]: text });
  }

  /** A word that narrows the slice. The box may search only one field, so words from several are tried. */
  private *findWord(slice: Slice): Task<string | undefined> {
    const common = commonWords(slice.sample).map(([word]) => word);
    for (const word of [...this.seeds.slice(0, 1), ...common.slice(0, 1), ...firstWords(slice.sample)]) {
      const answer = yield* this.ask(slice, word);
      if (answer.rows > 0 && !slice.results?.isLike(answer)) return word;
    }
    return undefined;
  }

  private *findPrefix(slice: Slice, word: string): Task<boolean> {
    const longest = Math.min(TUNING.prefix.longestMinimum, word.length);
    for (let minLength = this.input.minLength ?? 1; minLength <= longest; minLength++) {
      const prefix = start(word, minLength);
      const answer = yield* this.ask(slice, prefix);
      if (answer.rows === 0) continue;
      const field = fieldStarting(answer.sample, prefix);
      const ignored = !slice.query[this.name] && slice.results?.isLike(answer);
      if (field === undefined || ignored || (yield* this.findsWithin(slice, answer.sample, field))) return false;
      const evidence = `"${prefix}" finds only records whose ${field} starts with it`;
      this.context.learn(this.name, { role: 'prefix', evidence, field, ...(minLength > 1 && { minLength }) });
      return true;
    }
    return false;
  }

  /** A keyword that happens to be a source's or an author's name also starts a field in all that it finds. */
  private *findsWithin(slice: Slice, records: readonly FoundRecord[], field: string): Task<boolean> {
    const starts = (word: string): boolean =>
      records.some(({ fields }) => textsOf(fields, field).some((text) => lower(text).startsWith(word)));
    // The box may not search every field, so a word from each of the wordiest is tried.
    const wordiest = [...columnsOf(records)].sort((a, b) => b[1].join().length - a[1].join().length);
    const inner = wordiest.flatMap(([name]) => commonWords(records, name).find(([word]) => !starts(word))?.[0] ?? []);
    for (const word of looksLikePrefix(this.input) ? [] : inner.slice(0, TUNING.box.fields - 1)) {
      const { sample } = yield* this.ask(slice, word);
      if (sample.length > 0) return fieldStarting(sample, word) === undefined;
    }
    return false;
  }
}

const fieldStarting = (records: readonly FoundRecord[], prefix: string): string | undefined =>
  fieldWhere(records, (text) => unaccented(text).startsWith(unaccented(prefix)));

/** The first word of a record in each of the fields that vary most. */
function firstWords(records: readonly FoundRecord[]): string[] {
  return [...columnsOf(records).values()]
    .map((rows) => rows.flatMap(([text = '']) => wordsOf(text).slice(0, 1)).filter(isWord))
    .sort((a, b) => new Set(b).size - new Set(a).size)
    .flatMap((words) => words.slice(-1))
    .slice(0, TUNING.box.fields);
}

/** Words of running text that many of `records` hold, though not most, each with the share that does. */
export function commonWords(records: readonly FoundRecord[], only?: string): [word: string, share: number][] {
  const columns = [...columnsOf(records)].flatMap(([field, rows]) =>
    field === (only ?? field) && new Set(rows.flat()).size > rows.length / 2 ? [rows] : [],
  );
  const byRecord = (columns[0] ?? []).map((_, i) => columns.flatMap((rows) => wordsOf(rows[i]?.join(' ') ?? '')));
  return [...tally(byRecord.flatMap((words) => [...new Set(words)].filter(isWord)))]
    .filter(([, count]) => count <= Math.max(1, byRecord.length / 2))
    .map(([word, count]): [string, number] => [word, count / byRecord.length])
    .sort((a, b) => b[1] - a[1]);
}

/** Whether every record holds `text` itself, so that it was not taken for a wildcard. */
export const allHold = (records: readonly FoundRecord[], text: string): boolean =>
  share(records, ({ fields }) => JSON.stringify(Object.values(fields)).includes(text)) === 1;
