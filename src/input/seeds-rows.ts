import { parse } from 'csv-parse/sync';
import type { Cell, Worksheet } from 'exceljs';
import iconv from 'iconv-lite';
import { messageOf, UsageError } from '../errors.js';

/** One line of a table that has something in it. */
export interface SeedRow {
  readonly line: number;
  readonly cells: readonly string[];
}

const SEPARATORS = ['\t', ',', ';', '|'];

/** The rows of a table as people save one: in any common encoding, with any separator and line ends. */
export function readRows(bytes: Buffer, name: string): SeedRow[] {
  const text = decode(bytes).replace(/\r\n?/g, '\n').replaceAll('\0', '');
  if (/[^\P{Cc}\t\n\f\x1a]/u.test(text)) {
    throw new UsageError(`${name} is not a text file. Save the seed table as CSV, xlsx or one word a line.`);
  }
  const declared = /^"?sep=(.)"?\n/i.exec(text);
  // Blanking a line, not dropping it, keeps the line numbers in messages true.
  const body = text.slice(declared ? declared[0].length - 1 : 0).replace(/^#( .*)?$|^```.*|[\f\x1a]/gm, '');
  try {
    return split(body, declared?.[1] ?? separatorOf(body));
  } catch (error) {
    throw new UsageError(`${name} cannot be read as a table. ${messageOf(error)}`);
  }
}

/** The separator that the most lines have outside quotes. A comma in a few lines of a word list is part of the words. */
function separatorOf(text: string): string {
  const lines = text
    .replace(/"[^"]*"/g, '_')
    .split('\n')
    .filter((line) => line.trim());
  const uses = (separator: string) => lines.filter((line) => line.includes(separator)).length;
  const best = SEPARATORS.reduce((most, separator) => (uses(separator) > uses(most) ? separator : most));
  return lines[0]?.includes(best) || 2 * uses(best) >= lines.length ? best : '\t';
}

function split(text: string, delimiter: string): SeedRow[] {
  const rows: SeedRow[] = [];
  parse(text, {
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    on_record(record: string[], { lines }) {
      rows.push(...rowOf(lines, record));
      return null;
    },
  });
  return rows;
}

/** None for an empty line. `="007"` and `'007` are how people keep a spreadsheet from dropping zeros. */
function rowOf(line: number, texts: readonly string[]): SeedRow[] {
  const cells = texts.map((text) =>
    text
      .normalize('NFC')
      .replace(/[\s\u200b]+/g, ' ')
      .trim()
      .replace(/^="(.*)"$|^'(\d+)$/, '$1$2'),
  );
  return cells.some(Boolean) ? [{ line, cells }] : [];
}

/** The rows of each sheet of a workbook that shows any. */
export async function readSheets(bytes: Buffer, name: string): Promise<SeedRow[][]> {
  const book = new (await import('exceljs')).default.Workbook();
  await book.xlsx.load(new Uint8Array(bytes).buffer).catch(() => undefined);
  const sheets = book.worksheets.filter(({ state }) => state === 'visible').map(rowsIn);
  if (sheets.some(({ length }) => length > 0)) return sheets.filter(({ length }) => length > 0);
  throw new UsageError(`${name} has no sheet that can be read. Save the table as xlsx or CSV.`);
}

function rowsIn(sheet: Worksheet): SeedRow[] {
  const rows: SeedRow[] = [];
  sheet.eachRow((row, line) => {
    const texts = Array.from({ length: row.cellCount }, (_, i) => shownIn(row.getCell(i + 1)));
    rows.push(...rowOf(line, texts));
  });
  return rows;
}

function shownIn(cell: Cell): string {
  // A title that is merged across the table stands in each of its cells.
  if (cell.master.col !== cell.col || cell.master.value === null) return '';
  const { value, text, numFmt } = cell.master;
  if (value instanceof Date) return value.toISOString().slice(0, 10);
  // A format such as 00000 holds a code's leading zeros.
  return /^0+$/.test(numFmt) && /^\d+$/.test(text) ? text.padStart(numFmt.length, '0') : text;
}

function decode(bytes: Buffer): string {
  // Without its mark, UTF-16 shows by a zero in every other byte.
  const marked = /^(fffe|feff)/.test(bytes.toString('hex', 0, 2));
  const wide = /^([^\0]\0){4}|^(\0[^\0]){4}/.test(bytes.toString('latin1', 0, 8));
  if (marked || wide) return iconv.decode(bytes, 'utf-16');
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return iconv.decode(bytes, legacyCharset(bytes));
  }
}

/** Western text has its high bytes one or two at a time. Of the rest, only Chinese reads as common GB2312 pairs. */
function legacyCharset(bytes: Buffer): string {
  const runs = bytes.toString('latin1').match(/[\x80-\xff]+/g) ?? [];
  const share = (test: (run: string) => boolean) => runs.filter(test).length / runs.length;
  if (share(({ length }) => length === 1) > 0.5) return 'windows-1252';
  // Russian in lower case uses the bytes from 0xe0 up, where GB2312 starts only rare characters.
  return share((run) => /^([\xa1-\xd7][\xa1-\xfe])+$/.test(run)) > 0.75 ? 'gbk' : 'windows-1251';
}
