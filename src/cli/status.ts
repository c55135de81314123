import type { Command } from 'commander';
import type { Status } from '../engine/status.js';
import { fleetRows } from '../output/fleet-summary.js';
import { counted, figure, printableJson, type Row, table } from '../output/terminal.js';
import { addStoreFlags, callWith, example } from './flags.js';

export function statusCommand(program: Command): void {
  addStoreFlags(program.command('status').description('show what is downloaded, waiting, left out and behind forms'))
    .option('--json', 'print it as JSON')
    .addHelpText('after', example('deeptrawl status --out site'))
    .action(async (flags: { json?: boolean }) => {
      const found = await callWith(flags, (await import('../engine/status.js')).status);
      console.log(flags.json ? printableJson(found) : table(await rowsOf(found)));
    });
}

async function rowsOf(status: Status): Promise<Row[]> {
  const { accountRows } = await import('../output/crawl-summary.js');
  const { verdictText } = await import('../output/summary.js');
  const { sources, waiting, records, unseen } = status.forms;
  const rest = unseen === null ? 'no estimate of the rest' : `about ${figure(unseen)} still unseen`;
  const harvested = `${counted(records, 'record')} from ${counted(sources.length, 'form')}, ${rest}`;
  return [
    ...accountRows(status),
    [
      'Forms',
      `${sources.length > 0 ? harvested : 'none harvested'}${waiting > 0 ? `; ${figure(waiting)} waiting` : ''}`,
    ],
    ...sources.map(
      (one): Row => ['', `${one.source}: ${figure(one.records)}, ${verdictText(one.coverage, one.records)}`],
    ),
    ...(status.fleet ? fleetRows(status.fleet) : []),
  ];
}
