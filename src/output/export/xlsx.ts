import { PassThrough, type Writable } from 'node:stream';
import ExcelJS from 'exceljs';
import { DeeptrawlError } from '../../errors.js';
import type { Json } from '../../extract/answer.js';
import { flatText } from '../document-text.js';
import { figure } from '../terminal.js';
import { CONTROLS, LONGEST_CELL } from './csv.js';
import { momentOf, type Pieces, type Table, type TableColumn, uniqueNames } from './table.js';

const LIMITS = { rows: 1_048_576, columns: 16_384, sheetName: 31 };
/** Excel has no earlier dates, and counts a 29 February 1900. */
const FIRST_DATE = Date.UTC(1900, 2, 1);
const ISO_DATE = /^\d{4}-\d\d-\d\d(T|$)/;
const FORMATS: Partial<Record<TableColumn['type'], string>> = {
  money: '#,##0.00####',
  date: 'yyyy-mm-dd',
  datetime: 'yyyy-mm-dd hh:mm:ss',
};

/** A workbook with a sheet for each table. A table of more than `mostRows`, its header included, goes on in another. */
export function xlsxOf(tables: readonly Table[], mostRows = LIMITS.rows): Pieces {
  const stream = new PassThrough();
  writeBook(stream, tables, mostRows).catch((error: unknown) => stream.destroy(error as Error));
  return stream;
}

async function writeBook(stream: Writable, tables: readonly Table[], mostRows: number): Promise<void> {
  const book = new ExcelJS.stream.xlsx.WorkbookWriter({ stream, useStyles: true });
  book.creator = book.lastModifiedBy = 'deeptrawl';
  const sheetName = uniqueNames(LIMITS.sheetName);
  // Excel keeps this name for itself.
  sheetName('History');
  for (const { name, columns, rows: read } of tables) {
    if (columns.length > LIMITS.columns)
      throw tooLarge(`${name} has ${figure(columns.length)} columns`, LIMITS.columns);
    const newSheet = () =>
      addSheet(book, sheetName(name.replace(/[*?:\\/[\]'\p{Cc}]/gu, ' ').trim() || 'table'), columns);
    let [sheet, used] = [newSheet(), 1];
    for await (const rows of read()) {
      for (const row of rows) {
        if (used++ === mostRows) {
          sheet.commit();
          [sheet, used] = [newSheet(), 2];
        }
        sheet.addRow(columns.map((column, index) => cellOf(row[index] ?? null, column, row[0]))).commit();
      }
      await compressed(sheet);
    }
    sheet.commit();
  }
  await book.commit();
}

function addSheet(book: ExcelJS.Workbook, name: string, columns: readonly TableColumn[]): ExcelJS.Worksheet {
  const sheet = book.addWorksheet(name, { views: [{ state: 'frozen', ySplit: 1 }] });
  const headings = columns.map(({ name, unit }) => (unit ? `${name} (${unit})` : name));
  sheet.columns = columns.map(({ type }, index) => ({
    width: Math.min(50, Math.max(type === 'text' || type === 'datetime' ? 20 : 13, (headings[index]?.length ?? 0) + 3)),
    style: FORMATS[type] ? { numFmt: FORMATS[type] } : {},
  }));
  const header = sheet.addRow(
    headings.map((heading) => cellOf(heading, { name: heading, type: 'text' }, 'the header')),
  );
  header.font = { bold: true };
  header.commit();
  return sheet;
}

/** Never an object, which ExcelJS could take for a formula or a link. A string is always written as text. */
function cellOf(value: Json, { name, type }: TableColumn, row?: Json): string | number | boolean | Date | null {
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return value;
  const text = flatText(value);
  const date = (type === 'date' || type === 'datetime') && ISO_DATE.test(text) ? momentOf(text) : undefined;
  if (date && date.getTime() >= FIRST_DATE) return date;
  if (text.length > LONGEST_CELL) {
    throw tooLarge(`${name} of ${flatText(row)} has ${figure(text.length)} characters`, LONGEST_CELL);
  }
  // In a sheet, _x0041_ stands for A.
  return text.replace(CONTROLS, ' ').replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
}

const tooLarge = (what: string, limit: number): Error =>
  new DeeptrawlError(
    `${what}, and xlsx holds ${figure(limit)}. Hide columns in template.json, or export as parquet or jsonl.`,
  );

/**
 * Waits until the zip has taken in the rows so far. ExcelJS ignores back-pressure, and would otherwise pile a large
 * sheet up in memory. This reaches into it, which is why its version is pinned.
 */
function compressed(sheet: ExcelJS.Worksheet): Promise<unknown> {
  const { pipes } = (sheet as unknown as { stream: { pipes: [Writable] } }).stream;
  return new Promise((resolve) => pipes[0].write('', resolve));
}
