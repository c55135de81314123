import type { Command } from 'commander';
import { example, optionsFrom } from './flags.js';
import { runAndSummarize } from './run.js';
import { HARVEST } from './run-commands.js';

export function demoCommand(program: Command): void {
  program
    .command('demo')
    .description('harvest a small stock finder that runs on this machine')
    .option('--out <dir>', 'the output folder', 'deeptrawl-demo')
    .option('--serve', 'only run the site, until Ctrl-C, to try other commands on')
    .option('--template <file>', 'start from this template file')
    .option('--browser <path>', 'the Chromium, Chrome or Edge to use')
    .option('--headed', 'show the browser')
    .option('--quiet', 'print only errors')
    .addHelpText('after', example('deeptrawl demo --out demo'))
    .action(async (flags: { quiet?: boolean; serve?: boolean }) => {
      const { startDemoSite } = await import('../demo/site.js');
      const site = await startDemoSite();
      if (flags.serve) {
        console.log(site.url);
        return;
      }
      if (!flags.quiet) console.error(`Harvesting the demo site at ${site.url}`);
      try {
        const options = await optionsFrom(await HARVEST.schema(), { ...flags, urls: [site.url], delay: 0 });
        await runAndSummarize(HARVEST, options, flags.quiet);
      } finally {
        await site.close();
      }
    });
}
