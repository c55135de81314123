import { resolve } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../errors.js';
import type { RunOptions } from '../input/options.js';
import type { Order } from '../schedule/queue/order.js';
import { exitCodeOf } from './exit.js';
import { optionsFrom } from './flags.js';
import { isQueued, type QueueFlags, runQueued } from './queue.js';
import { RUN_COMMANDS, type RunCommand } from './run-commands.js';
import { watched } from './watch.js';

export type RunFlags = QueueFlags & { readonly urls?: string };
export type CommandOptions = RunOptions & { readonly urls?: string[] };

export function runCommands(program: Command): void {
  for (const definition of RUN_COMMANDS) {
    const command = definition.declare(program.command(definition.name));
    command.action(async () => {
      const flags = command.opts<RunFlags>();
      const options = await commandOptions(definition, command, flags);
      if (!isQueued(flags)) return runAndSummarize(definition, options, flags.quiet);
      if (!flags.wait && ('require' in options || 'minRecords' in options)) {
        throw new UsageError('--require and --min-records need the result. With --queue, add --wait.');
      }
      return runQueued({ command: definition.name, options } as Order, flags);
    });
  }
}

/** The checked options of a parsed command. The file of `--urls` is looked for in `directory`. */
export async function commandOptions(
  definition: RunCommand,
  command: Command,
  flags: RunFlags,
  directory?: string,
): Promise<CommandOptions> {
  const schema = await definition.schema();
  if (command.registeredArguments.length === 0) return optionsFrom(schema, flags);
  const file = flags.urls && directory ? resolve(directory, flags.urls) : flags.urls;
  const listed = file ? await (await import('../input/files.js')).readUrlList(file) : [];
  return optionsFrom(schema, { ...flags, urls: [...command.args, ...listed] });
}

/** Prints the summary, or under `quiet` only what went wrong, and sets the exit code. */
export async function runAndSummarize(definition: RunCommand, options: CommandOptions, quiet?: boolean): Promise<void> {
  const whole = await watched(quiet, (controls) => definition.run({ ...options, ...controls }));
  const { errorLines, ownPart, summaryOf } = await import('../output/run-summary.js');
  const report = ownPart(whole, options.urls);
  const text = quiet ? errorLines(report) : summaryOf(report, options.out, definition.name);
  if (text) console.error(text);
  const pages = report.refresh ?? report.crawl;
  const failed = report.sources.some(({ failures }) => failures > 0) || Boolean(pages?.failures);
  process.exitCode = exitCodeOf(report, failed || report.stopped === 'blocked');
}
