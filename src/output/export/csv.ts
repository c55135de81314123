import { stringify } from 'csv-stringify/sync';
import { flatText } from '../document-text.js';
import { counted, shortened } from '../terminal.js';
import type { Table, TableRow } from './table.js';

/** Without it, Excel reads the file in the system's code page. */
const BYTE_ORDER_MARK = '\uFEFF';
/** The most that Excel holds. From a CSV file it spills a longer cell into the rows below. */
export const LONGEST_CELL = 32_767;
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
const NEGATIVE_NUMBER = /^-\d+([.,]\d+)?$/;
export const CONTROLS = /[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu;

/** CSV for a spreadsheet. `notice` is told if cells had to be cut. */
export async function* csvOf(table: Table, notice: (message: string) => void): AsyncGenerator<string> {
  let cut = 0;
  const cell = (value: TableRow[number]): string => {
    const text = flatText(value).replace(CONTROLS, ' ');
    // A leading apostrophe makes a spreadsheet take the cell as text.
    const safe = FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
    if (safe.length > LONGEST_CELL) cut++;
    return shortened(safe, LONGEST_CELL);
  };
  const lines = (rows: readonly TableRow[]): string => {
    const cells = rows.map((row) => row.map(cell));
    return stringify(cells, { record_delimiter: 'windows', quoted: true });
  };
  yield BYTE_ORDER_MARK + lines([table.columns.map(({ name }) => name)]);
  for await (const rows of table.rows()) yield lines(rows);
  if (cut === 0) return;
  notice(`Cut ${counted(cut, 'cell')} at the 32,767 characters that Excel holds. jsonl, sqlite and parquet keep all.`);
}
