import type { Command } from 'commander';
import { closeWith } from './crawl.js';
import { addRunFlags, example, optionsFrom } from './flags.js';
import { watched } from './watch.js';

export function refreshCommand(program: Command): void {
  const command = program
    .command('refresh')
    .description('revisit the pages and form slices that are most likely stale')
    .option('--policy <name>', 'blend (default), history, impact or cluster')
    .option('--queries <file>', 'searches to judge impact by, one on each line (default: the logged ones)');
  addRunFlags(command)
    .addHelpText('after', example('deeptrawl refresh --out site --max-requests 500'))
    .action(async (flags: { quiet?: boolean }) => {
      const { refreshOptions } = await import('../input/crawl-options.js');
      const options = await optionsFrom(refreshOptions, flags);
      const report = await watched(flags.quiet, async (controls) => {
        const { refresh } = await import('../engine/refresh.js');
        return refresh({ ...options, ...controls });
      });
      const { refreshSummary } = await import('../output/crawl-summary.js');
      const summary = flags.quiet ? undefined : refreshSummary(report, options.out);
      await closeWith({ stopped: report.stopped, sources: report.refresh.sources }, report.refresh, summary);
    });
}
