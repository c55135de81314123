import type { Command } from 'commander';
import type { CrawlAccount } from '../output/crawl-report.js';
import type { Report } from '../output/report.js';
import { printable } from '../output/terminal.js';
import { EXIT } from './exit.js';
import { addHarvestFlags, addRunFlags, example, number, optionsFrom, urlsFrom } from './flags.js';
import { exitCodeOf } from './harvest.js';
import { addQueueFlags, isQueued, type QueueFlags, runQueued } from './queue.js';
import { watched } from './watch.js';

const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function crawlCommand(program: Command): void {
  const command = program
    .command('crawl')
    .description('follow links, and harvest the search forms on the way')
    .argument('[url...]', 'where to start')
    .option('--urls <file>', 'more addresses, one on each line')
    .option('--order <name>', 'blend (default), bfs, opic, pagerank, big-sites or weight')
    .option('--max-pages <n>', 'stop after reading this many pages', number)
    .option('--max-depth <n>', 'go at most this many links from a start URL', number)
    .option('--include <pattern>', 'crawl this host or host/path too; * is any text; repeatable', repeated)
    .option('--exclude <pattern>', 'leave out addresses that hold this; * is any text; repeatable', repeated)
    .option('--full', 'visit what looks like a trap too, after everything else')
    .option('--no-forms', 'follow links only')
    .option('--seeds <file>', 'first keywords for the forms')
    .option('--accept-terms', 'accept a terms page that stands before a form')
    .option('--relearn', 'disregard what earlier harvests learned about the forms');
  addRunFlags(addQueueFlags(addHarvestFlags(command)))
    .addHelpText(
      'after',
      example(
        'deeptrawl crawl https://parts.example/ --out site',
        "deeptrawl crawl https://parts.example/ --include '*.parts.example' --exclude /forum/ --max-pages 5000",
      ),
    )
    .action(async (urls: string[], flags: QueueFlags & { urls?: string }) => {
      const { crawlOptions } = await import('../input/crawl-options.js');
      const options = await optionsFrom(crawlOptions, { ...flags, urls: await urlsFrom(urls, flags.urls) });
      if (isQueued(flags)) return runQueued({ command: 'crawl', options }, flags);
      const report = await watched(flags.quiet, async (controls) => {
        const { crawl } = await import('../engine/crawl.js');
        return crawl({ ...options, ...controls });
      });
      const { crawlSummary } = await import('../output/crawl-summary.js');
      await closeWith(report, report.crawl, flags.quiet ? undefined : crawlSummary(report, options.out));
    });
}

/** Prints the summary, or only what failed, and sets the exit code. */
export async function closeWith(
  report: Pick<Report, 'stopped' | 'sources'>,
  pages: Pick<CrawlAccount, 'failures' | 'failed'>,
  summary?: string,
): Promise<void> {
  const { troublesOf } = await import('../output/summary.js');
  const troubles = [
    troublesOf(report.sources.filter(({ failures }) => failures > 0)),
    ...pages.failed.map(({ reason }) => printable(`error: ${reason}`)),
  ];
  const text = summary ?? troubles.filter(Boolean).join('\n');
  if (text) console.error(text);
  process.exitCode = exitCodeOf(report) || (pages.failures > 0 ? EXIT.partial : EXIT.done);
}
