import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { describe, onTestFinished } from 'vitest';
import { status } from '../../../src/engine/status.js';
import type { SeenRequest } from '../../sites/server.js';
import { POSTGRES, scratchLocation } from '../../store/databases.js';
import { inBackground, until } from '../background.js';

const SIGN = new URL('sign-requests.mjs', import.meta.url).href;

export function onPostgres(title: string, tests: () => void): void {
  if (!POSTGRES) console.warn(`Skipping "${title}": DEEPTRAWL_TEST_POSTGRES is not set. See .ci/services.`);
  describe.skipIf(!POSTGRES)(title, tests);
}

export async function scratchFleet() {
  const { out, store = '' } = await scratchLocation('postgres');
  const fleet = async () => (await status({ store })).fleet ?? { workers: [], orders: [] };
  return {
    out,
    store,
    fleet,
    /** For a command that hands its sites to this fleet. */
    flags: ['--queue', '--store', store, '--out', out, '--delay', '0'],
    startWorker: async (...flags: string[]) => {
      const worker = inBackground(['worker', '--store', store, ...flags], ['--import', SIGN]);
      await until(() => worker.log().includes('sites at once'));
      return worker;
    },
  };
}

/** The workers that asked a site, in turn. Two that asked at the same time would alternate. */
export const turnsAt = ({ requests }: { requests: readonly SeenRequest[] }): number[] =>
  requests.map(({ headers }) => Number(headers['x-worker'])).filter((pid, i, all) => pid !== all[i - 1]);

/** Another address for a store, whose connections a test can cut. */
export async function lineTo(store: string) {
  const { hostname, port } = new URL(store);
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(port || 5432), hostname);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => undefined));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const line = {
    url: Object.assign(new URL(store), { host: `127.0.0.1:${(server.address() as AddressInfo).port}` }).href,
    cuts: 0,
    cut() {
      isCut = true;
      line.cuts++;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => (isCut = false),
  };
  onTestFinished(() => (line.cut(), void server.close()));
  return line;
}
