import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, runCli, start } from '../cli/run.js';
import { parseLines, readJson, readLines, scratchFolder } from '../folders.js';
import { chainPage } from '../sites/chain.js';
import { type Handler, serve } from '../sites/server.js';
import { itemAt, serveWarehouse } from '../sites/warehouse.js';
import { inBackground, until } from './background.js';

async function served(handler: Handler) {
  const site = await serve(handler);
  onTestFinished(site.close);
  return site;
}

const bodiesAt = ({ requests }: { requests: { body: string }[] }) => requests.map(({ body }) => JSON.parse(body));
const crawlOf = (url: string, out: string) => ['crawl', url, '--out', out, '--no-forms', '--delay', '0'];
const listed = async (out: string) => parseLines((await runCli('schedule', 'list', '--json', '--out', out)).stdout);

function define(out: string, ...schedules: object[]): void {
  writeFileSync(join(out, 'schedules.json'), JSON.stringify({ version: 1, schedules }));
}

test('a scheduled harvest of a changing site posts what changed, and nothing else', async () => {
  const site = await serveWarehouse(25);
  const hook = await served(() => ({ status: hook.requests.length === 1 ? 500 : 200 }));
  const home = scratchFolder();
  const out = join(home, 'deeptrawl-out');
  writeFileSync(join(home, 'sites.txt'), site.url);
  const timing = ['--every', '1s', '--webhook', `${hook.url}SECRET`];
  const command = ['harvest', '--urls', 'sites.txt', '--out', 'stock', '--delay', '0', '--header', 'X-Key: SECRET'];
  const added = await start(process.execPath, [CLI, 'schedule', 'add', 'stock', ...timing, '--', ...command], home)
    .ended;
  const runOnce = () => runCli('schedule', 'run', '--once', '--out', out);

  const first = await runOnce();
  expect([added.code, first.code, hook.requests]).toEqual([0, 0, []]);
  expect(readLines(join(home, 'stock'), 'records.jsonl')).toHaveLength(25);
  expect(site.requestsTo('/find')[0]?.headers['x-key']).toBe('SECRET');

  site.state.items.splice(3, 2, itemAt(90), { ...itemAt(4), price: '£1.00' });
  const second = await runOnce();
  const [refused, message] = bodiesAt(hook);
  expect([second.code, hook.requests.length, refused]).toEqual([0, 2, message]);
  expect(message).toMatchObject({
    event: 'changed',
    schedule: 'stock',
    text: 'deeptrawl stock: 25 records; 1 added, 1 changed, 1 removed',
    changes: { added: 1, changed: 1, removed: 1 },
    errors: [],
  });
  expect(message.sample).toEqual(readLines(join(home, 'stock'), 'changes.jsonl'));

  const third = await runOnce();
  expect([third.stderr, hook.requests.length]).toEqual([expect.stringContaining('stock: 25 records; no changes'), 2]);

  const list = await runCli('schedule', 'list', '--out', out);
  expect(list.stdout).toMatch(/^Last .*25 records; no changes$/m);
  const files = readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(home, name)).isFile(),
  );
  expect(files.filter((name) => readFileSync(join(home, name)).includes('SECRET'))).toEqual([
    'deeptrawl-out/schedules.json',
  ]);
  expect(JSON.stringify([added, first, second, third, list, message, await listed(out)])).not.toContain('SECRET');
});

test('missed runs are made up once, a failure stops no other, and its webhook waits for the receiver', async () => {
  const site = await served(({ path }) => chainPage('Notes', 3, path));
  let isUp = false;
  const hook = await served(() => (isUp ? '' : { status: 503, headers: { 'retry-after': '600' } }));
  const out = scratchFolder();
  const missed = { cron: '0 0 1 1 *', timezone: 'UTC', added: '2020-01-01T12:00:00Z', webhook: hook.url };
  define(
    out,
    { name: 'gone', ...missed, command: crawlOf(`${site.url}nowhere`, join(out, 'gone')) },
    { name: 'notes', ...missed, command: crawlOf(site.url, join(out, 'notes')) },
    { name: 'later', ...missed, added: new Date().toISOString(), command: ['refresh'] },
  );
  const first = await runCli('schedule', 'run', '--once', '--out', out);
  expect([first.code, first.stderr]).toEqual([3, expect.stringContaining('gone: the webhook failed (HTTP 503)')]);
  expect(readLines(join(out, 'notes'), 'pages.jsonl')).toHaveLength(3);

  isUp = true;
  const asked = site.requests.length;
  expect((await runCli('schedule', 'run', '--once', '--out', out)).code).toBe(0);
  expect(site.requests).toHaveLength(asked);
  const failure = { event: 'failed', schedule: 'gone', errors: [expect.stringContaining('does not exist')] };
  expect(bodiesAt(hook)).toMatchObject([failure, failure]);
  const next = `${new Date().getUTCFullYear() + 1}-01-01T00:00:00.000Z`;
  expect(await listed(out)).toMatchObject([
    { name: 'gone', next, last: { outcome: 'failed', webhook: 'delivered' } },
    { name: 'notes', next, last: { outcome: 'finished', webhook: null } },
    { name: 'later', next, last: null },
  ]);
});

