import { best, sum } from '../collections.js';
import type { PlanSettings } from '../discovery/plan.js';
import { UsageError } from '../errors.js';
import type { Input, SearchForm } from '../forms/model.js';
import { QUERY_NAME } from '../forms/facts.js';
import { dateIn } from '../text/dates.js';
import { words } from '../text/lexicon.js';
import { runsOf } from '../text/words.js';
import { inputTitle } from './pins.js';
import type { SeedTable } from './seeds.js';
import type { SeedRow } from './seeds-rows.js';

/** How far down a table its header may be, below titles and notes. */
const HEADER_DEPTH = 10;
/** Words that a heading may add to a label, or leave out of it. */
const NUMBER_WORDS = new Set(['no', 'nr', 'num', 'number', 'id']);
const SHOWN_OPTIONS = 12;

/** What makes a text input the likeliest keyword box. */
const BOX_FEATURES: readonly (readonly [weight: number, test: (input: Input) => boolean])[] = [
  [3, ({ name, label }) => [name, label].some((text) => QUERY_NAME.test(text.toLowerCase()))],
  [2, ({ name, label, placeholder = '' }) => words.search.test(`${name} ${label} ${placeholder}`.toLowerCase())],
  [1, ({ required }) => required],
  [-2, ({ pattern }) => pattern !== undefined],
  [-2, ({ placeholder = '' }) => /\d|yy/i.test(placeholder)],
  [-2, ({ maxLength = Infinity }) => maxLength <= 10],
];

/** A table's rows under its header, and the input that each column is for. */
export interface MatchedTable {
  readonly header: SeedRow;
  readonly inputs: readonly (Input | undefined)[];
  readonly rows: readonly SeedRow[];
}

/** Columns go by their headings. A plain list goes to the keyword box. */
export function matchTable(table: SeedTable, form: SearchForm): MatchedTable {
  const sheets = table.shipped ? [] : [table.rows, ...(table.laterSheets ?? [])];
  const headed = sheets.map((sheet) => ({ sheet, header: findHeader(sheet, form) }));
  // A cover or a sheet of notes may stand before the table.
  const { sheet = [], header } = best(headed, (each) => (each.header ? namedIn(each.header, form) : 0)) ?? {};
  if (!header) return wordList(table, form);
  const rows = sheet.filter(({ line, cells }) => line > header.line && cells.join() !== header.cells.join());
  if (rows.length === 0) throw problem(table, header, 'there are no values under the headings.');
  const fits = header.cells.map((heading) => inputsLike(heading, form));
  const inputs = fits.map(({ inputs: like, rank }, column) => {
    // "Order date" is not for "Order" if a column of that very name is.
    const rivals = (input: Input) => fits.filter((other, i) => i !== column && other.inputs.includes(input));
    const [input, ...others] = like.filter((each) => rivals(each).every((rival) => rival.rank >= rank));
    if (input && others.length > 0) {
      const choices = `${[input, ...others].map(inputTitle).join(' or ')}. Head it with the name in brackets.`;
      throw problem(table, header, `the column "${header.cells[column] ?? ''}" could be ${choices}`);
    }
    if (input && rivals(input).some((rival) => rival.rank === rank))
      throw problem(table, header, `two columns are for ${inputTitle(input)}. Keep one.`);
    return input;
  });
  if (inputs.some(Boolean)) return { header, inputs, rows };
  throw problem(table, header, `no heading matches an input. The form has: ${inputList(form)}.`);
}

/** Each input's values, for a harvest. It has nowhere to carry a column that fits no input. */
export function matchSeeds(table: SeedTable, form: SearchForm): PlanSettings['seeds'] {
  const { header, inputs, rows } = matchTable(table, form);
  const seeds = new Map<string, Set<string>>();
  for (const row of rows) {
    for (const [column, cell] of row.cells.entries()) {
      const [input, heading] = [inputs[column], header.cells[column]];
      if (!cell) continue;
      if (!heading) throw problem(table, row, `"${cell}" is in a column without a heading.`);
      if (!input)
        throw problem(table, header, `the column "${heading}" matches no input. The form has: ${inputList(form)}.`);
      // A dependent list's options are not known until its parent is set.
      const value = input.dependsOn ? cell : cellValue(input, cell, table, row);
      seeds.set(input.name, (seeds.get(input.name) ?? new Set<string>()).add(value));
    }
  }
  return Object.fromEntries([...seeds].map(([name, values]) => [name, [...values]]));
}

const filled = ({ cells }: SeedRow): string[] => cells.filter(Boolean);
const namedIn = (row: SeedRow, form: SearchForm): number =>
  filled(row).filter((cell) => inputsLike(cell, form).inputs.length > 0).length;

