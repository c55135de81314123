import type { Command } from 'commander';
import { figure, printableJson, table } from '../output/terminal.js';
import { EXIT } from './exit.js';
import { addStoreFlags, callWith, example } from './flags.js';
import { watchedTask } from './watch.js';

export function publishCommand(program: Command): void {
  const command = program
    .command('publish')
    .description('send OpenSearch the records and pages that changed since last time')
    .requiredOption('--to <url>', 'https://user:password@host:9200/index (default index: deeptrawl)')
    .option('--proxy <url>', 'an HTTP proxy, or env to obey HTTP_PROXY, HTTPS_PROXY and NO_PROXY')
    .option('--json', 'print the counts as JSON');
  addStoreFlags(command)
    .addHelpText('after', example('deeptrawl publish --out stock --to http://localhost:9200/stock'))
    .action(async (flags: { json?: boolean }) => {
      const { publish } = await import('../engine/read.js');
      const result = await watchedTask('Sent', (controls) => callWith({ ...flags, ...controls }, publish));
      const { to, sent, removed, rejected } = result;
      const owed = rejected > 0 ? `, ${figure(rejected)} rejected, which the same command tries again` : '';
      const counts = `${figure(sent)} sent, ${figure(removed)} removed${owed}`;
      if (flags.json) console.log(printableJson(result));
      else
        console.error(
          table([
            ['Index', to],
            ['Documents', counts],
          ]),
        );
      if (rejected > 0) process.exitCode = EXIT.partial;
    });
}
