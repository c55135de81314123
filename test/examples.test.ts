import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { start } from './cli/run.js';
import { scratchFolder } from './folders.js';
import { serveWarehouse } from './sites/warehouse.js';

const inProject = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const runExample = (name: string, ...args: string[]) =>
  start(process.execPath, [inProject(`examples/${name}`), ...args]).ended;

test('the examples work as written', async () => {
  const site = await serveWarehouse(25);
  const out = scratchFolder();
  const { code, stdout, stderr } = await runExample('harvest.mjs', site.url, out, '0');
  expect([code, stdout.split('\n')[0], stdout.trim().split('\n').length]).toEqual([0, '25 records, complete', 26]);
  expect(stderr).toContain('25 records in');

  site.state.items[0]!.price = '£1.00';
  await runExample('harvest.mjs', site.url, out, '0');
  expect((await runExample('price-watch.mjs', out, 'Price')).stdout).toBe(
    `${site.url}item/W1000: "£10.50" → "£1.00"\n`,
  );
});

test('importing the library has no side effects', async () => {
  const folder = scratchFolder();
  const script = `
    const state = () => JSON.stringify([process.eventNames(), process.env, process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout')]);
    const before = state();
    await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url).href)});
    console.log(state() === before);`;
  const result = await start(process.execPath, ['--input-type=module', '-e', script], folder).ended;
  expect([result, readdirSync(folder)]).toEqual([{ code: 0, stdout: 'true\n', stderr: '' }, []]);
});
