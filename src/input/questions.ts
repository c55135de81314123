// The exact questions of a lookup: a table's rows, times lists' options, times patterns.
import { looksBlank, looksLikePageSize, looksLikeSort } from '../discovery/looks.js';
import { UsageError } from '../errors.js';
import { type Input, type Option, type Query, queryKey, type SearchForm } from '../forms/model.js';
import { findInput, inputTitle, requireInput } from './pins.js';
import type { SeedTable } from './seeds.js';
import { cellValue, matchTable } from './seeds-match.js';

/** At one request a second, so many take more than a day. */
const MOST_QUESTIONS = 100_000;

/** Steps of the golden ratio never bunch up. */
const SPREAD = { step: 0.618_034, turns: 200 };

export interface Question {
  readonly query: Query;
  /** Its row in the table that the user gets back. */
  readonly cells: readonly string[];
  /** It repeats an earlier row, or fills in no input. */
  readonly unasked?: boolean;
}

/** Like an array, but each item is made when it is wanted, so a long one takes no memory. */
interface Series<T> {
  readonly length: number;
  at(index: number): T | undefined;
}

export interface Questions extends Series<Question> {
  readonly headings: readonly string[];
}

export interface Wanted {
  readonly table?: SeedTable;
  /** The arguments of `--each`. Without any, as in a harvest, each list that is left takes all of its options. */
  readonly each?: readonly string[];
  readonly pinned: Query;
  /** What a dependent list offers once its parents are set. */
  readonly offered: (input: Input, query: Query) => Promise<readonly Option[]>;
  /** The form may be only a first step, so `each` may name inputs that are still to come. */
  readonly partial?: boolean;
}

/** Every combination, the last series changing fastest. */
const product = <T, Joined>(all: readonly Series<T>[], join: (items: T[]) => Joined): Series<Joined> => ({
  length: all.reduce((count, { length }) => count * length, 1),
  at(index) {
    const items = all.toReversed().flatMap((series) => {
      const item = series.at(index % series.length);
      index = Math.floor(index / series.length);
      return item === undefined ? [] : [item];
    });
    return join(items.reverse());
  },
});

/** `{001..300}` counts, with as many digits as a bound with a leading zero has. `{A..F}` and `{red,blue}` list. */
function expand(pattern: string): Series<string> {
  const parts = pattern.split(/\{([^{}]*)\}/).map((part, i): Series<string> => {
    if (i % 2 === 0 ? !/[{}]/.test(part) : part.includes(','))
      return i % 2 === 0 ? [part] : [...new Set(part.split(','))];
    const [, from = '', to = ''] =
      /^(\d{1,15})\.\.(\d{1,15})$/.exec(part) ??
      /^([a-z])\.\.([a-z])$/.exec(part) ??
      /^([A-Z])\.\.([A-Z])$/.exec(part) ??
      [];
    if (!from) throw new UsageError(`--each: cannot read ${pattern}. Braces hold a range, as in {001..300}, or {a,b}.`);
    const isLetter = /\D/.test(from);
    const [first = 0, last = 0] = [from, to].map((bound) => (isLetter ? bound.charCodeAt(0) : Number(bound)));
    const width = [from, to].some((bound) => /^0\d/.test(bound)) ? Math.max(from.length, to.length) : 0;
    const spell = (code: number) => (isLetter ? String.fromCharCode(code) : String(code).padStart(width, '0'));
    return { length: Math.abs(last - first) + 1, at: (index) => spell(first + Math.sign(last - first) * index) };
  });
  return product(parts, (texts) => texts.join(''));
}

function checkCount(count: number): void {
  if (count <= MOST_QUESTIONS) return;
  const [asked, most] = [count, MOST_QUESTIONS].map((number) => number.toLocaleString('en'));
  throw new UsageError(`That makes ${asked} questions, and the most is ${most}. Split them, or pin a list with --set.`);
}

const joined = (parts: readonly Question[]): Question => ({
  query: parts.reduce<Query>((all, { query }) => ({ ...all, ...query }), {}),
  cells: parts.flatMap(({ cells }) => cells),
  unasked: parts.some(({ unasked }) => unasked),
});

