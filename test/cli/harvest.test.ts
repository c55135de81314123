import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLines, readJson, readLines, scratchFolder } from '../folders.js';
import { serve } from '../sites/server.js';
import { serveWarehouse } from '../sites/warehouse.js';
import { CLI, harvestArguments, runCli, start, startCli } from './run.js';

const contentOf = (out: string) =>
  readLines(out, 'records.jsonl')
    .map(({ id, url, fields: { 'Served at': clock, ...fields } }) => JSON.stringify({ id, url, fields }))
    .sort();

test('a harvest ends with a summary, and `changes` tells what the next one found', async () => {
  const site = await serveWarehouse(90, { cap: 30 });
  const out = scratchFolder();
  const { code, stdout, stderr } = await runCli(...harvestArguments(site.url, out));
  expect([code, stdout]).toEqual([0, '']);
  expect(stderr).toMatch(/^Form +Depot \(4\)\nLimit +10 a page, 30 a query\nTemplates +Depot\nRecords +90 in \d+ /m);
  expect(stderr).toMatch(/^Coverage +complete/m);

  site.state.items[0]!.price = '£1.00 \u001b[2J';
  expect(await runCli(...harvestArguments(site.url, out, '--quiet'))).toEqual({ code: 0, stdout: '', stderr: '' });
  const [text, json, later] = await Promise.all(
    [[], ['--json', '--since', '1h'], ['--since', '2999-01-01']].map((flags) =>
      runCli('changes', '--out', out, ...flags),
    ),
  );
  expect(text?.stdout).toMatch(/changed .*W1000 +Price: £10.50 → £1.00/);
  expect(text?.stdout).not.toContain('\u001b');
  expect(parseLines(json!.stdout)).toEqual(readLines(out, 'changes.jsonl'));
  expect(later?.stdout).toBe('');
});

test('harvests killed at random moments end with the same records as an undisturbed one', async () => {
  const site = await serveWarehouse(120, { cap: 40 });
  const [calm, out] = [scratchFolder(), scratchFolder()];
  await runCli(...harvestArguments(site.url, calm, '--details'));
  const undisturbed = site.requests.splice(0).length;

  // The first few fall among the queries, and the rest among the records' own pages.
  const kills = fc
    .sample(fc.record({ share: fc.nat(100), lateMs: fc.nat(12) }), { seed: 1, numRuns: 5 })
    .map(({ share, lateMs }, i) => ({ requests: i < 3 ? 5 + (share % 6) : 20 + (share % 25), lateMs }));
  for (const { requests, lateMs } of kills) {
    const { child, ended } = startCli(...harvestArguments(site.url, out, '--details'));
    const last = site.requests.length + requests;
    site.state.intercept = () => {
      if (site.requests.length === last) setTimeout(() => child.kill('SIGKILL'), lateMs);
      return undefined;
    };
    expect((await ended).code).toBeNull();
  }
  expect((await runCli(...harvestArguments(site.url, out, '--details'))).code).toBe(0);
  expect(contentOf(out)).toEqual(contentOf(calm));
  expect(readJson(out, 'report.json').coverage.verdict).toBe('complete');
  expect(readLines(out, 'changes.jsonl')).toEqual([]);
  // Each restart opens the form again, and repeats what was in flight.
  expect(site.requests.length).toBeLessThanOrEqual(undisturbed + kills.length * 9);
});

test('a second process is refused, and Ctrl-C saves and says how to go on', async () => {
  const site = await serveWarehouse(200);
  const out = scratchFolder();
  const { child, ended } = startCli(...harvestArguments(site.url, out));
  let second;
  site.state.intercept = async ({ params }) => {
    if (params.get('page') !== '3') return undefined;
    second = await runCli(...harvestArguments(site.url, out));
    child.kill('SIGINT');
    return ended.then(() => undefined);
  };
  expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining('Run the same command to go on') });
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('Another run is writing') });
  expect(readJson(out, 'report.json').stopped).toBe('interrupted');
  expect(readLines(out, 'records.jsonl').length).toBeGreaterThanOrEqual(20);
});

test.runIf(process.platform === 'linux')('a full disk gets one message, and leaves the store intact', async () => {
  const site = await serveWarehouse(400);
  const out = scratchFolder();
  const args = harvestArguments(site.url, out, '--quiet');
  // A limit on file size stands in for the disk. It is set once the browser runs, which needs large files of its own.
  const { child, ended } = startCli(...args);
  site.state.intercept = async ({ params }) => {
    if (params.get('page') === '3') await start('prlimit', [`--pid=${child.pid}`, '--fsize=600000']).ended;
    return undefined;
  };
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: The disk .* is full.*\n$/) });
  site.state.intercept = undefined;
  expect((await runCli(...args)).code).toBe(0);
  expect(readJson(out, 'report.json')).toMatchObject({ records: 400, coverage: { verdict: 'complete' } });
});

test('one address that fails stops no other, and secrets are written nowhere', async () => {
  const site = await serveWarehouse(25);
  const formless = await serve(() => '<h1>Nothing to search here</h1>');
  const [inputs, out] = [scratchFolder(), scratchFolder()];
  const cookie = { name: 'login', value: 'SECRET-2', domain: '127.0.0.1', path: '/', expires: -1 };
  const cookies = [{ ...cookie, httpOnly: true, secure: false, sameSite: 'Lax' }];
  writeFileSync(join(inputs, 'state.json'), JSON.stringify({ cookies, origins: [] }));
  writeFileSync(join(inputs, 'urls.txt'), `# Shops\r\n\r\n${site.url}\r\n`);
  const secrets = ['--header', 'X-Key: SECRET-1', '--storage-state', join(inputs, 'state.json')];
  const flags = ['--urls', join(inputs, 'urls.txt'), '--archive', '--details', ...secrets];
  const { code, stderr } = await runCli(...harvestArguments(formless.url, out, ...flags)).finally(formless.close);

  expect(code).toBe(3);
  const { records, sources } = readJson(out, 'report.json');
  expect([records, sources.filter(({ error }) => error).map(({ url }) => url)]).toEqual([25, [formless.url]]);
  expect(site.requestsTo('/find').at(-1)?.headers).toMatchObject({ 'x-key': 'SECRET-1', cookie: 'login=SECRET-2' });
  const written = readdirSync(out).map((name) => readFileSync(join(out, name), 'latin1'));
  expect(written.join()).toContain('<h1>Stock finder</h1>');
  expect([stderr, ...written].filter((text) => text.includes('SECRET'))).toEqual([]);
});

test('an address that does not answer and a pin that does not fit each get one message', async () => {
  const closed = await serve(() => undefined);
  await closed.close();
  const site = await serveWarehouse(5);
  const [silent, pinned] = await Promise.all([
    runCli(...harvestArguments(closed.url, scratchFolder())),
    runCli(...harvestArguments(site.url, scratchFolder(), '--set', 'Depot=Epsom')),
  ]);
  expect(silent).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: .*127\.0\.0\.1.*\n$/) });
  expect(pinned).toMatchObject({ code: 2, stderr: expect.stringMatching(/^error: .*"Epsom".*Arden, Bexley.*\n$/) });
  expect(site.requestsTo('/find')).toEqual([]);
});

test('the demo is harvested completely', async () => {
  const folder = scratchFolder();
  expect((await start(process.execPath, [CLI, 'demo'], folder).ended).code).toBe(0);
  expect(readJson(folder, 'deeptrawl-demo/report.json').coverage.verdict).toBe('complete');
});
