import { writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { DeeptrawlError, messageOf, UsageError } from '../errors.js';
import { addStoreFlags, example, optionsFrom } from './flags.js';

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write the records or pages as JSON lines or CSV, or the archive as WARC')
    .option('--format <name>', 'jsonl (default), csv or warc')
    .option('--pages', "a crawl's pages instead of the records (default where no form was harvested)")
    .option('--to <file>', 'write here instead of to standard output; a WARC named *.gz is compressed');
  addStoreFlags(command)
    .addHelpText(
      'after',
      example(
        'deeptrawl export --out stock --format csv > stock.csv',
        'deeptrawl export --out stock --format warc --to stock.warc.gz',
      ),
    )
    .action(runExport);
}

async function runExport(flags: object): Promise<void> {
  const { exportOptions } = await import('../input/options.js');
  const options = await optionsFrom(exportOptions, flags);
  const { format, to } = options;
  if (format === 'warc' && !to && process.stdout.isTTY) {
    throw new UsageError('A WARC file is binary. Give --to FILE, or redirect the output.');
  }
  const { withStore } = await import('../store/open.js');
  const { exportOf } = await import('../output/export/export.js');
  await withStore(options, async (store) => {
    const pieces = await exportOf(store, options);
    if (!to) return pipeline(pieces, process.stdout, { end: false });
    await writeFile(to, pieces).catch((error: unknown) => {
      throw new DeeptrawlError(`Cannot export to ${to}: ${messageOf(error)}`);
    });
  });
}
