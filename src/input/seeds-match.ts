import type { PlanSettings } from '../discovery/plan.js';
import { UsageError } from '../errors.js';
import type { Input, SearchForm } from '../forms/model.js';
import { QUERY_NAME } from '../forms/facts.js';
import { words } from '../text/lexicon.js';
import { runsOf } from '../text/words.js';
import type { SeedTable } from './seeds.js';
import type { Row } from './seeds-rows.js';

/** How far down a table its header may be, below titles and notes. */
const HEADER_DEPTH = 10;
/** Headings that mean the keyword box, whatever the form calls it. Model-labelled. */

/** What makes a text input the likeliest keyword box. */
const BOX_FEATURES: readonly (readonly [weight: number, test: (input: Input) => boolean])[] = [
  [3, ({ name, label }) => [name, label].some((text) => QUERY_NAME.test(text.toLowerCase()))],
  [2, ({ name, label, placeholder = '' }) => words.search.test(`${name} ${label} ${placeholder}`.toLowerCase())],
  [1, ({ required }) => required],
  [-2, ({ pattern }) => pattern !== undefined],
  [-2, ({ placeholder = '' }) => /\d|yy/i.test(placeholder)],
  [-2, ({ maxLength = Infinity }) => maxLength <= 10],
];

/** Each input's values from a seed table. Columns go by their headings; a plain list goes to the keyword box. */
export function matchSeeds(table: SeedTable, form: SearchForm): PlanSettings['seeds'] {
  const header = table.shipped ? undefined : findHeader(table, form);
  if (!header) return wordList(table, form);
  const rows = table.rows.filter(({ line, cells }) => line > header.line && cells.join() !== header.cells.join());
  const seeds = new Map<string, string[]>();
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), header.cells.length);
  for (let column = 0; column < width; column++) {
    const filled = rows.filter(({ cells }) => cells[column]);
    const [first] = filled;
    if (!first) continue;
    const heading = header.cells[column];
    if (!heading) throw problem(table, first, `"${first.cells[column] ?? ''}" is in a column without a heading.`);
    const input = inputFor(heading, table, header, form);
    if (seeds.has(input.name)) throw problem(table, header, `two columns are for ${titleOf(input)}. Keep one.`);
    seeds.set(input.name, distinct(filled.map((row) => valueFor(input, row.cells[column] ?? '', table, row))));
  }
  if (seeds.size === 0) throw problem(table, header, 'there are no values under the headings.');
  return Object.fromEntries(seeds);
}

/** The first row that names the most inputs. A plain list has none. */
function findHeader({ rows }: SeedTable, form: SearchForm): Row | undefined {
  const filled = ({ cells }: Row) => cells.filter(Boolean);
  const top = rows.slice(0, HEADER_DEPTH);
  const isHeading = (cell: string) => inputsCalled(cell, form).length > 0;
  if (rows.every((row) => filled(row).length === 1)) {
    // Only titles, which are phrases, stand above a heading. Below a single word, an input's name is just a word.
    const first = top.find((row) => filled(row).every((cell) => isHeading(cell) || !cell.includes(' ')));
    return first && filled(first).every(isHeading) ? first : undefined;
  }
  // Words on a single line are a list too.
  if (rows.length === 1) return rows.find((row) => filled(row).every(isHeading));
  const named = (row: Row) => filled(row).filter((cell) => inputsLike(cell, form).length > 0).length;
  const wide = rows.filter((row) => filled(row).length > 1).slice(0, HEADER_DEPTH);
  return wide.reduce<Row | undefined>((best, row) => (!best || named(row) > named(best) ? row : best), undefined);
}

function wordList(table: SeedTable, form: SearchForm): PlanSettings['seeds'] {
  const box = keywordBox(form);
  if (!box) {
    throw new UsageError(
      `${table.name} is a list of words, and the form has no text box. Head it with one of: ${inputList(form)}.`,
    );
  }
  return { [box.name]: distinct(table.rows.flatMap(({ cells }) => cells).filter(Boolean)) };
}

function keywordBox({ inputs }: SearchForm): Input | undefined {
  const score = (input: Input) => BOX_FEATURES.reduce((sum, [weight, test]) => sum + (test(input) ? weight : 0), 0);
  return inputs.filter(({ kind }) => kind === 'text').sort((a, b) => score(b) - score(a))[0];
}

function inputsCalled(heading: string, form: SearchForm): Input[] {
  const wanted = plain(heading);
  const called = form.inputs.filter(({ name, label }) => name === heading || (wanted && plain(label) === wanted));
  if (called.length > 0) return called;
  const box = words.keywords.is(wanted) ? keywordBox(form) : undefined;
  return box ? [box] : form.inputs.filter(({ name }) => wanted && plain(name) === wanted);
}

/** Failing an exact match, "product" is for the input labelled "Product name". */
function inputsLike(heading: string, form: SearchForm): Input[] {
  const called = inputsCalled(heading, form);
  if (called.length > 0 || !plain(heading)) return called;
  return form.inputs.filter(({ label }) => ` ${plain(label)} `.includes(` ${plain(heading)} `));
}

function inputFor(heading: string, table: SeedTable, header: Row, form: SearchForm): Input {
  const inputs = inputsLike(heading, form);
  const [input] = inputs;
  if (!input) {
    throw problem(table, header, `the column "${heading}" matches no input. The form has: ${inputList(form)}.`);
  }
  if (inputs.length === 1) return input;
  const choices = inputs.map(titleOf).join(' or ');
  throw problem(table, header, `the column "${heading}" could be ${choices}. Head it with the name in brackets.`);
}

function valueFor(input: Input, cell: string, table: SeedTable, row: Row): string {
  if (input.kind !== 'list' && input.kind !== 'checkbox') return cell;
  const likeness = [(text: string) => text === cell, (text: string) => fold(text) === fold(cell)];
  for (const isLike of likeness) {
    const option = input.options.find(({ label }) => isLike(label)) ?? input.options.find(({ value }) => isLike(value));
    if (option) return option.value;
  }
  // A dependent list's options are not known until its parent is set.
  if (input.dependsOn) return cell;
  const offered = input.options.slice(0, 12).map(({ label }) => label);
  const more = input.options.length > offered.length ? ', …' : '';
  throw problem(table, row, `${titleOf(input)} has no "${cell}". It offers: ${offered.join(', ')}${more}.`);
}

const plain = (text: string): string => runsOf(text).join(' ');
const fold = (text: string): string => text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();
const distinct = (values: string[]): string[] => [...new Set(values)];
const titleOf = ({ name, label }: Input): string => (label && label !== name ? `${label} (${name})` : name);
const inputList = ({ inputs }: SearchForm): string => inputs.map(titleOf).join(', ');
const problem = (table: SeedTable, { line }: Row, cause: string): UsageError =>
  new UsageError(`${table.name}, line ${line}: ${cause}`);
