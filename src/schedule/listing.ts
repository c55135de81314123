import { messageOf, UsageError } from '../errors.js';
import { fromJson } from '../store/json.js';
import { openStore, type StoreLocation } from '../store/open.js';
import { type History, historyOf, type ScheduleRun } from '../store/schedules.js';
import { type Schedule, ScheduleFile } from './definitions.js';
import type { Job } from './job.js';
import type { RunResult } from './result.js';
import { dueAt } from './runner.js';

/** A schedule as it may be shown: without its command's options or its webhook's path, which may be secret. */
export interface Listing extends Pick<Schedule, 'name' | 'cron' | 'timezone' | 'every'> {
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

export async function listSchedules(
  home: StoreLocation,
  jobOf: (schedule: Schedule) => Promise<Job>,
): Promise<Listing[]> {
  const file = new ScheduleFile(home.out);
  const { valid, broken } = await file.read();
  const store = await openStore(home).catch((error: unknown) => {
    // There is none before the first run.
    if (!(error instanceof UsageError)) throw error;
  });
  try {
    const listings: Listing[] = [];
    for (const schedule of valid) {
      const history = store ? await historyOf(store.db, schedule) : {};
      const about = await jobOf(schedule).then(describe, (error: unknown) => ({ problem: messageOf(error) }));
      listings.push({
        ...listingOf(schedule, history),
        running: history.open !== undefined && file.isClaimed(schedule),
        ...about,
      });
    }
    return [...listings, ...broken];
  } finally {
    await store?.close();
  }
}

function listingOf(schedule: Schedule, history: History): Listing {
  const { name, cron, timezone, every, webhook } = schedule;
  const { last } = history;
  return {
    ...{ name, cron, timezone, every },
    webhook: webhook && new URL(webhook).host,
    next: dueAt(schedule, history)?.toISOString(),
    last: last ? { ...fromJson<RunResult>(last.result), webhook: last.webhook } : null,
  };
}

function describe({ command, options, queue }: Job): { command: string } {
  const [first, ...more] = 'urls' in options ? options.urls : [];
  const parts = [
    command,
    first,
    more.length > 0 && `and ${more.length} more`,
    queue && '--queue',
    `--out ${options.out}`,
  ];
  return { command: parts.filter(Boolean).join(' ') };
}
