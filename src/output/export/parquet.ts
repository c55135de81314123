import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { sum } from '../../collections.js';
import type { Json } from '../../extract/answer.js';
import type { ColumnType } from '../../recipe/columns.js';
import { flatText } from '../document-text.js';
import { momentOf, type Table, type TableColumn, type TableRow } from './table.js';

/** A row group is built in memory, and ends when it holds about this many characters. */
const GROUP_SIZE = 8_000_000;

const ELEMENTS: Record<Exclude<ColumnType, 'table'>, Partial<SchemaElement>> = {
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  number: { type: 'DOUBLE' },
  money: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  date: { type: 'INT32', converted_type: 'DATE' },
  datetime: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MILLIS' } },
};

/** One table, in which a sub-table is a list of structs. `metadata` goes into the file's footer. */
export async function* parquetOf({ columns, rows: read }: Table, metadata: Readonly<Record<string, string>> = {}) {
  const writer = new ByteWriter();
  const schema = [{ name: 'root', num_children: columns.length }, ...columns.flatMap(elementsOf)];
  const kvMetadata = Object.entries(metadata).map(([key, value]) => ({ key, value }));
  const file = new ParquetWriter({ writer, schema, kvMetadata });
  let [group, size]: [TableRow[], number] = [[], 0];
  const writeGroup = async (): Promise<void> => {
    const columnData = columns.map((column, index) => ({
      name: column.name,
      data: group.map((row) => cellOf(row[index] ?? null, column)),
    }));
    if (group.length > 0) await file.write({ columnData, rowGroupSize: group.length });
    [group, size] = [[], 0];
  };
  for await (const rows of read()) {
    group.push(...rows);
    size += sum(rows, (row) => JSON.stringify(row).length);
    if (size < GROUP_SIZE) continue;
    await writeGroup();
    yield writer.getBytes().slice();
    // The writer keeps its place in the file apart from its place in the buffer.
    writer.index = 0;
  }
  await writeGroup();
  await file.finish();
  yield writer.getBytes();
}

function elementsOf({ name, type, columns = [] }: TableColumn): SchemaElement[] {
  if (type !== 'table') return [{ name, repetition_type: 'OPTIONAL', ...ELEMENTS[type] }];
  return [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'REQUIRED', num_children: columns.length },
    ...columns.flatMap(elementsOf),
  ];
}

function cellOf(value: Json, { type, columns = [] }: TableColumn): unknown {
  if (value === null) return null;
  if (type === 'text') return flatText(value);
  if (type === 'date' || type === 'datetime') return momentOf(flatText(value));
  if (type !== 'table') return value;
  return (value as TableRow[]).map((row) =>
    Object.fromEntries(columns.map((column, index) => [column.name, cellOf(row[index] ?? null, column)])),
  );
}
