import { UsageError } from '../errors.js';
import { OptionError, storeOptions } from '../input/options.js';
import { printableJson, type Row, table } from '../output/terminal.js';
import { checkDefinition, type Definition, type Schedule, ScheduleFile } from '../schedule/definitions.js';
import { type Listing, listSchedules } from '../schedule/listing.js';
import { resultText } from '../schedule/result.js';
import { Runner } from '../schedule/runner.js';
import { openStore, type StoreLocation } from '../store/open.js';
import { EXIT } from './exit.js';
import { optionsFrom } from './flags.js';
import { stderrLog } from './log.js';
import { jobOf } from './scheduled-job.js';
import { watched } from './watch.js';

export type Flags = Partial<StoreLocation & Record<'json' | 'once' | 'quiet', boolean>>;
export type AddFlags = Flags & Pick<Definition, 'cron' | 'timezone' | 'every' | 'webhook'>;

const homeOf = ({ out, store }: Flags): Promise<StoreLocation> => optionsFrom(storeOptions, { out, store });

export async function add(name: string, words: string[], flags: AddFlags): Promise<void> {
  const home = await homeOf(flags);
  const { cron, every, webhook } = flags;
  // Written down, so that the schedule keeps its times under a runner in another zone.
  const timezone = flags.timezone ?? (cron && Intl.DateTimeFormat().resolvedOptions().timeZone);
  const command = [...words.slice(0, 1), ...(home.store ? ['--store', home.store] : []), ...words.slice(1)];
  const place = { directory: process.cwd(), added: new Date().toISOString() };
  const definition = { name, cron, timezone, every, webhook, command, ...place };
  const { calendar } = checked(definition);
  await jobOf(definition, home);
  const file = new ScheduleFile(home.out);
  await file.add(definition);
  const runner = `deeptrawl schedule run${flags.out ? ` --out ${flags.out}` : ''}${flags.store ? ' --store …' : ''}`;
  console.error(
    `Added ${name} to ${file.path}. It is due ${timeText(calendar()?.toISOString(), timezone)}.\nTo run it: ${runner}`,
  );
}

function checked(definition: Definition): Schedule {
  try {
    return checkDefinition(definition);
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    throw new UsageError(`${error.option === 'name' ? 'The name' : `--${error.option}`} ${error.problem}`);
  }
}

export async function remove(name: string, flags: Flags): Promise<void> {
  await new ScheduleFile((await homeOf(flags)).out).remove(name);
  console.error(`Removed ${name}.`);
}

export async function list(flags: Flags): Promise<void> {
  const home = await homeOf(flags);
  const listings = await listSchedules(home, (schedule) => jobOf(schedule, home));
  if (listings.length === 0) console.error(noSchedules(new ScheduleFile(home.out)));
  else
    console.log(
      flags.json ? listings.map(printableJson).join('\n') : listings.map((one) => table(rowsOf(one))).join('\n\n'),
    );
}

const noSchedules = ({ path }: ScheduleFile): string =>
  `There are no schedules in ${path}. Add one with \`schedule add\`, or give the --out that it was given.`;

function rowsOf({ name, command, cron, timezone, every, webhook, next, running, last, problem }: Listing): Row[] {
  const rows: [string, string | false | null | undefined][] = [
    ['Schedule', name],
    ['Command', command],
    ['When', cron ? `${cron} (${timezone ?? 'local time'})` : every && `every ${every}`],
    ['Webhook', webhook && `${webhook}${last?.webhook ? ` (last message: ${last.webhook})` : ''}`],
    ['Last', last ? `${timeText(last.startedAt, timezone, true)}: ${resultText(last)}` : next && 'never'],
    ['Next', running ? 'running now' : next && timeText(next, timezone)],
    ['Problem', problem],
  ];
  return rows.flatMap(([heading, text]): Row[] => (text ? [[heading, text]] : []));
}

/** Swedish writes dates as ISO 8601 does. */
function timeText(time = '', timeZone?: string, isPast = false): string {
  if (!isPast && Date.parse(time) <= Date.now()) return 'now';
  return new Date(time).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'long' });
}

export async function run(flags: Flags): Promise<void> {
  const home = await homeOf(flags);
  const file = new ScheduleFile(home.out);
  if (flags.once && !file.exists) throw new UsageError(noSchedules(file));
  const { valid } = await file.read();
  const log = stderrLog(flags.quiet);
  const store = await openStore(home, { create: true });
  await watched(true, async ({ signal }) => {
    const runner = new Runner({ file, store, log, signal, jobOf: (schedule) => jobOf(schedule, home) });
    if (!flags.once) {
      log(`Running the schedules in ${file.path}: ${valid.map(({ name }) => name).join(', ') || 'none so far'}`);
      return runner.run();
    }
    const wentWell = await runner.runOnce();
    process.exitCode = signal?.aborted ? EXIT.interrupted : wentWell ? EXIT.done : EXIT.partial;
  }).finally(() => store.close());
}
