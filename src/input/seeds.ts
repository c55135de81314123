import { readdir, readFile } from 'node:fs/promises';
import { messageOf, UsageError } from '../errors.js';
import { PACKAGE_ROOT } from '../version.js';
import { type SeedRow, readRows, readSheets } from './seeds-rows.js';

/** A word list or a table, read but not yet matched to a form. */
export interface SeedTable {
  readonly name: string;
  readonly rows: readonly SeedRow[];
  /** A workbook's further sheets, one of which may hold the table. */
  readonly laterSheets?: readonly (readonly SeedRow[])[];
  /** A shipped table is a plain list, even if its first word is the name of an input. */
  readonly shipped: boolean;
}

const MOST_MEGABYTES = 20;
const SHIPPED = new URL('seeds/', PACKAGE_ROOT);

/** Reads a seed table from a file or, if there is no such file, the shipped table of that name. */
export async function loadSeedTable(fileOrName: string): Promise<SeedTable> {
  let bytes: Buffer;
  try {
    bytes = await readFile(fileOrName);
  } catch (error) {
    const name = fileOrName.toLowerCase();
    const names = (await readdir(SHIPPED)).flatMap((file) => /^(.+)\.txt$/.exec(file)?.[1] ?? []);
    if (names.includes(name)) return { name, rows: await shippedRows(name), shipped: true };
    throw new UsageError(
      `Cannot read the seed table ${fileOrName} (${messageOf(error)}). Name a file, or one of: ${names.join(', ')}.`,
    );
  }
  if (bytes.length > MOST_MEGABYTES * 1e6)
    throw new UsageError(`The seed table ${fileOrName} is over ${MOST_MEGABYTES} MB. Split it into several.`);
  const isZip = bytes.toString('latin1', 0, 4) === 'PK\x03\x04';
  const [rows = [], ...laterSheets] = isZip ? await readSheets(bytes, fileOrName) : [readRows(bytes, fileOrName)];
  if (rows.length === 0) throw new UsageError(`The seed table ${fileOrName} is empty. Put one word on each line.`);
  return { name: fileOrName, rows, laterSheets, shipped: false };
}

/** Everyday words in a page's language, which its script shows where its language tag does not. */
export async function generalWords(language: string, text: string): Promise<string[]> {
  const letters = (script: RegExp) => text.match(script)?.length ?? 0;
  const latin = letters(/\p{sc=Latin}/gu);
  let name = 'english';
  if (/^zh\b/i.test(language) || 3 * letters(/\p{sc=Han}/gu) > latin) name = 'chinese';
  else if (/^ru\b/i.test(language) || letters(/\p{sc=Cyrillic}/gu) > latin) name = 'russian';
  return (await shippedRows(name)).flatMap(({ cells }) => cells);
}

const shippedRows = async (name: string): Promise<SeedRow[]> =>
  readRows(await readFile(new URL(`${name}.txt`, SHIPPED)), name);
