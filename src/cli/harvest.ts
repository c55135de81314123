import type { Command } from 'commander';
import type { Report } from '../output/report.js';
import { EXIT } from './exit.js';
import { addFormFlags, addHarvestFlags, addRunFlags, example, optionsFrom, urlsFrom } from './flags.js';
import { addQueueFlags, isQueued, type QueueFlags, runQueued } from './queue.js';
import { watched } from './watch.js';

interface Flags extends QueueFlags {
  readonly urls?: string;
  readonly quiet?: boolean;
  readonly delay?: number;
}

export function harvestCommand(program: Command): void {
  const command = program
    .command('harvest')
    .description("get every record behind a page's search form")
    .argument('[url...]', 'the pages that show the forms')
    .option('--urls <file>', 'more addresses, one on each line');
  addHarvestFlags(addFormFlags(command))
    .option('--template <file>', 'start from this template file')
    .option('--relearn', 'disregard what earlier harvests learned');
  addRunFlags(addQueueFlags(command))
    .addHelpText(
      'after',
      example(
        'deeptrawl harvest https://parts.example/stock --out stock',
        'deeptrawl harvest https://parts.example/stock --out north --set Region=North --details',
      ),
    )
    .action(async (urls: string[], flags: Flags) => runHarvest(await urlsFrom(urls, flags.urls), flags));
}

export async function runHarvest(urls: readonly string[], flags: Flags): Promise<void> {
  const { harvestOptions } = await import('../input/options.js');
  const options = await optionsFrom(harvestOptions, { ...flags, urls });
  if (isQueued(flags)) return runQueued({ command: 'harvest', options }, flags);
  const report = await watched(flags.quiet, async (controls) => {
    const { harvest } = await import('../engine/harvest.js');
    return harvest({ ...options, ...controls });
  });
  const { summaryOf, troublesOf } = await import('../output/summary.js');
  const sources = report.sources.filter(({ url }) => options.urls.includes(url));
  const text = flags.quiet ? troublesOf(sources) : summaryOf({ ...report, sources }, options.out);
  if (text) console.error(text);
  process.exitCode = exitCodeOf({ ...report, sources });
}

export function exitCodeOf({ stopped, sources }: Pick<Report, 'stopped' | 'sources'>): number {
  if (stopped === 'interrupted') return EXIT.interrupted;
  return stopped === 'blocked' || sources.some(({ failures }) => failures > 0) ? EXIT.partial : EXIT.done;
}