export async function questionsFor(form: SearchForm, wanted: Wanted): Promise<Questions> {
  const { table, each, pinned, offered, partial } = wanted;
  const matched = table && matchTable(table, form);
  // A harvest takes only what is typed from its table: seeds never narrow it.
  const columns = matched?.inputs.map((input) => (each || input?.kind !== 'list' ? input : undefined)) ?? [];
  const set = new Set([...Object.keys(pinned), ...columns.flatMap((input) => input?.name ?? [])]);
  const twice = (input: Input) =>
    new UsageError(`${inputTitle(input)} is given twice among --seeds, --each and --set.`);
  const both = each && columns.find((input) => input && Object.hasOwn(pinned, input.name));
  if (both) throw twice(both);

  const rows: Question[] = matched ? [] : [{ query: pinned, cells: [] }];
  const width =
    matched?.rows.reduce((most, { cells }) => Math.max(most, cells.length), matched.header.cells.length) ?? 0;
  const cellsOf = (cells: readonly string[] = []) => Array.from({ length: width }, (_, column) => cells[column] ?? '');
  const seen = new Set([queryKey(pinned)]);
  for (const row of matched?.rows ?? []) {
    let query = pinned;
    for (const input of form.inputs) {
      const cell = row.cells[columns.indexOf(input)];
      if (table && cell)
        query = { [input.name]: cellValue(input, cell, table, row, await offered(input, query)), ...query };
    }
    rows.push({ query, cells: cellsOf(row.cells), unasked: seen.size === seen.add(queryKey(query)).size });
  }

  const axes: Questions[] = [Object.assign(rows, { headings: cellsOf(matched?.header.cells) })];
  const isOpen = (input: Input) =>
    input.kind === 'list' && !set.has(input.name) && !looksLikeSort(input) && !looksLikePageSize(input);
  const named = (each ?? []).flatMap((text): [Input, string?][] => {
    const [name = '', pattern] = text.split(/=(.*)/s);
    const input = (partial ? findInput : requireInput)(form, name.trim(), '--each');
    return input ? [[input, pattern?.trim()]] : [];
  });
  const lists = each ? [] : form.inputs.filter(isOpen).map((input): [Input, string?] => [input]);
  const depth = ([{ dependsOn }]: [Input, string?]): number =>
    dependsOn ? form.inputs.findIndex(({ name }) => name === dependsOn) : -1;
  for (const [input, pattern] of [...named, ...lists].sort((a, b) => depth(a) - depth(b))) {
    if (set.size === set.add(input.name).size) throw twice(input);
    const headings = [input.label || input.name];
    const asking = ({ value, label }: Option): Question => ({ query: { [input.name]: value }, cells: [label] });
    const isList = input.kind === 'list' || input.kind === 'checkbox';
    if (isList === (pattern !== undefined)) {
      const advice = isList
        ? 'is a list. Name it alone, for all its options'
        : `needs a pattern, such as "${headings.join()}=A{001..300}"`;
      throw new UsageError(`--each: ${inputTitle(input)} ${advice}.`);
    }
    if (pattern !== undefined) {
      axes.push({ headings, ...product([expand(pattern)], ([value = '']) => asking({ value, label: value })) });
      continue;
    }
    // A dependent list's options go with the axis that sets its parent.
    const { dependsOn } = input;
    const setsParent = (axis: Questions) => dependsOn && axis.at(0)?.query[dependsOn];
    const at = dependsOn ? Math.max(0, axes.findLastIndex(setsParent)) : axes.length;
    const parents = axes[at] ?? Object.assign([{ query: {}, cells: [] }], { headings: [] });
    const grown: Question[] = [];
    for (const parent of itemsOf(parents)) {
      const options = (await offered(input, { ...pinned, ...parent.query })).filter(
        (option) => input.kind === 'checkbox' || !looksBlank(option),
      );
      for (const option of new Map(options.map((one) => [one.value, one])).values())
        grown.push(joined([parent, asking(option)]));
      checkCount(grown.length);
    }
    if (grown.length > 0) axes[at] = Object.assign(grown, { headings: [...parents.headings, ...headings] });
    else if (each)
      throw new UsageError(`--each: ${inputTitle(input)} offers nothing. Set the list that it depends on.`);
  }
  return { ...product(axes, joined), headings: axes.flatMap(({ headings }) => headings) };
}

export function* itemsOf<T>(series: Series<T>): Generator<T> {
  for (let index = 0; index < series.length; index++) {
    const item = series.at(index);
    if (item !== undefined) yield item;
  }
}

/** How many are asked. Too many are refused. */
export function countOf(questions: Questions): number {
  checkCount(questions.length);
  let count = 0;
  for (const { unasked } of itemsOf(questions)) if (!unasked) count++;
  return count;
}

/** The first question, then others from all over, since neighbours tend to miss together. */
export function* spreadOut(questions: Questions): Generator<Query> {
  for (let turn = 0; turn < SPREAD.turns; turn++) {
    const question = questions.at(Math.floor(((turn * SPREAD.step) % 1) * questions.length));
    if (question && !question.unasked) yield question.query;
  }
}
