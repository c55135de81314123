// The commands that visit sites and write the output folder. Whatever is listed here can also be scheduled.
import type { Command } from 'commander';
import type { z } from 'zod';
import type { RunControls } from '../engine/events.js';
import type { RunOptions } from '../input/options.js';
import type { AnyReport } from '../output/crawl-report.js';
import { addFormFlags, addHarvestFlags, addRequirementFlags, addRunFlags, example, number, repeated } from './flags.js';
import { addQueueFlags } from './queue.js';

/** `schema` and `run` import their modules when called, so that `--help` stays quick. */
export interface RunCommand<Options extends RunOptions = RunOptions> {
  readonly name: string;
  /** Adds its description, arguments and flags. The arguments become the option `urls`. */
  declare(command: Command): Command;
  schema(): Promise<z.ZodType<Options>>;
  run(options: Options & RunControls): Promise<AnyReport>;
}

const defined = <Options extends RunOptions>(command: RunCommand<Options>): RunCommand => command;

export const HARVEST = defined({
  name: 'harvest',
  schema: async () => (await import('../input/options.js')).harvestOptions,
  run: async (options) => (await import('../engine/harvest.js')).harvest(options),
  declare(command) {
    command
      .description("get every record behind a page's search form")
      .argument('[url...]', 'the pages that show the forms')
      .option('--urls <file>', 'more addresses, one on each line');
    addHarvestFlags(addFormFlags(command))
      .option('--template <file>', 'start from this template file')
      .option('--only-new', 'look only for new records; edits and removals wait for a full harvest')
      .option('--relearn', 'disregard what earlier harvests learned');
    return addRunFlags(addQueueFlags(addRequirementFlags(command))).addHelpText(
      'after',
      example(
        'deeptrawl harvest https://parts.example/stock --out stock',
        'deeptrawl harvest https://parts.example/stock --out north --set Region=North --details',
      ),
    );
  },
});

const LOOKUP = defined({
  name: 'lookup',
  schema: async () => (await import('../input/options.js')).lookupOptions,
  run: async (options) => (await import('../engine/harvest.js')).lookup(options),
  declare(command) {
    command
      .description('ask a form exact questions, and get the answer beside each')
      .argument('<url>', 'the page that shows the form')
      .option('--each <name[=pattern]>', 'every option of a list, or every value of a pattern; repeatable', repeated);
    addFormFlags(command, 'the questions: each row of this CSV or xlsx table is one')
      .option('--details', "where an answer is a list, add the fields of each record's own page")
      .option('--trust-links', 'with --details, follow links that say the same in every row: they change nothing')
      .option('--template <file>', 'start from this template file')
      .option('--relearn', 'disregard what earlier runs learned');
    return addRunFlags(addRequirementFlags(command)).addHelpText(
      'after',
      example(
        'deeptrawl lookup https://parts.example/check --seeds products.xlsx --each Region --out stock',
        "deeptrawl lookup https://city.example/permits --each 'Permit number=BP-{001..300}'",
      ),
    );
  },
});

const CRAWL = defined({
  name: 'crawl',
  schema: async () => (await import('../input/crawl-options.js')).crawlOptions,
  run: async (options) => (await import('../engine/crawl.js')).crawl(options),
  declare(command) {
    command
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
    return addRunFlags(addQueueFlags(addHarvestFlags(command))).addHelpText(
      'after',
      example(
        'deeptrawl crawl https://parts.example/ --out site',
        "deeptrawl crawl https://parts.example/ --include '*.parts.example' --exclude /forum/ --max-pages 5000",
      ),
    );
  },
});

const REFRESH = defined({
  name: 'refresh',
  schema: async () => (await import('../input/crawl-options.js')).refreshOptions,
  run: async (options) => (await import('../engine/refresh.js')).refresh(options),
  declare: (command) =>
    addRunFlags(
      command
        .description('revisit the pages and form slices that are most likely stale')
        .option('--policy <name>', 'blend (default), history, impact or cluster')
        .option('--queries <file>', 'searches to judge impact by, one on each line (default: the logged ones)'),
    ).addHelpText('after', example('deeptrawl refresh --out site --max-requests 500')),
});

export const RUN_COMMANDS: readonly RunCommand[] = [HARVEST, LOOKUP, CRAWL, REFRESH];
