import { readFile } from 'node:fs/promises';
import { messageOf, UsageError } from '../errors.js';
import { decodeBody } from '../page/decode.js';

/** A text file that the user named, in whatever encoding it was saved. */
export async function readUserFile(path: string): Promise<{ text: string; charset: string }> {
  try {
    return decodeBody(await readFile(path));
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error).replace(/^E[A-Z]+: |, \w+( '.*')?$/g, '')}.`);
  }
}

/** One address a line. Empty lines and those that start with # are left out. */
export async function readUrlList(path: string): Promise<string[]> {
  const { text } = await readUserFile(path);
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
}

/** JSON that a person may have edited. A mistake is named by its line. */
export function parseJsonFile(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const lineAt = (_: string, position: string): string =>
      `line ${text.slice(0, Number(position)).split('\n').length}`;
    const problem = messageOf(error)
      .replace(/position (\d+).*/s, lineAt)
      .replace(/\s+/g, ' ');
    throw new UsageError(`${path} is not valid JSON: ${problem}. Correct it, or delete it.`);
  }
}
