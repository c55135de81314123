import { readdir, readFile } from 'node:fs/promises';
import { messageOf, UsageError } from '../errors.js';
import { type Row, readRows } from './seeds-rows.js';

export { matchSeeds } from './seeds-match.js';

/** A word list or a table, read but not yet matched to a form. */
export interface SeedTable {
  readonly name: string;
  readonly rows: readonly Row[];
}

const SHIPPED = new URL('../../seeds/', import.meta.url);

/** Reads a seed table from a file or, if there is no such file, the shipped table of that name. */
export async function loadSeedTable(fileOrName: string): Promise<SeedTable> {
  const bytes = await readFile(fileOrName).catch(async (error: unknown) => {
    const names = (await readdir(SHIPPED)).flatMap((file) => /^(.+)\.txt$/.exec(file)?.[1] ?? []);
    if (names.includes(fileOrName.toLowerCase())) return readShipped(fileOrName.toLowerCase());
    throw new UsageError(
      `Cannot read the seed table ${fileOrName} (${messageOf(error)}). Name a file, or one of: ${names.join(', ')}.`,
    );
  });
  const rows = readRows(bytes, fileOrName);
  if (rows.length === 0) throw new UsageError(`The seed table ${fileOrName} is empty. Put one word on each line.`);
  return { name: fileOrName, rows };
}

/** Everyday words in a page's language, which its script shows where its language tag does not. */
export async function generalWords(language: string, text: string): Promise<string[]> {
  const letters = (script: RegExp) => text.match(script)?.length ?? 0;
  const latin = letters(/\p{sc=Latin}/gu);
  let name = 'english';
  if (/^zh\b/i.test(language) || 3 * letters(/\p{sc=Han}/gu) > latin) name = 'chinese';
  else if (/^ru\b/i.test(language) || letters(/\p{sc=Cyrillic}/gu) > latin) name = 'russian';
  return readRows(await readShipped(name), name).flatMap(({ cells }) => cells);
}

const readShipped = (name: string): Promise<Buffer> => readFile(new URL(`${name}.txt`, SHIPPED));
