import { Command, CommanderError } from 'commander';
import { DeeptrawlError, messageOf, RunStopped, UsageError } from '../errors.js';
import { printable } from '../output/terminal.js';
import { VERSION } from '../version.js';
import { demoCommand } from './demo.js';
import { EXIT } from './exit.js';
import { inspectCommand } from './inspect.js';
import { mcpCommand } from './mcp.js';
import { publishCommand } from './publish.js';
import { runCommands } from './run.js';
import { scheduleCommand } from './schedule.js';
import { storeCommands } from './store-commands.js';
import { workerCommand } from './worker.js';

/** Each adds its command, and imports the work behind it only when it runs. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  runCommands,
  inspectCommand,
  storeCommands,
  publishCommand,
  scheduleCommand,
  workerCommand,
  mcpCommand,
  demoCommand,
];

export async function main(argv: readonly string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    process.exit(error.code === 'EPIPE' ? EXIT.done : report(error));
  });
  // A limit on file size should fail the write, as a full disk does, and not end the process.
  process.on('SIGXFSZ', () => undefined);
  try {
    await buildProgram().parseAsync(argv);
  } catch (error) {
    process.exitCode = report(error);
  }
}

export function buildProgram(): Command {
  const program = new Command('deeptrawl')
    .description('Gets the records behind search forms, and says whether it got them all.')
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride();
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}

/** Prints an error as one message, and returns its exit code. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  if (error instanceof RunStopped) {
    console.error(error.message);
    return error.reason === 'limit' ? EXIT.done : EXIT.interrupted;
  }
  const message = messageOf(error).split('\n').map(printable).join('\n');
  if (error instanceof DeeptrawlError) console.error(`error: ${message}`);
  else if (process.env.DEEPTRAWL_DEBUG) console.error(error);
  else console.error(`error: ${message}\nThis is a fault in deeptrawl. Set DEEPTRAWL_DEBUG=1 to see where it arose.`);
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
}
