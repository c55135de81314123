import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startDemoSite } from '../src/demo/site.js';
import { harvest } from '../src/index.js';
import { start } from './cli/run.js';
import { readJson, scratchFolder } from './folders.js';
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

test.each([
  ['demo.json', { plan: { splits: { 0: { by: 'type' } } }, site: { layout: { ignore: ['In stock'] } } }],
  ['demo-by-region.json', { plan: { splits: { 0: { by: 'region' } } } }],
])('templates/%s is followed, and gets the whole demo site', async (name, learned) => {
  const site = await startDemoSite();
  onTestFinished(() => site.close());
  const out = scratchFolder();
  const report = await harvest({ urls: [site.url], out, delayMs: 0, template: inProject(`templates/${name}`) });
  expect(report).toMatchObject({ records: site.records.length, coverage: { verdict: 'complete' } });
  expect(readJson(out, 'template.json').templates[0]).toMatchObject(learned);
});

test("the manual's listing is read to its end", async () => {
  const site = await startDemoSite();
  onTestFinished(() => site.close());
  expect(await harvest({ urls: [`${site.url}clearance`], out: scratchFolder(), delayMs: 0 })).toMatchObject({
    records: site.records.filter(({ inStock }) => inStock <= 3).length,
    coverage: { verdict: 'complete' },
  });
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
