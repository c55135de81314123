import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { withStore } from '../../../src/store/open.js';
import { runCli } from '../../cli/run.js';
import { parseLines, readJson, readLines, scratchFolder } from '../../folders.js';
import { serve } from '../../sites/server.js';
import { itemAt, serveWarehouse } from '../../sites/warehouse.js';
import { until } from '../background.js';
import { onPostgres, scratchFleet, turnsAt } from './harness.js';

onPostgres('queued harvests', () => {
  test('three workers take a dozen sites, one is killed midway, and every record arrives once', async () => {
    const { out, store, flags, fleet, startWorker } = await scratchFleet();
    const workers = await Promise.all(['8s', '1h', '1h'].map((lease) => startWorker('--sites', '2', '--lease', lease)));
    const victim = workers[0]!.child;
    const sites = await Promise.all(Array.from({ length: 12 }, () => serveWarehouse(90)));
    let killedAt: (typeof sites)[number] | undefined;
    for (const site of sites) {
      site.state.intercept = async ({ headers, params }) => {
        if (!killedAt && Number(headers['x-worker']) === victim.pid && params.get('page') === '7') {
          killedAt = site;
          victim.kill('SIGKILL');
        }
        // Pages that come within a tenth of a second may be saved together.
        return setTimeout(60, undefined);
      };
    }

    const { code, stderr } = await runCli('harvest', ...sites.map(({ url }) => url), ...flags, '--wait');
    expect([code, stderr]).toEqual([0, expect.stringContaining('12 sites (12 done)')]);
    const expected = sites.flatMap(({ url, state }) => state.items.map((item) => `${url}item/${item.code}`));
    expect(
      readLines(out, 'records.jsonl')
        .map(({ url }) => url)
        .sort(),
    ).toEqual(expected.sort());
    expect(readJson(out, 'report.json')).toMatchObject({ stopped: 'finished', coverage: { verdict: 'complete' } });

    // A site changes hands only when its worker dies, and is then resumed, not begun again.
    for (const turns of sites.map(turnsAt)) expect(turns.slice(0, -1)).toEqual(turns.length > 1 ? [victim.pid] : []);
    expect(turnsAt(killedAt!)).toHaveLength(2);
    expect(killedAt!.requests.filter(({ params }) => params.get('page') === '5')).toHaveLength(1);
    expect(new Set(sites.flatMap(turnsAt)).size).toBe(3);

    expect((await fleet()).orders).toMatchObject([{ stopped: 'finished', sites: { done: 12 } }]);
    expect((await runCli('status', '--store', store)).stdout).toMatch(
      /^Workers +\d running\n[^]*^Order 1 +harvest, finished/m,
    );
  }, 400_000);

  test('files and secrets travel with the order, are shown nowhere, and are erased at its end', async () => {
    const { store, flags, fleet, startWorker } = await scratchFleet();
    const site = await serveWarehouse(15);
    const missing = `${site.url}nowhere`;
    const folder = scratchFolder();
    const [state, seeds] = [join(folder, 'state.json'), join(folder, 'seeds.csv')];
    writeFileSync(
      state,
      JSON.stringify({ cookies: [{ name: 'login', value: 'SECRET', domain: '127.0.0.1', path: '/', expires: -1 }] }),
    );
    writeFileSync(seeds, 'Depot\nArden');
    const command = [
      'harvest',
      site.url,
      missing,
      ...flags,
      '--storage-state',
      state,
      '--seeds',
      seeds,
      '--header',
      'X-Key: SECRET',
    ];
    const queued = [await runCli(...command), await runCli(...command)];
    expect(queued.map(({ stderr }) => stderr.split('\n')[0])).toEqual([
      'Queued 1 site as order 1.',
      'The same command is under way as order 1.',
    ]);
    const waiting = await runCli('status', '--json', '--store', store);
    expect([site.requests, JSON.parse(waiting.stdout).fleet.orders[0].sites.waiting]).toEqual([[], 1]);

    rmSync(folder, { recursive: true });
    const worked = await (await startWorker('--once')).ended;
    expect(site.requestsTo('/find')[0]?.headers).toMatchObject({ 'x-key': 'SECRET', cookie: 'login=SECRET' });
    expect((await fleet()).orders).toMatchObject([{ errors: [{ error: expect.stringContaining(missing) }] }]);
    const orders = await withStore({ out: '', store }, ({ db }) => db.selectFrom('orders').select('content').execute());
    expect([worked.code, orders]).toEqual([0, [{ content: null }]]);
    expect(JSON.stringify([queued, waiting, worked])).not.toContain('SECRET');
  });

  test('a schedule runs on the workers, and its changes reach the webhook and the reading commands', async () => {
    const { out, store, startWorker } = await scratchFleet();
    const site = await serveWarehouse(15);
    const hook = await serve(() => '');
    onTestFinished(hook.close);
    const { child } = await startWorker();
    const home = ['--out', out, '--store', store];
    await runCli(
      'schedule',
      'add',
      'stock',
      ...home,
      '--every',
      '1s',
      '--webhook',
      hook.url,
      '--',
      'harvest',
      site.url,
      '--queue',
      '--delay',
      '0',
    );
    await runCli('schedule', 'run', '--once', ...home);
    site.state.items.push(itemAt(15));
    expect((await runCli('schedule', 'run', '--once', ...home)).code).toBe(0);

    await until(() => hook.requests.length > 0);
    expect(hook.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
      { records: 16, changes: { added: 1, changed: 0 } },
    ]);
    expect(turnsAt(site)).toEqual([child.pid]);
    expect(parseLines((await runCli('changes', '--json', '--store', store)).stdout)).toMatchObject([
      { change: 'added' },
    ]);
    expect(parseLines((await runCli('export', '--store', store)).stdout)).toHaveLength(16);
    expect((await runCli('search', 'mark', '15', '--store', store)).stdout).toContain(itemAt(15).code);
  });
});

test.each([
  [['--queue'], '--queue needs a store'],
  [['--wait'], '--wait applies only together with --queue'],
  [['--queue', '--download', 'pdf'], '--download cannot be queued'],
  [['--queue', '--seeds', 'missing.csv'], 'Cannot read the seed table missing.csv'],
  [['--queue', '--template', 'missing.json'], 'There is no template file at missing.json'],
])('harvest %j is refused before the store is asked', async (flags, message) => {
  const server = await serveWarehouse(1);
  const store = flags.length > 1 ? ['--store', server.url.replace('http', 'postgres')] : [];
  expect(await runCli('harvest', server.url, ...flags, ...store)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
