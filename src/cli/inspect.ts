import type { Command } from 'commander';
import { DeeptrawlError, UsageError } from '../errors.js';
import { printable, printableJson } from '../output/terminal.js';
import { EXIT } from './exit.js';
import { example } from './flags.js';

export function inspectCommand(program: Command): void {
  program
    .command('inspect')
    .description('show what deeptrawl sees in a page, and what it would do')
    .argument('<url-or-file...>', 'addresses, or saved pages')
    .option('--json', 'print one line of JSON for each argument')
    .option('--records <css>', 'the records, if the guess is wrong')
    .addHelpText('after', example('deeptrawl inspect https://parts.example/stock'))
    .action(async (targets: string[], flags: { records?: string }) => {
      const { inspectFile } = await import('../engine/inspect-file.js');
      for (const target of targets) {
        try {
          console.log(printableJson(await inspectFile(target, flags.records)));
        } catch (error) {
          if (!(error instanceof DeeptrawlError)) throw error;
          console.error(`error: ${printable(error.message)}`);
          console.log(printableJson({ forms: [], records: [], next: null, error: error.message }));
          process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.partial;
        }
      }
    });
}
