import { type Command, InvalidArgumentError } from 'commander';
import type { z } from 'zod';
import { UsageError } from '../errors.js';
import { parseDuration } from '../input/duration.js';

/** The options whose flags have shorter names. */
const OPTION_OF_FLAG = new Map([
  ['delay', 'delayMs'],
  ['maxTime', 'maxTimeMs'],
  ['retain', 'retainMs'],
  ['header', 'headers'],
  ['field', 'fields'],
  ['lease', 'leaseMs'],
]);
/** These concern only the command line. */
const NO_OPTIONS = ['quiet', 'json', 'queue', 'wait'];

/** Whether the number will do is the schema's business. */
export const number = (text: string): number => (text.trim() ? Number(text) : NaN);

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('Give a time such as 90s, 15m, 6h or 30d.');
  return ms;
}

/** Commander would repeat a wrong argument in its message, and a header may be a secret. */
export const pairs =
  (flag: string, separator: string, shape: string) =>
  (text: string, earlier: Record<string, string> = {}): Record<string, string> => {
    const at = text.indexOf(separator);
    if (at < 1) throw new UsageError(`${flag} must look like ${shape}.`);
    return { ...earlier, [text.slice(0, at).trim()]: text.slice(at + 1).trim() };
  };

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

const extensions = (text: string): string[] =>
  text.split(',').map((type) => type.trim().replace(/^\./, '').toLowerCase());

export const example = (...lines: string[]): string => `\nExample:\n${lines.map((line) => `  $ ${line}`).join('\n')}`;

export function addStoreFlags(command: Command): Command {
  return command
    .option('--out <dir>', 'the output folder (default: deeptrawl-out)')
    .option('--store <url>', 'keep the store in PostgreSQL: postgres://…');
}

/** For every command that talks to sites. */
export function addTrafficFlags(command: Command): Command {
  return command
    .optionsGroup('Traffic:')
    .option('--max-requests <n>', 'stop after this many requests', number)
    .option('--max-time <time>', 'stop after this long: 90s, 15m, 6h', duration)
    .option('--delay <ms>', 'between requests to a host (default: 1000)', number)
    .option('--concurrency <n>', 'requests in flight to a host (default: 2)', number)
    .option('--ignore-robots', "disregard robots.txt, with the site owner's permission")
    .option('--user-agent <text>', 'how to introduce yourself')
    .option(
      '--header <name:value>',
      'send this to the sites named; repeatable',
      pairs('--header', ':', '"Name: value"'),
    )
    .option('--proxy <url>', 'an HTTP proxy for all requests, or env to obey HTTP_PROXY, HTTPS_PROXY and NO_PROXY')
    .option('--login <url>', 'sign in here, with DEEPTRAWL_USERNAME and DEEPTRAWL_PASSWORD')
    .option('--steps <file>', "replay a recording from Chrome's Recorder panel to reach the form")
    .option('--storage-state <file>', 'cookies and local storage, as Playwright saves them')
    .option('--browser <path>', 'the Chromium, Chrome or Edge to use')
    .option('--browser-only', 'never switch to plain HTTP')
    .option('--headed', 'show the browser')
    .optionsGroup('Options:');
}

/** For every command that talks to sites and keeps what it gets. */
export function addRunFlags(command: Command): Command {
  addStoreFlags(command)
    .option('--archive', 'keep every request and reply, for WARC export')
    .option('--retain <time>', 'forget versions older than this: 90d (default: keep all)', duration)
    .option('--quiet', 'print only errors');
  return addTrafficFlags(command);
}

/** What decides which form is asked, and how. */
export function addFormFlags(
  command: Command,
  seeds = 'first keywords: a list, a CSV or xlsx table, or the name of a shipped one',
): Command {
  return command
    .option('--set <name=value>', 'pin an input, by its name or label; repeatable', pairs('--set', '=', 'NAME=VALUE'))
    .option('--seeds <file>', seeds)
    .option('--form <css>', 'the search form, if the guess is wrong')
    .option('--records <css>', 'the records, if the guess is wrong')
    .option('--next <css>', 'what leads to the next page, if the guess is wrong; or scroll, or none')
    .option(
      '--field <name=css>',
      'add a field from within each record: CSS or CSS@attribute; repeatable',
      pairs('--field', '=', 'NAME=CSS'),
    )
    .option('--total <words>', 'the total, if the guess is wrong: "# results"')
    .option('--accept-terms', 'accept a terms page that stands before the form');
}

/** What decides how much of a form is taken. */
export function addHarvestFlags(command: Command): Command {
  return command
    .option('--details', "add the fields of each record's own page")
    .option('--trust-links', 'follow links that say the same in every row: they change nothing')
    .option('--download <types>', 'save the files that records link to: pdf,docx', extensions)
    .option('--coverage <share>', 'the estimated share at which keyword mining stops (default: 0.99)', number);
}

export const addRequirementFlags = (command: Command): Command =>
  command
    .option('--require <verdict>', 'exit with 4 unless the verdict is this: complete')
    .option('--min-records <n>', 'exit with 4 if fewer records are found', number);

/** Calls a function of the library with a command's flags as its options. A wrong one is named by its flag. */
export async function callWith<T>(flags: object, call: (options: never) => T | Promise<T>): Promise<T> {
  const { OptionError } = await import('../input/options.js');
  const given = Object.entries(flags)
    .filter(([name]) => !NO_OPTIONS.includes(name))
    .map(([name, value]): [string, unknown] => [OPTION_OF_FLAG.get(name) ?? name, value]);
  try {
    // The library checks its options itself.
    return await call(Object.fromEntries(given) as never);
  } catch (error) {
    throw error instanceof OptionError ? new UsageError(`${flagOf(error.option)} ${error.problem}`) : error;
  }
}

/** Checks a command's flags as the library's options. */
export async function optionsFrom<Schema extends z.ZodType>(schema: Schema, flags: object): Promise<z.output<Schema>> {
  const { checkOptions } = await import('../input/options.js');
  return callWith(flags, (options) => checkOptions(schema, options));
}

function flagOf(option: string): string {
  if (option === 'urls') return 'URL';
  if (option === 'name') return 'The name';
  const flag = [...OPTION_OF_FLAG].find(([, name]) => name === option)?.[0] ?? option;
  return `--${flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
