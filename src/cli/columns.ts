import type { Command } from 'commander';
import { printableJson, table } from '../output/terminal.js';
import { addStoreFlags, callWith, example } from './flags.js';

export function columnsCommand(program: Command): void {
  const command = program
    .command('columns')
    .description('rewrite the output folder with the columns in its template.json, and list them')
    .option('--json', 'print a line of JSON for each source');
  addStoreFlags(command)
    .addHelpText('after', example('deeptrawl columns --out stock'))
    .action(async (flags: { json?: boolean }) => {
      const { sources } = await callWith(flags, (await import('../engine/read.js')).applyColumns);
      const { columnRows } = await import('../output/summary.js');
      const texts = sources.map((one) =>
        flags.json
          ? printableJson({ source: one.source, columns: one.columns, warnings: one.warnings })
          : table([['Source', one.source], ...columnRows(one)]),
      );
      console.log(texts.join(flags.json ? '\n' : '\n\n'));
    });
}
