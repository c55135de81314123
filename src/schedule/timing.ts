import { Cron } from 'croner';
import { messageOf } from '../errors.js';
import { parseDuration } from '../input/duration.js';
import { OptionError } from '../input/options.js';

const INTERVAL_MS = { shortest: 1000, longest: 366 * 86_400_000 };

export interface Timing {
  readonly cron?: string;
  /** The zone of `cron`. Without one it is the machine's. */
  readonly timezone?: string;
  readonly every?: string;
  /** When the schedule was added, in ISO 8601. Intervals count from here. */
  readonly added?: string;
}

/** When the run after the one that started at `lastStart` is due. Undefined if never. */
export type Calendar = (lastStart?: Date) => Date | undefined;

/** However many times were missed, only the first is due: the run that makes it up starts after them all. */
export function calendarOf({ cron, timezone, every, added }: Timing): Calendar {
  const origin = new Date(added ?? 0);
  if (cron !== undefined && every !== undefined) throw new OptionError('every', 'cannot be combined with cron.');
  if (cron !== undefined) {
    const pattern = patternOf(cron, timezone);
    return (lastStart) => pattern.nextRun(lastStart ?? origin) ?? undefined;
  }
  if (every === undefined) throw new OptionError('cron', 'is missing: give a pattern, or an interval with --every.');
  if (timezone !== undefined) throw new OptionError('timezone', 'applies only to a cron pattern.');
  const interval = intervalOf(every);
  return (lastStart) => {
    const passed = lastStart ? Math.floor((lastStart.getTime() - origin.getTime()) / interval) + 1 : 0;
    return new Date(origin.getTime() + passed * interval);
  };
}

function intervalOf(every: string): number {
  const ms = parseDuration(every) ?? 0;
  if (ms >= INTERVAL_MS.shortest && ms <= INTERVAL_MS.longest) return ms;
  throw new OptionError('every', 'must be a time from 1s to 366d, such as 30m, 6h or 7d.');
}

function patternOf(cron: string, timezone?: string): Cron {
  if (timezone !== undefined && !isTimeZone(timezone)) {
    throw new OptionError('timezone', `must be a zone such as Europe/Berlin or UTC, and "${timezone}" is none.`);
  }
  try {
    // Croner would take this for a single date.
    if (cron.includes(':')) throw new Error('it holds a colon');
    // As in Vixie cron, a list of hours is also made up after a skipped hour, and runs once in a repeated one.
    const pattern = new Cron(cron, { timezone, mode: '5-or-6-parts', fixedTimeRule: 'no-wildcard' });
    if (!pattern.nextRun()) throw new Error('no date matches it');
    return pattern;
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: |\.$/g, '');
    throw new OptionError('cron', `must be a pattern such as "0 6 * * *": ${cause}.`);
  }
}

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}
