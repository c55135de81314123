import type { Command } from 'commander';
import { UsageError } from '../errors.js';
import { addStoreFlags, callWith, example } from './flags.js';
import { watchedTask } from './watch.js';

const BINARY_FORMATS = ['xlsx', 'sqlite', 'parquet', 'warc'];

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write the records or pages as a table or as JSON lines, or the archive as WARC')
    .option('--format <name>', 'jsonl (default), csv, xlsx, sqlite, parquet or warc')
    .option('--pages', "a crawl's pages instead of the records (default where no form was harvested)")
    .option('--bare', 'leave out the columns that say how and when each row was found')
    .option('--to <file>', 'write here instead of to standard output; a WARC named *.gz is compressed');
  addStoreFlags(command)
    .addHelpText(
      'after',
      example(
        'deeptrawl export --out stock --format xlsx --to stock.xlsx',
        'deeptrawl export --out stock --format csv > stock.csv',
        'deeptrawl export --out stock --format warc --to stock.warc.gz',
      ),
    )
    .action(async (flags: { format?: string; to?: string }) => {
      const { format = '', to = process.stdout } = flags;
      if (to === process.stdout && to.isTTY && BINARY_FORMATS.includes(format)) {
        throw new UsageError(`The ${format} format is binary. Give --to FILE, or redirect the output.`);
      }
      const { exportData } = await import('../engine/read.js');
      await watchedTask('Exported', (controls) => callWith({ ...flags, to, ...controls }, exportData));
    });
}
