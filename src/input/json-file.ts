// The versioned JSON files that people may edit: templates and schedules.
import { existsSync } from 'node:fs';
import { type Adapter, Low } from 'lowdb';
import { UsageError } from '../errors.js';
import { replaceFile } from '../output/files.js';
import { readUserFile } from './files.js';

/** Reads a file, which holds `empty` if it does not exist. */
export async function openJsonFile<Content>(
  path: string,
  empty: Content,
  parse: (text: string, path: string) => Content,
  writing?: Parameters<typeof replaceFile>[2],
): Promise<Low<Content>> {
  // lowdb's own file adapter reads only UTF-8, does not wait for the disk, and leaves a file readable by all.
  const adapter: Adapter<Content> = {
    read: async () => (existsSync(path) ? parse((await readUserFile(path)).text, path) : null),
    write: (content) => replaceFile(path, `${JSON.stringify(content, null, 2)}\n`, writing),
  };
  const file = new Low(adapter, empty);
  await file.read();
  return file;
}

export function checkFormatVersion(path: string, version: number, latest: number): void {
  if (version <= latest) return;
  throw new UsageError(
    `${path} has format version ${version}, and this deeptrawl reads up to ${latest}. Upgrade deeptrawl.`,
  );
}
