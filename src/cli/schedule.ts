import type { Command } from 'commander';
import type { StoreOptions } from '../input/options.js';
import { present, printableJson, type SummaryRow, table } from '../output/terminal.js';
import { resultText } from '../schedule/result.js';
import type * as Schedules from '../schedule/schedules.js';
import { EXIT } from './exit.js';
import { addStoreFlags, callWith, example, number, pairs } from './flags.js';
import { watchedService } from './watch.js';

type Flags = StoreOptions & Partial<Record<'json' | 'once' | 'quiet', boolean>>;

const library = (): Promise<typeof Schedules> => import('../schedule/schedules.js');

export function scheduleCommand(program: Command): void {
  const schedule = program
    .command('schedule')
    .description('repeat a harvest, lookup, crawl or refresh, and hear of what changed')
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
    .argument('<command...>', 'harvest, lookup, crawl or refresh, with its arguments')
    .option('--cron <pattern>', 'when to run: "0 6 * * *"')
    .option('--timezone <zone>', "the pattern's time zone: Europe/Berlin (default: this machine's)")
    .option('--every <time>', 'run now, and then at this interval: 30m, 6h, 7d')
    .option('--full-every <n>', 'harvest in full every nth run, and only new records in between', number)
    .option('--webhook <url>', 'post a summary here when something changed or a run failed')
    .option('--webhook-format <name>', 'json (default), slack or discord')
    .option(
      '--header-env <name=variable>',
      "send a header whose value is in the runner's environment; repeatable",
      pairs('--header-env', '=', 'Authorization=VARIABLE'),
    )
    .action(add);

  subcommand('list', 'show each schedule with its last result and its next time')
    .option('--json', 'print a line of JSON for each')
    .action(list);

  subcommand('remove', 'remove a schedule; what it harvested stays')
    .argument('<name>', 'as in the list')
    .action(async (name: string, flags: Flags) => {
      await callWith({ ...flags, name }, (await library()).removeSchedule);
      console.error(`Removed ${name}.`);
    });

  subcommand('run', 'run the schedules as they fall due')
    .option('--once', 'run what is due now, and end')
    .option('--quiet', 'print only errors')
    .action(run);
}

async function add(name: string, command: string[], flags: Flags): Promise<void> {
  const { next, timezone } = await callWith({ ...flags, name, command }, (await library()).addSchedule);
  const runner = `deeptrawl schedule run${flags.out ? ` --out ${flags.out}` : ''}${flags.store ? ' --store …' : ''}`;
  console.error(`Added ${name}. It is due ${dueText(next, timezone)}.\nTo run it: ${runner}`);
}

async function list({ json, ...home }: Flags): Promise<void> {
  const all = await callWith(home, (await library()).listSchedules);
  if (all.length === 0) console.error('There are no schedules. Add one, or give the --out that it was given.');
  else console.log(json ? all.map(printableJson).join('\n') : all.map((one) => table(rowsOf(one))).join('\n\n'));
}

function rowsOf(status: Schedules.ScheduleStatus): SummaryRow[] {
  const { name, command, cron, timezone, every, webhook, next, running, last, problem } = status;
  return present([
    ['Schedule', name],
    ['Command', command],
    ['When', cron ? `${cron} (${timezone ?? 'local time'})` : every && `every ${every}`],
    ['Webhook', webhook && `${webhook}${last?.webhook ? ` (last message: ${last.webhook})` : ''}`],
    ['Last', last ? `${timeText(last.startedAt, timezone)}: ${resultText(last)}` : next && 'never'],
    ['Next', running ? 'running now' : next && dueText(next, timezone)],
    ['Problem', problem],
  ]);
}

/** Swedish writes dates as ISO 8601 does. */
const timeText = (time: string, timeZone?: string): string =>
  new Date(time).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'long' });

const dueText = (time = '', timeZone?: string): string =>
  Date.parse(time) <= Date.now() ? 'now' : timeText(time, timeZone);

function run({ quiet, ...options }: Flags): Promise<void> {
  return watchedService(quiet, async ({ signal, onProgress }) => {
    const wentWell = await callWith({ ...options, signal, onProgress }, (await library()).runSchedules);
    if (options.once) process.exitCode = signal?.aborted ? EXIT.interrupted : wentWell ? EXIT.done : EXIT.partial;
  });
}
