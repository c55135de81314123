// What the `schedule` command and the library do with a folder's schedules.
import { messageOf, UsageError } from '../errors.js';
import { checkOptions, type StoreOptions, storeOptions } from '../input/options.js';
import { fromJson } from '../store/json.js';
import { openStore } from '../store/open.js';
import { type RunHistory, historyOf, type ScheduleRun } from '../store/schedules.js';
import { type ScheduledJob, jobOf } from './command.js';
import { checkDefinition, type Definition, type Schedule, ScheduleFile } from './definitions.js';
import { logTo, type ServiceControls } from './log.js';
import type { RunResult } from './result.js';
import { dueAt, Runner } from './runner.js';

/** `out` and `store` say where the schedules and their results are kept. */
export type ScheduleOptions = StoreOptions & Omit<Definition, 'added'>;

/** A schedule as it may be shown: without its command's options or its webhook's path, which may be secret. */
export interface ScheduleStatus extends Pick<Schedule, 'name' | 'cron' | 'timezone' | 'every'> {
  readonly command?: string;
  /** Its host. */
  readonly webhook?: string;
  /** In the past if it is due. */
  readonly next?: string;
  readonly running?: boolean;
  readonly last?: (RunResult & Pick<ScheduleRun, 'webhook'>) | null;
  /** Why it cannot run. */
  readonly problem?: string;
}

export interface RunSchedulesOptions extends StoreOptions, ServiceControls {
  /** Run what is due now, and end. Otherwise it runs until `signal` aborts. */
  readonly once?: boolean;
}

/** Checks a schedule and its command, and saves it. */
export async function addSchedule({ out, store, ...given }: ScheduleOptions): Promise<ScheduleStatus> {
  const home = checkOptions(storeOptions, { out, store });
  // The zone is written down, so that the schedule keeps its times under a runner in another one.
  const timezone = given.timezone ?? (given.cron && Intl.DateTimeFormat().resolvedOptions().timeZone);
  const place = { directory: given.directory ?? process.cwd(), added: new Date().toISOString() };
  const { calendar, ...definition } = checkDefinition({ ...given, timezone, ...place });
  if (home.store) definition.command.splice(1, 0, '--store', home.store);
  const job = await jobOf(definition, home);
  await new ScheduleFile(home.out).add(definition);
  return { ...statusOf({ ...definition, calendar }, {}), running: false, ...describe(job) };
}

/** A run that is under way goes on to its end, and the harvested data stays. */
export async function removeSchedule({ name, ...home }: StoreOptions & { readonly name: string }): Promise<void> {
  await new ScheduleFile(checkOptions(storeOptions, home).out).remove(name);
}

export async function listSchedules(options: StoreOptions = {}): Promise<ScheduleStatus[]> {
  const home = checkOptions(storeOptions, options);
  const file = new ScheduleFile(home.out);
  const { valid, broken } = await file.read();
  const store = await openStore(home).catch((error: unknown) => {
    // There is none before the first run.
    if (!(error instanceof UsageError)) throw error;
  });
  try {
    const statuses: ScheduleStatus[] = [];
    for (const schedule of valid) {
      const history = store ? await historyOf(store.db, schedule) : {};
      const running = history.open !== undefined && file.isClaimed(schedule);
      const about = await jobOf(schedule, home).then(describe, (error: unknown) => ({ problem: messageOf(error) }));
      statuses.push({ ...statusOf(schedule, history), running, ...about });
    }
    return [...statuses, ...broken];
  } finally {
    await store?.close();
  }
}

/** Runs schedules as they fall due. Resolves to whether every run, webhook and entry of the file went well. */
export async function runSchedules({ once, signal, onProgress, ...given }: RunSchedulesOptions = {}): Promise<boolean> {
  const home = checkOptions(storeOptions, given);
  const file = new ScheduleFile(home.out);
  if (once && !file.exists) {
    throw new UsageError(`There are no schedules in ${file.path}. Add one, or give the --out that it was given.`);
  }
  const names = (await file.read()).valid.map(({ name }) => name);
  const log = logTo(onProgress);
  const store = await openStore(home, { create: true });
  if (!once) log(`Running the schedules in ${file.path}: ${names.join(', ') || 'none so far'}`);
  const runner = new Runner({ home, file, store, log, signal });
  await (once ? runner.runOnce() : runner.run()).finally(() => store.close());
  return !runner.hadErrors;
}

function statusOf(schedule: Schedule, history: RunHistory): ScheduleStatus {
  const { name, cron, timezone, every, webhook } = schedule;
  const { last } = history;
  return {
    ...{ name, cron, timezone, every },
    webhook: webhook && new URL(webhook).host,
    next: dueAt(schedule, history)?.toISOString(),
    last: last ? { ...fromJson<RunResult>(last.result), webhook: last.webhook } : null,
  };
}

function describe({ command, options: { urls = [], out }, queue }: ScheduledJob): { command: string } {
  const more = urls.length > 1 && `and ${urls.length - 1} more`;
  return { command: [command, urls[0], more, queue && '--queue', `--out ${out}`].filter(Boolean).join(' ') };
}
