import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { UsageError } from '../../errors.js';
import type { CrawlSettings } from '../../input/crawl-options.js';
import type { HarvestSettings } from '../../input/options.js';
import { readRecording } from '../../input/recording.js';
import { loadSeedTable } from '../../input/seeds.js';
import { TemplateFile } from '../../input/template-file.js';
import { readStorageState } from '../../web/cookies.js';

/** A command that workers can carry out. */
export type Order =
  | { readonly command: 'harvest'; readonly options: HarvestSettings }
  | { readonly command: 'crawl'; readonly options: CrawlSettings };

/** The options that name files, each with the check that a run would make. */
const FILE_OPTIONS = {
  seeds: loadSeedTable,
  storageState: readStorageState,
  steps: readRecording,
  template(path: string) {
    if (!existsSync(path)) throw new UsageError(`There is no template file at ${path}.`);
    return TemplateFile.read(path);
  },
};
type FileOption = keyof typeof FILE_OPTIONS;

/** An order with all that it needs on another machine. */
export type PackedOrder = Order & {
  readonly files: readonly { readonly option: FileOption; readonly name: string; readonly base64: string }[];
};

/** Refuses what only makes sense on one machine. Returns the store's address. */
export function checkQueueable({ options: { store, download, browser, headed } }: Order): string {
  if (!store) throw new UsageError('--queue needs a store that the workers can reach: add --store postgres://…');
  if (download.length > 0) {
    throw new UsageError("--download cannot be queued: the files would be left on the workers' disks. Drop --queue.");
  }
  if (browser) throw new UsageError('--browser cannot be queued. Give it to each worker instead.');
  if (headed) throw new UsageError('--headed cannot be queued: workers show no browser.');
  return store;
}

/** The store's address stays behind: each worker has its own, perhaps with another password. */
export async function packOrder(order: Order): Promise<PackedOrder> {
  const paths: Partial<Record<FileOption, string>> = order.options;
  const files: PackedOrder['files'][number][] = [];
  for (const option of Object.keys(FILE_OPTIONS) as FileOption[]) {
    const path = paths[option];
    if (path === undefined) continue;
    await FILE_OPTIONS[option](path);
    // Otherwise it names a seed table that ships with every worker.
    if (existsSync(path)) files.push({ option, name: basename(path), base64: await readFile(path, 'base64') });
  }
  return { ...withOptions(order, { store: undefined, out: '' }), files };
}

/** Writes an order's files into `folder`, and returns the order as it reads on this machine. */
export async function unpackOrder({ files, ...order }: PackedOrder, folder: string): Promise<Order> {
  const paths: Partial<Record<FileOption, string>> = {};
  for (const { option, name, base64 } of files) {
    await mkdir(join(folder, option));
    paths[option] = join(folder, option, basename(name));
    await writeFile(paths[option], base64, 'base64');
  }
  return withOptions(order, { ...paths, out: folder });
}

export const withOptions = (order: Order, options: Partial<HarvestSettings & CrawlSettings>): Order =>
  ({ command: order.command, options: { ...order.options, ...options } }) as Order;
