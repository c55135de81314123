import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { explainWriteError } from '../store/errors.js';

/** Where `--download` saves, within the output folder. */
export const FILES_FOLDER = 'files';
const DRAFT = /^\.draft-[\da-f-]{36}$/;

interface Draft {
  readonly mode?: number;
  /** The writer does not hold the folder's lock, so a run that starts meanwhile must not remove the draft. */
  readonly unlocked?: boolean;
}

/** A reader finds the old file or the whole new one, whenever the process or the machine stops. */
export async function replaceFile(
  path: string,
  content: string | Buffer | AsyncIterable<string | Uint8Array>,
  { mode, unlocked }: Draft = {},
): Promise<void> {
  const draft = join(dirname(path), `.${unlocked ? 'part' : 'draft'}-${randomUUID()}`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const file = await open(draft, 'w', mode);
    await writeFile(file, content)
      .then(() => file.datasync())
      .finally(() => file.close());
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw explainWriteError(error, path);
  }
}

/** One line for each item, a batch at a time. */
export async function* linesOf<T>(batches: AsyncIterable<readonly T[]>, line: (item: T) => string = JSON.stringify) {
  for await (const batch of batches) yield batch.map((item) => `${line(item)}\n`).join('');
}

/** Removes what a killed run left half written. Only the holder of the folder's lock may. */
export async function removeDrafts(out: string): Promise<void> {
  for (const folder of [out, join(out, FILES_FOLDER)]) {
    const names = await readdir(folder).catch(() => []);
    for (const name of names) if (DRAFT.test(name)) await rm(join(folder, name), { force: true });
  }
}
