import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { harvestArguments, runCli } from '../cli/run.js';
import { readJson, scratchFolder } from '../folders.js';
import { serve } from '../sites/server.js';
import { serveWarehouse } from '../sites/warehouse.js';

// Each run is a process of its own, which needs the built files.
const library: typeof import('../../src/index.js') = await import(new URL('../../dist/index.js', import.meta.url).href);

test("--require and --min-records judge the command's own source, and end with 4", async () => {
  const site = await serveWarehouse(60, { cap: 20 });
  const out = scratchFolder();
  const checks = ['--require', 'complete', '--min-records', '60', '--quiet'];
  expect(await runCli(...harvestArguments(site.url, out, ...checks))).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(readJson(out, 'report.json').unmet).toEqual([]);

  site.state.cap = 10;
  const { code, stderr } = await runCli(...harvestArguments(site.url, out, '--set', 'Depot=Arden', ...checks));
  expect([code, ...stderr.trim().split('\n')]).toEqual([
    4,
    `error: A complete harvest is required, and the verdict on ${site.url} [depot=arden] is estimated.`,
    'error: At least 60 records are required, and it found 10.',
  ]);
});

test('a schedule that falls short alerts a chat, and takes its header from the environment', async () => {
  const site = await serveWarehouse(25);
  const hook = await serve(() => ({ status: 204 }));
  onTestFinished(hook.close);
  onTestFinished(() => void vi.unstubAllEnvs());
  const out = scratchFolder();
  const command = ['harvest', site.url, '--delay', '0', '--min-records', '26'];
  const alerts = { webhook: hook.url, webhookFormat: 'discord' } as const;
  await library.addSchedule({ out, name: 'stock', every: '1s', command, ...alerts, headerEnv: { 'X-Key': 'KEY' } });
  const errors: string[] = [];
  const run = () =>
    library.runSchedules({
      out,
      once: true,
      onProgress: ({ type, message }) => type === 'error' && errors.push(message),
    });

  expect([await run(), errors, site.requests]).toEqual([false, [expect.stringContaining('Set KEY')], []]);
  vi.stubEnv('KEY', 'SECRET');
  await vi.waitUntil(async () => (await run(), site.requests.length > 0), { timeout: 120_000 });
  expect(site.requestsTo('/find')[0]?.headers['x-key']).toBe('SECRET');
  expect(JSON.parse(hook.requests.at(-1)!.body).content).toBe(
    'deeptrawl stock: failed its check; 25 records; no changes\n```\nAt least 26 records are required, and it found 25.\n```',
  );
  expect(readFileSync(join(out, 'schedules.json'), 'utf8')).not.toContain('SECRET');
  expect(await library.listSchedules({ out })).toMatchObject([{ last: { outcome: 'unmet', webhook: 'delivered' } }]);
  await library.removeSchedule({ out, name: 'stock' });
  expect(await library.listSchedules({ out })).toEqual([]);
});

test('a schedule looks only for new records between its full harvests', async () => {
  const site = await serveWarehouse(25);
  const out = scratchFolder();
  const command = ['harvest', site.url, '--delay', '0', '--require', 'complete'];
  await library.addSchedule({ out, name: 'stock', every: '1s', fullEvery: 2, command });
  const nextRun = async () => {
    await vi.waitUntil(async () => new Date((await library.listSchedules({ out }))[0]!.next!) <= new Date(), 5000);
    await library.runSchedules({ out, once: true });
    const { last } = (await library.listSchedules({ out }))[0]!;
    return [last?.outcome, last?.onlyNewRunsLeft, readJson(out, 'report.json').coverage.verdict === 'complete'];
  };
  expect([await nextRun(), await nextRun(), await nextRun()]).toEqual([
    ['finished', 1, true],
    ['finished', 0, false],
    ['finished', 1, true],
  ]);
  const refresh = { out, name: 'other', every: '1s', fullEvery: 2, command: ['refresh'] };
  await expect(library.addSchedule(refresh)).rejects.toThrow('--full-every needs a command that has --only-new');
});