/** The first row that names the most inputs. A plain list has none. */
function findHeader(rows: readonly SeedRow[], form: SearchForm): SeedRow | undefined {
  const named = (row: SeedRow) => namedIn(row, form);
  const isHeading = (cell: string) => inputsLike(cell, form).rank < EXACT_RANKS;
  const hasDigit = (row?: SeedRow) => /\d/.test(row?.cells.join() ?? '');
  const top = rows.slice(0, HEADER_DEPTH);
  const wide = rows.filter((row) => filled(row).length > 1).slice(0, HEADER_DEPTH);
  // Words on a single line are a list too, unless half of them are the names of inputs.
  if (rows.length === 1) return rows.find((row) => 2 * filled(row).filter(isHeading).length >= filled(row).length);
  // Only titles, which are phrases, stand above a heading. Below a single word, an input's name is just a word.
  const first = top.find((row) => filled(row).some((cell) => isHeading(cell) || !cell.includes(' ')));
  const lone = [first].find((row) => row && filled(row).length === 1 && filled(row).every(isHeading));
  const overCodes = top.find((row, i) => named(row) > 0 && !hasDigit(row) && hasDigit(rows[i + 1]));
  const widest = best(wide, named);
  return widest && named(widest) > 0 ? widest : (lone ?? overCodes ?? widest);
}

function wordList(table: SeedTable, form: SearchForm): MatchedTable {
  const box = keywordBox(form);
  if (!box) {
    throw new UsageError(
      `${table.name} is a list of words, and the form has no text box. Head it with one of: ${inputList(form)}.`,
    );
  }
  const rows = table.rows.flatMap(({ line, cells }) => cells.filter(Boolean).map((cell) => ({ line, cells: [cell] })));
  return { header: { line: 0, cells: [box.label || box.name] }, inputs: [box], rows };
}

function keywordBox({ inputs }: SearchForm): Input | undefined {
  const boxes = inputs.filter(({ kind }) => kind === 'text');
  return best(boxes, (box) => sum(BOX_FEATURES, ([weight, test]) => (test(box) ? weight : 0)));
}

/** The first ranks of `inputsLike`, at which a heading is the input's own name. */
const EXACT_RANKS = 3;

/** The inputs that a heading fits best, and how well: 0 is best. */
function inputsLike(heading: string, form: SearchForm): { inputs: Input[]; rank: number } {
  const wanted = plain(heading);
  const holds = (text: string, part: string) => part !== '' && ` ${text} `.includes(` ${part} `);
  const core = (text: string) =>
    runsOf(text)
      .filter((word) => !NUMBER_WORDS.has(word))
      .join('');
  const tests: ((input: Input) => boolean)[] = [
    ({ name, label }) => name === heading || plain(label) === wanted,
    (input) => words.keywords.is(wanted) && input === keywordBox(form),
    ({ name }) => plain(name) === wanted,
    ({ name, label }) => core(heading) !== '' && [name, label].map(core).includes(core(heading)),
    ({ label }) => holds(plain(label), wanted),
    ({ label }) => holds(wanted, plain(label)),
  ];
  const rank = wanted ? tests.findIndex((test) => form.inputs.some(test)) : -1;
  const test = tests[rank];
  return test ? { inputs: form.inputs.filter(test), rank } : { inputs: [], rank: Infinity };
}

/** What the form sends for a cell, which for a list is an option's label or its value. */
export function cellValue(input: Input, cell: string, table: SeedTable, row: SeedRow, options = input.options): string {
  if (input.kind === 'date') return isoDate(cell, table, row);
  if (input.kind !== 'list' && input.kind !== 'checkbox') return cell;
  for (const isLike of [(text: string) => text === cell, (text: string) => fold(text) === fold(cell)]) {
    const option = options.find(({ label }) => isLike(label)) ?? options.find(({ value }) => isLike(value));
    if (option) return option.value;
  }
  const offered = options.slice(0, SHOWN_OPTIONS).flatMap(({ label }) => label || []);
  const more = options.length > SHOWN_OPTIONS ? ', …' : '';
  throw problem(table, row, `${inputTitle(input)} has no "${cell}". It offers: ${offered.join(', ')}${more}.`);
}

/** A date input takes only ISO 8601, however the browser shows it. */
function isoDate(cell: string, table: SeedTable, row: SeedRow): string {
  const readings = [false, true].flatMap((monthFirst) => dateIn(cell, monthFirst, '')?.iso.slice(0, 10) ?? []);
  const [iso, other = iso] = readings;
  if (iso && iso === other) return iso;
  const fault = iso ? `could be ${readings.join(' or ')}` : 'is no date';
  throw problem(table, row, `"${cell}" ${fault}. Write it as YYYY-MM-DD.`);
}

const plain = (text: string): string => runsOf(text).join(' ');
const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
const inputList = ({ inputs }: SearchForm): string => inputs.map(inputTitle).join(', ');
const problem = (table: SeedTable, { line }: SeedRow, cause: string): UsageError =>
  new UsageError(`${table.name}, line ${line}: ${cause}`);
