import type { Command } from 'commander';
import { duration, example, number, optionsFrom } from './flags.js';
import { watchedService } from './watch.js';

export function workerCommand(program: Command): void {
  program
    .command('worker')
    .description('take sites that harvest and crawl have queued with --queue')
    .requiredOption('--store <url>', 'the PostgreSQL database that holds the queue: postgres://…')
    .option('--sites <n>', 'how many to work on at once (default: 4)', number)
    .option('--lease <time>', 'after this long a silence, its sites go to other workers (default: 15s)', duration)
    .option('--once', 'end when no site has work left')
    .option('--cancel <order>', 'do no work, but end this order for all workers', number)
    .option('--browser <path>', 'the Chromium, Chrome or Edge to use')
    .option('--quiet', 'print only errors')
    .addHelpText('after', example('deeptrawl worker --store postgres://deeptrawl@db.example/trawl --sites 8'))
    .action(async (flags: { quiet?: boolean }) => {
      const { workerOptions } = await import('../input/worker-options.js');
      const { cancel, ...settings } = await optionsFrom(workerOptions, flags);
      const { cancelOrder, runWorker } = await import('../schedule/queue/fleet.js');
      if (!cancel) return watchedService(flags.quiet, (controls) => runWorker({ ...settings, ...controls }));
      await cancelOrder({ store: settings.store, id: cancel });
      console.error(`Cancelled order ${cancel}.`);
    });
}
