import { sum } from '../collections.js';
import type { FleetStatus, OrderStatus, WorkerStatus } from '../store/fleet/status.js';
import type { SourceReport } from './report.js';
import { counted, figure, type SummaryRow } from './terminal.js';

const ENDINGS = {
  limit: 'stopped at its limit',
  interrupted: 'cancelled',
  blocked: 'finished',
  coverage: 'finished',
  finished: 'finished',
};

export function sitesText({ sites, requests }: OrderStatus): string {
  const states = Object.entries(sites).filter(([, count]) => count > 0);
  const total = sum(states, ([, count]) => count);
  const parts = states.map(([state, count]) => `${figure(count)} ${state}`).join(', ');
  return `${counted(total, 'site')}${parts && ` (${parts})`}, ${counted(requests, 'request')}`;
}

export function orderRows(order: OrderStatus): SummaryRow[] {
  const { id, command, stopped, errors } = order;
  return [
    [`Order ${id}`, `${command}, ${stopped ? ENDINGS[stopped] : 'under way'}: ${sitesText(order)}`],
    ...errors.map(({ site, error }): SummaryRow => ['', site ? `${site}: ${error}` : error]),
  ];
}

function workerRow({ name, alive, sites }: WorkerStatus): SummaryRow {
  const held = sites.map(({ site, requests }) => `${site} (${counted(requests, 'request')})`).join(', ');
  return ['', `${name}${alive ? '' : ' (silent)'}: ${held || 'idle'}`];
}

export function fleetRows({ workers, orders }: FleetStatus): SummaryRow[] {
  const alive = workers.filter((worker) => worker.alive).length;
  return [
    ['Workers', `${alive > 0 ? figure(alive) : 'none'} running`],
    ...workers.map(workerRow),
    ...orders.flatMap(orderRows),
  ];
}

/** What went wrong with a form, if anything did. */
export function troubleOf({ source, error, failures, stopped }: SourceReport): string | undefined {
  if (failures === 0 && stopped !== 'blocked') return undefined;
  return `${source}: ${error ?? `${counted(failures, 'query or page', 'queries or pages')} kept failing`}`;
}
