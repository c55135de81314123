// A schedule keeps its command as the words that were typed, so every flag of every run command works in one.
import { resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import { isQueued } from '../cli/queue.js';
import { type CommandOptions, commandOptions, type RunFlags } from '../cli/run.js';
import { RUN_COMMANDS, type RunCommand } from '../cli/run-commands.js';
import { UsageError } from '../errors.js';
import type { StoreLocation } from '../store/open.js';
import type { Definition } from './definitions.js';
import { checkQueueable, type Order } from './queue/order.js';

/** A schedule's command, read and checked. */
export interface ScheduledJob {
  readonly command: string;
  readonly options: CommandOptions;
  readonly queue: boolean;
  /** Where its relative paths start. */
  readonly directory: string;
}

/** Only the commands that workers can carry out have `--queue`. */
export const orderOf = ({ command, options }: ScheduledJob): Order => ({ command, options }) as Order;

export function runCommandNamed(name?: string): RunCommand {
  const found = RUN_COMMANDS.find((command) => command.name === name);
  if (found) return found;
  const names = RUN_COMMANDS.map((command) => command.name).join(', ');
  throw new UsageError(`The command to schedule must start with ${names.replace(/, (\w+)$/, ' or $1')}.`);
}

/** Reads a schedule's command as the command line would. Without an --out or a --store, it takes those of `home`. */
export async function jobOf(schedule: Definition, home: StoreLocation): Promise<ScheduledJob> {
  const { command: words, directory = '.', fullEvery } = schedule;
  const definition = runCommandNamed(words[0]);
  const command = parse(definition, words.slice(1));
  const flags = { store: home.store, out: resolve(home.out), ...command.opts<RunFlags>() };
  const options = await commandOptions(definition, command, flags, directory);
  const job = { command: definition.name, options, queue: isQueued(flags), directory: resolve(directory) };
  if (fullEvery && !command.options.some(({ long }) => long === '--only-new')) {
    throw new UsageError(`--full-every needs a command that has --only-new, and ${definition.name} has none.`);
  }
  if (job.queue) checkQueueable(orderOf(job));
  return job;
}

/** One turn of a schedule that has `fullEvery`. A look for new records is never complete, so only a full one must be. */
export function alternated(job: ScheduledJob, isFull: boolean): ScheduledJob {
  const changed = isFull ? { onlyNew: false } : { onlyNew: true, require: undefined };
  return { ...job, options: { ...job.options, ...changed } };
}

/** The schedule with its `headerEnv` read from this process's environment, as `--header` flags. */
export function withEnvHeaders(schedule: Definition): Definition {
  const flags = Object.entries(schedule.headerEnv ?? {}).flatMap(([header, variable]) => {
    const value = process.env[variable];
    if (!value) throw new UsageError(`Set ${variable} where the schedules run: it holds the ${header} header.`);
    return ['--header', `${header}: ${value}`];
  });
  return { ...schedule, command: schedule.command.toSpliced(1, 0, ...flags) };
}

function parse(definition: RunCommand, words: readonly string[]): Command {
  const silent = { writeOut: () => undefined, writeErr: () => undefined };
  const command = definition.declare(new Command(definition.name).exitOverride().configureOutput(silent));
  try {
    return command.helpOption(false).parse(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // The value of a misspelled option may be a secret.
    const problem = error.message.replace(/^error: /, '').replace(/(unknown option '[^=]*)=.*/s, "$1'");
    throw new UsageError(`In the scheduled command: ${problem}`);
  }
}
