import { PassThrough, type Writable } from 'node:stream';
import ExcelJS from 'exceljs';
import type { Json } from '../../extract/answer.js';
import { flatText } from '../document-text.js';
import { CONTROLS, LONGEST_CELL } from './csv.js';
import { momentOf, type Pieces, type Table, type TableColumn, tooLarge, uniqueNames } from './table.js';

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
    if (columns.length > LIMITS.columns) throw tooLarge(name, columns.length, 'columns', 'xlsx', LIMITS.columns);
    const allowedName = name.replace(/[*?:\\/[\]'\p{Cc}]/gu, ' ').trim() || 'table';
    const newSheet = () => addSheet(book, sheetName(allowedName), columns);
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
  sheet.columns = columns.map(({ name, type, unit }) => {
    const numFmt = (FORMATS[type] ?? 'General') + (unit ? ` "${unit.replaceAll('"', '')}"` : '');
    const width = Math.min(50, Math.max(type === 'text' || type === 'datetime' ? 20 : 14, name.length + 3));
    return { width, style: numFmt === 'General' ? {} : { numFmt } };
  });
  const header = sheet.addRow(columns.map(({ name }) => cellOf(name, { name, type: 'text' }, 'the header')));
  header.font = { bold: true };
  header.commit();
  return sheet;
}

/** A site's object becomes text, since ExcelJS could take it for a formula or a link. A string is never either. */
function cellOf(value: Json, { name, type }: TableColumn, row?: Json): ExcelJS.CellValue {
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return value;
  const text = flatText(value);
  const date = (type === 'date' || type === 'datetime') && ISO_DATE.test(text) ? momentOf(text) : undefined;
  if (date && date.getTime() >= FIRST_DATE) return date;
  if (text.length > LONGEST_CELL)
    throw tooLarge(`${name} of ${flatText(row)}`, text.length, 'characters', 'xlsx', LONGEST_CELL);
  const plain = text.replace(CONTROLS, ' ');
  // In a sheet, _x0041_ stands for A. LibreOffice undoes the escape for that only in rich text.
  const escaped = plain.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  return escaped === plain ? plain : { richText: [{ text: escaped }] };
}

/**
 * Waits until the zip has taken in the rows so far. ExcelJS ignores back-pressure, and would otherwise pile a large
 * sheet up in memory. This reaches into it, which is why its version is pinned.
 */
function compressed(sheet: ExcelJS.Worksheet): Promise<unknown> {
  const { pipes } = (sheet as unknown as { stream: { pipes: [Writable] } }).stream;
  return new Promise((resolve) => pipes[0].write('', resolve));
}
