import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { parseDuration } from '../input/duration.js';
import { changeText } from '../output/change-text.js';
import { printable, printableJson } from '../output/terminal.js';
import type { Change } from '../store/changes.js';
import { addStoreFlags, example, optionsFrom } from './flags.js';

export function changesCommand(program: Command): void {
  const command = program
    .command('changes')
    .description('list the records that the latest harvest found added, changed or removed')
    .option('--since <time>', 'all changes since a date, or of the last 24h, 7d, …', since)
    .option('--json', 'print the lines of changes.jsonl');
  addStoreFlags(command)
    .addHelpText('after', example('deeptrawl changes --out stock --since 7d'))
    .action(async (flags: { json?: boolean }) => {
      const [{ changes }, { changesOptions }] = await Promise.all([
        import('../engine/read.js'),
        import('../input/options.js'),
      ]);
      let count = 0;
      for await (const change of changes(await optionsFrom(changesOptions, flags))) {
        count++;
        const line = flags.json ? printableJson(change) : printable(describe(change));
        if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
      }
      if (count === 0 && !flags.json) console.error('No changes.');
    });
}

function since(text: string): Date {
  // A bare number could be a year as well as seconds, and 01/02/2026 could be either day.
  const ago = /[a-z]$/i.test(text) ? parseDuration(text) : undefined;
  const time =
    ago === undefined ? (/^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : NaN) : Math.max(0, Date.now() - ago);
  if (Number.isNaN(time)) throw new InvalidArgumentError('Give a date such as 2026-03-01, or a time span such as 7d.');
  return new Date(time);
}

const describe = (change: Change): string =>
  [change.at.slice(0, 16).replace('T', ' '), change.change.padEnd(7), change.url ?? change.id, changeText(change)].join(
    '  ',
  );
