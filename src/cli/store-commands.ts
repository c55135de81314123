// The commands that work from a store alone. Each calls the library's function for it, and prints the result.
import { once } from 'node:events';
import { styleText } from 'node:util';
import { type Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../errors.js';
import { parseDuration } from '../input/duration.js';
import { changeText } from '../output/change-text.js';
import type { SearchHit } from '../output/search/search.js';
import { printable, printableJson, table } from '../output/terminal.js';
import { addStoreFlags, callWith, example, number } from './flags.js';
import { watchedTask } from './watch.js';

const BINARY_FORMATS = ['xlsx', 'sqlite', 'parquet', 'warc'];

interface Flags {
  readonly json?: boolean;
}

const library = () => import('../engine/read.js');

export function storeCommands(program: Command): void {
  const command = (name: string, description: string, ...examples: string[]): Command =>
    addStoreFlags(program.command(name).description(description)).addHelpText(
      'after',
      example(...examples.map((flags) => `deeptrawl ${name} ${flags}`)),
    );

  command('status', 'show what is downloaded, waiting, left out and behind forms', '--out site')
    .option('--json', 'print it as JSON')
    .action(async (flags: Flags) => {
      const status = await callWith(flags, (await import('../engine/status.js')).status);
      console.log(flags.json ? printableJson(status) : table((await import('./status-rows.js')).statusRows(status)));
    });

  command('changes', 'list the records that the latest harvest found added, changed or removed', '--since 7d')
    .option('--since <time>', 'all changes since a date, or of the last 24h, 7d, …', since)
    .option('--json', 'print the lines of changes.jsonl')
    .action(printChanges);

  command('columns', 'rewrite the output folder with the columns in its template.json, and list them', '--out stock')
    .option('--json', 'print a line of JSON for each source')
    .action(printColumns);

  command('search', 'find the records and pages that hold all of the words', 'brass valve', '北京 --json --limit 50')
    .argument('<words...>', 'plain text: no character has a special meaning')
    // A word may begin with a dash.
    .allowUnknownOption()
    .option('--limit <n>', 'show at most this many (default: 10)', number)
    .option('--json', 'print one JSON object for each')
    .action((words: string[], flags: Flags) => printHits(words.join(' '), flags));

  command('export', 'write the records, the pages or the archive to a file', '--format xlsx --to stock.xlsx')
    .option('--format <name>', 'jsonl (default), csv, xlsx, sqlite, parquet or warc')
    .option('--pages', "a crawl's pages instead of the records (default where no form was harvested)")
    .option('--bare', 'leave out the columns that say how and when each row was found')
    .option('--to <file>', 'write here instead of to standard output; a WARC named *.gz is compressed')
    .action(runExport);
}

function since(text: string): Date {
  // A bare number could be a year as well as seconds, and 01/02/2026 could be either day.
  const ago = /[a-z]$/i.test(text) ? parseDuration(text) : undefined;
  if (ago !== undefined) return new Date(Math.max(0, Date.now() - ago));
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text))) return new Date(text);
  throw new InvalidArgumentError('Give a date such as 2026-03-01, or a time span such as 7d.');
}

async function printChanges(flags: Flags): Promise<void> {
  const { changes } = await library();
  await callWith(flags, async (options) => {
    let count = 0;
    for await (const one of changes(options)) {
      count++;
      const parts = [one.at.slice(0, 16).replace('T', ' '), one.change.padEnd(7), one.url ?? one.id, changeText(one)];
      const line = flags.json ? printableJson(one) : printable(parts.join('  '));
      if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
    }
    if (count === 0 && !flags.json) console.error('No changes.');
  });
}

async function printColumns(flags: Flags): Promise<void> {
  const { sources } = await callWith(flags, (await library()).applyColumns);
  const { columnRows } = await import('../output/summary.js');
  for (const { source, columns, warnings } of sources) {
    const rows = columnRows({ source, columns, warnings });
    console.log(flags.json ? printableJson({ source, columns, warnings }) : table(rows));
  }
}

async function printHits(query: string, flags: Flags): Promise<void> {
  const { search } = await library();
  const hits = await watchedTask('Indexed', (controls) => callWith({ ...flags, query, ...controls }, search));
  if (flags.json) for (const hit of hits) console.log(printableJson(hit));
  else if (hits.length > 0) console.log(await hitList(hits, query));
  else console.error(`Nothing holds all of these words: ${printable(query)}`);
}

async function hitList(hits: readonly SearchHit[], query: string): Promise<string> {
  const { highlighted } = await import('../output/search/snippet.js');
  const terms = (await import('../output/search/terms.js')).queryTerms(query);
  const bold = (word: string): string => (process.stdout.isTTY ? styleText('bold', word) : word);
  const blocks = hits.map(({ title, url, source, snippet }, index) => {
    const [heading, text] = [title, snippet].map((line) => highlighted(printable(line), terms, bold));
    const lines = [heading, printable(url ?? source ?? ''), text].filter(Boolean);
    return `${`${index + 1}.`.padEnd(3)} ${lines.join('\n    ')}`;
  });
  return blocks.join('\n\n');
}

async function runExport(flags: { readonly format?: string; readonly to?: string }): Promise<void> {
  const { format = '', to = process.stdout } = flags;
  if (to === process.stdout && to.isTTY && BINARY_FORMATS.includes(format)) {
    throw new UsageError(`The ${format} format is binary. Give --to FILE, or redirect the output.`);
  }
  const { exportData } = await library();
  await watchedTask('Exported', (controls) => callWith({ ...flags, to, ...controls }, exportData));
}
