import type { Command } from 'commander';
import type { PageFindings } from '../engine/inspect-file.js';
import type { UrlFindings } from '../engine/inspect-url.js';
import { DeeptrawlError, SiteBlocked, UsageError } from '../errors.js';
import { printable, printableJson } from '../output/terminal.js';
import { EXIT } from './exit.js';
import { addFormFlags, addTrafficFlags, example, optionsFrom } from './flags.js';
import { watched } from './watch.js';

interface Flags {
  readonly json?: boolean;
  readonly form?: string;
  readonly records?: string;
  readonly field?: Record<string, string>;
}

const NOTHING: PageFindings = { forms: [], records: [], next: null };

export function inspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('show what deeptrawl sees in a page, and what it would do')
    .argument('<url-or-file...>', 'addresses, or saved pages')
    .option('--json', 'print one line of JSON for each argument');
  addTrafficFlags(addFormFlags(command))
    .addHelpText(
      'after',
      example('deeptrawl inspect https://parts.example/stock', 'deeptrawl inspect --json saved.html'),
    )
    .action(inspect);
}

async function inspect(targets: readonly string[], flags: Flags): Promise<void> {
  const urls = targets.filter((target) => /^[a-z]+:\/\//i.test(target));
  const { inspectFile } = await import('../engine/inspect-file.js');
  const readFile = (path: string): Promise<PageFindings> =>
    inspectFile(path, { ...flags, fields: flags.field }, !flags.json);
  if (urls.length === 0) return printEach(targets, flags, readFile);

  const { formOptionsOf, harvestOptions } = await import('../input/options.js');
  const options = await optionsFrom(harvestOptions, { ...flags, urls });
  const [{ withWeb }, { inspectUrl }] = await Promise.all([
    import('../engine/web.js'),
    import('../engine/inspect-url.js'),
  ]);
  await watched(true, (controls) =>
    withWeb(options, controls, (web) =>
      printEach(targets, flags, (target) =>
        urls.includes(target) ? inspectUrl(web, new URL(target).href, formOptionsOf(options)) : readFile(target),
      ),
    ),
  );
}

/** One that fails stops no other, and still gets its line of JSON. */
async function printEach(targets: readonly string[], { json }: Flags, read: (target: string) => Promise<UrlFindings>) {
  const { inspectionOf } = await import('./inspection.js');
  for (const target of targets) {
    try {
      const findings = await read(target);
      console.log(json ? printableJson(findings) : inspectionOf(target, findings));
    } catch (error) {
      if (!(error instanceof DeeptrawlError)) throw error;
      console.error(`error: ${printable(error.message)}`);
      if (json) console.log(printableJson({ ...NOTHING, error: error.message }));
      const partly = targets.length > 1 || error instanceof SiteBlocked;
      process.exitCode = error instanceof UsageError ? EXIT.usage : partly ? EXIT.partial : EXIT.failed;
    }
  }
}
