import type { Status } from '../engine/status.js';
import { accountRows } from '../output/crawl-summary.js';
import { fleetRows } from '../output/fleet-summary.js';
import { verdictText } from '../output/summary.js';
import { counted, figure, joined, type SummaryRow } from '../output/terminal.js';

export function statusRows(status: Status): SummaryRow[] {
  const { sources, waiting, records, unseen } = status.forms;
  const rest = unseen === null ? 'no estimate of the rest' : `about ${figure(unseen)} still unseen`;
  const harvested = `${counted(records, 'record')} from ${counted(sources.length, 'form')}, ${rest}`;
  const each = sources.map((one) => `${one.source}: ${figure(one.records)}, ${verdictText(one.coverage, one.records)}`);
  return [
    ...accountRows(status),
    [
      'Forms',
      joined([sources.length > 0 ? harvested : 'none harvested', waiting && `${figure(waiting)} waiting`], '; '),
    ],
    ...each.map((text): SummaryRow => ['', text]),
    ...(status.fleet ? fleetRows(status.fleet) : []),
  ];
}
