import { stringify } from 'csv-stringify/sync';
import type { Fields, Json } from '../../extract/answer.js';
import { flatText } from '../document-text.js';

/** Without it, Excel reads the file in the system's code page. */
const BYTE_ORDER_MARK = '\uFEFF';
/** Excel spills a longer cell into the rows below. */
const LONGEST_CELL = 32_767;
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const NEGATIVE_NUMBER = /^-\d+([.,]\d+)?$/;
const CONTROLS = /[^\P{Cc}\t\n\r]/gu;

/** A row's own columns, among which `fields` stands for one column a field. */
export type CsvRow = { readonly fields?: Fields } & Fields;

/** A leading apostrophe makes a spreadsheet take the cell as text. */
function cell(value: Json | undefined): string {
  const text = flatText(value).replace(CONTROLS, ' ');
  const safe = FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
  return safe.length > LONGEST_CELL ? `${safe.slice(0, LONGEST_CELL - 1)}…` : safe;
}

const lines = (rows: readonly (readonly (Json | undefined)[])[]): string =>
  stringify(
    rows.map((row) => row.map(cell)),
    { record_delimiter: 'windows', quoted: true },
  );

/** `read` is called twice: the heading needs the name of every field before the first row is written. */
export async function* csvOf(
  columns: readonly string[],
  read: () => AsyncIterable<readonly CsvRow[]>,
): AsyncGenerator<string> {
  const found = new Set<string>();
  if (columns.includes('fields')) {
    for await (const rows of read()) for (const row of rows) for (const name in row.fields) found.add(name);
  }
  const names = [...found];
  const headingOf = (name: string): string => {
    let heading = name;
    while (columns.includes(heading) || (heading !== name && found.has(heading))) heading = `fields.${heading}`;
    return heading;
  };
  const cellsOf = ({ fields = {}, ...own }: CsvRow): (Json | undefined)[] =>
    columns.flatMap((column): (Json | undefined)[] =>
      column === 'fields' ? names.map((name) => (Object.hasOwn(fields, name) ? fields[name] : null)) : [own[column]],
    );
  yield BYTE_ORDER_MARK + lines([columns.flatMap((column) => (column === 'fields' ? names.map(headingOf) : column))]);
  for await (const rows of read()) yield lines(rows.map(cellsOf));
}
