import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.js';
import { parseLines, scratchFolder } from '../folders.js';
import { serveWarehouse } from '../sites/warehouse.js';
import { CLI, runCli, start } from './run.js';

test("each command's help has an example", () => {
  for (const command of buildProgram().commands) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toContain(`$ deeptrawl ${command.name()}`);
  }
});

test.each([
  [['--delay', 'soon'], '--delay must be a whole number'],
  [['--coverage', '95'], '--coverage must be above 0 and at most 1'],
  [['--header', 'Bearer SECRET'], '--header must look like "Name: value"'],
  [['--seeds', 'missing.csv'], 'Cannot read the seed table missing.csv'],
  [['--template', 'missing.json'], 'There is no template file at missing.json'],
  [['--speed', '9'], "unknown option '--speed'"],
  [['shop.test'], 'URL must start with http:// or https://'],
])('harvest %j is refused before any request', async (flags, message) => {
  const site = await serveWarehouse(1);
  const { code, stderr } = await start(process.execPath, [CLI, 'harvest', site.url, ...flags], scratchFolder()).ended;
  expect([code, site.requests]).toEqual([2, []]);
  expect(stderr).toContain(`error: ${message}`);
  expect(stderr).not.toMatch(/SECRET|^\s+at /m);
});

test('inspect prints one line for each file, whether or not it can be read', async () => {
  const site = await serveWarehouse(25);
  const saved = join(scratchFolder(), 'saved.html');
  writeFileSync(saved, await (await fetch(`${site.url}find`)).text());
  const { code, stdout } = await runCli('inspect', '--json', 'missing.html', saved);
  const [missing, page] = parseLines(stdout);
  expect([code, missing.error]).toEqual([2, expect.stringContaining('Cannot read missing.html')]);
  expect(page).toMatchObject({ forms: [{ index: 0, search: true }], records: { length: 10 }, next: '/find?page=2' });
});

test("inspect tells a live form's roles, cap and cost in a few requests, and reads a page without one", async () => {
  const site = await serveWarehouse(400, { cap: 150 });
  const { code, stdout } = await runCli('inspect', site.url, `${site.url}item/W1001`, '--delay', '0');
  expect(code).toBe(0);
  expect(stdout).toMatch(/Depot \(depot\), 4 values: selects records/);
  expect(stdout).toMatch(/^Cost +about \d+ requests for 400 records/m);
  expect(stdout).toMatch(/^│ Name +│ Depot +│ Price +│\n.*\n│ Brass anvil mark 0 /m);
  expect(stdout).toMatch(/^Forms +none/m);
  expect(site.requests.length).toBeLessThan(45);
});