test('a runner follows edits, and a job never overlaps itself, even under two runners', async () => {
  let release: (() => void) | undefined;
  let title = 'Notes';
  const site = await served(async ({ path }) => {
    if (path === '/' && !release) await new Promise<void>((resolve) => (release = resolve));
    return chainPage(title, 1, path);
  });
  const hook = await served(() => '');
  const out = scratchFolder();
  const runner = inBackground(['schedule', 'run', '--out', out]);
  await until(() => runner.log().includes('none so far'));
  const timing = ['--every', '1s', '--webhook', hook.url];
  await runCli('schedule', 'add', 'notes', '--out', out, ...timing, '--', ...crawlOf(site.url, out));

  await until(() => release);
  expect(await runCli('schedule', 'run', '--once', '--out', out)).toMatchObject({ code: 0, stderr: '' });
  expect(await listed(out)).toMatchObject([{ running: true, last: null }]);
  expect(site.requests.filter(({ path }) => path === '/')).toHaveLength(1);

  const saved = readJson(out, 'schedules.json');
  writeFileSync(join(out, 'schedules.json'), '{ half edited');
  await until(() => runner.log().includes('is not valid JSON'));
  release?.();
  await until(() => runner.log().includes('notes: no changes'));
  title = 'Minutes';
  await until(() => hook.requests.length > 0);
  expect(bodiesAt(hook)).toMatchObject([{ event: 'changed', pageChanges: { added: 0, changed: 1, removed: 0 } }]);

  define(out, ...saved.schedules);
  await runCli('schedule', 'remove', 'notes', '--out', out);
  expect(await listed(out)).toEqual([]);
  expect((await runner.stop()).code).toBe(0);
});

test.each(['SIGTERM', 'SIGKILL'] as const)(
  'a run that %s cuts short goes on, and its changes are not lost',
  async (signal) => {
    let [name, stalls] = ['Notes', false];
    const site = await served(({ path }) =>
      stalls && path === '/note/3' ? new Promise(() => undefined) : chainPage(name, 4, path),
    );
    const hook = await served(() => '');
    const out = scratchFolder();
    const command = [...crawlOf(site.url, out), '--concurrency', '1'];
    await runCli(...command);
    define(out, { name: 'notes', every: '366d', webhook: hook.url, command });
    [name, stalls] = ['Minutes', true];
    const runner = inBackground(['schedule', 'run', '--out', out]);
    await until(() => site.requests.filter(({ path }) => path === '/note/3').length === 2);
    await runner.stop(signal);

    stalls = false;
    expect((await runCli('schedule', 'run', '--once', '--out', out)).code).toBe(0);
    expect(bodiesAt(hook)).toMatchObject([{ outcome: 'finished', pageChanges: { changed: 4 } }]);
  },
);

test.each([
  [['--every', '1h', '--', 'export'], 'must start with harvest, lookup, crawl or refresh'],
  [['--every', '1h', '--', 'harvest'], 'URL is missing'],
  [['--every', '1h', '--', 'refresh', '--heder=Key: SECRET'], "unknown option '--heder'"],
  [['--every', '1h', '--', 'harvest', 'http://127.0.0.1/', '--queue'], '--queue needs a store'],
  [['--every', '1h', '--webhook', 'SECRET', '--', 'refresh'], '--webhook must be an http'],
  [['--cron', 'daily', '--', 'refresh'], '--cron must be a pattern'],
])('add %j is refused', async (args, message) => {
  const out = scratchFolder();
  const { code, stderr } = await runCli('schedule', 'add', 'job', '--out', out, ...args);
  expect([code, stderr, readdirSync(out)]).toEqual([2, expect.stringContaining(message), []]);
  expect(stderr).not.toContain('SECRET');
});
