import type { Command } from 'commander';
import { example } from './flags.js';
import { runHarvest } from './harvest.js';

export function demoCommand(program: Command): void {
  program
    .command('demo')
    .description('harvest a small stock finder that runs on this machine')
    .option('--out <dir>', 'the output folder', 'deeptrawl-demo')
    .option('--template <file>', 'start from this template file')
    .option('--browser <path>', 'the Chromium, Chrome or Edge to use')
    .option('--headed', 'show the browser')
    .option('--quiet', 'print only errors')
    .addHelpText('after', example('deeptrawl demo --out demo'))
    .action(async (flags: { quiet?: boolean }) => {
      const { startDemoSite } = await import('../demo/site.js');
      const site = await startDemoSite();
      if (!flags.quiet) console.error(`Harvesting the demo site at ${site.url}`);
      try {
        await runHarvest([site.url], { ...flags, delay: 0 });
      } finally {
        await site.close();
      }
    });
}
