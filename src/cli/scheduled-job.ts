import { resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import { UsageError } from '../errors.js';
import { crawlOptions, refreshOptions } from '../input/crawl-options.js';
import { harvestOptions } from '../input/options.js';
import type { Definition } from '../schedule/definitions.js';
import type { Job } from '../schedule/job.js';
import { checkQueueable } from '../schedule/queue/order.js';
import type { StoreLocation } from '../store/open.js';
import { crawlCommand } from './crawl.js';
import { optionsFrom, urlsFrom } from './flags.js';
import { harvestCommand } from './harvest.js';
import { isQueued, type QueueFlags } from './queue.js';
import { refreshCommand } from './refresh.js';

const SCHEDULABLE = new Map([
  ['harvest', harvestCommand],
  ['crawl', crawlCommand],
  ['refresh', refreshCommand],
]);

type Flags = QueueFlags & { readonly urls?: string };

/** Reads a schedule's command as the command line would. Without an --out or a --store, it takes those of `home`. */
export async function jobOf({ command: words, directory = '.' }: Definition, home: StoreLocation): Promise<Job> {
  const command = parse(words);
  const flags = { store: home.store, out: resolve(home.out), ...command.opts<Flags>() };
  const place = { directory: resolve(directory), queue: isQueued(flags) };
  if (command.name() === 'refresh')
    return { ...place, command: 'refresh', options: await optionsFrom(refreshOptions, flags) };
  const given = { ...flags, urls: await urlsFrom(command.args, flags.urls && resolve(directory, flags.urls)) };
  const order =
    command.name() === 'crawl'
      ? ({ command: 'crawl', options: await optionsFrom(crawlOptions, given) } as const)
      : ({ command: 'harvest', options: await optionsFrom(harvestOptions, given) } as const);
  if (place.queue) checkQueueable(order);
  return { ...place, ...order };
}

function parse([name = '', ...words]: readonly string[]): Command {
  const silent = { writeOut: () => undefined, writeErr: () => undefined };
  const program = new Command().exitOverride().configureOutput(silent).helpOption(false);
  SCHEDULABLE.get(name)?.(program);
  const [command] = program.commands;
  if (!command) throw new UsageError('The command to schedule must start with harvest, crawl or refresh.');
  try {
    return command.action(() => undefined).parse(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // The value of a misspelled option may be a secret.
    const problem = error.message.replace(/^error: /, '').replace(/(unknown option '[^=]*)=.*/s, "$1'");
    throw new UsageError(`In the scheduled command: ${problem}`);
  }
}
