import { styleText } from 'node:util';
import type { Command } from 'commander';
import type { SearchHit } from '../output/search/search.js';
import { printable, printableJson } from '../output/terminal.js';
import { addStoreFlags, callWith, example, number } from './flags.js';
import { watchedTask } from './watch.js';

export function searchCommand(program: Command): void {
  const command = program
    .command('search')
    .description('find the records and pages that hold all of the words')
    .argument('<words...>', 'plain text: no character has a special meaning')
    // A word may begin with a dash.
    .allowUnknownOption()
    .option('--limit <n>', 'show at most this many (default: 10)', number)
    .option('--json', 'print one JSON object for each');
  addStoreFlags(command)
    .addHelpText(
      'after',
      example('deeptrawl search brass valve --out stock', 'deeptrawl search 北京 --json --limit 50'),
    )
    .action((words: string[], flags: { json?: boolean }) => runSearch(words.join(' '), flags));
}

async function runSearch(query: string, flags: { json?: boolean }): Promise<void> {
  const { search } = await import('../engine/read.js');
  const hits = await watchedTask('Indexed', (controls) => callWith({ ...flags, query, ...controls }, search));
  if (flags.json) for (const hit of hits) console.log(printableJson(hit));
  else if (hits.length > 0) console.log(await listing(hits, query));
  else console.error(`Nothing holds all of these words: ${printable(query)}`);
}

async function listing(hits: readonly SearchHit[], query: string): Promise<string> {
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
