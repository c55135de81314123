import type { Command } from 'commander';
import { addStoreFlags, example } from './flags.js';
import type * as Actions from './schedule-actions.js';

const actions = (): Promise<typeof Actions> => import('./schedule-actions.js');

export function scheduleCommand(program: Command): void {
  const schedule = program
    .command('schedule')
    .description('repeat a harvest, crawl or refresh, and hear of what changed')
    .addHelpText(
      'after',
      example(
        'deeptrawl schedule add stock --cron "0 6 * * *" --webhook https://hooks.example/… -- harvest https://parts.example/stock',
        'deeptrawl schedule run',
      ),
    );
  const subcommand = (name: string, description: string): Command =>
    addStoreFlags(schedule.command(name).description(description));

  subcommand('add', "add a schedule to the output folder's schedules.json")
    .usage('<name> [options] -- <command...>')
    .argument('<name>', 'what to call it')
    .argument('<command...>', 'harvest, crawl or refresh, with its arguments')
    .option('--cron <pattern>', 'when to run: "0 6 * * *"')
    .option('--timezone <zone>', "the pattern's time zone: Europe/Berlin (default: this machine's)")
    .option('--every <time>', 'run now, and then at this interval: 30m, 6h, 7d')
    .option('--webhook <url>', 'post a summary here when something changed or a run failed')
    .action(async (name: string, words: string[], flags: Actions.AddFlags) =>
      (await actions()).add(name, words, flags),
    );

  subcommand('list', 'show each schedule with its last result and its next time')
    .option('--json', 'print a line of JSON for each')
    .action(async (flags: Actions.Flags) => (await actions()).list(flags));

  subcommand('remove', 'remove a schedule; what it harvested stays')
    .argument('<name>', 'as in the list')
    .action(async (name: string, flags: Actions.Flags) => (await actions()).remove(name, flags));

  subcommand('run', 'run the schedules as they fall due')
    .option('--once', 'run what is due now, and end')
    .option('--quiet', 'print only errors')
    .action(async (flags: Actions.Flags) => (await actions()).run(flags));
}
