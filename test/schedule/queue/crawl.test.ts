import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { withStore } from '../../../src/store/open.js';
import { runCli } from '../../cli/run.js';
import { readJson, readLines } from '../../folders.js';
import { chainPage } from '../../sites/chain.js';
import { type SeenRequest, serve } from '../../sites/server.js';
import { inBackground, until } from '../background.js';
import { lineTo, onPostgres, scratchFleet, turnsAt } from './harness.js';

async function serveChain(name: string, size: number, before?: (request: SeenRequest) => unknown) {
  const links: string[] = [];
  const site = await serve(async (request) => (await before?.(request), chainPage(name, size, request.path, links)));
  onTestFinished(site.close);
  const counted = () => site.requests.filter(({ path }) => path !== '/robots.txt');
  return { ...site, links, counted, host: new URL(site.url).host };
}

const forEver = () => new Promise(() => undefined);

onPostgres('queued crawls', () => {
  test("links reach other sites' frontiers, also after those have finished, and headers stay behind", async () => {
    const { out, flags, fleet, startWorker } = await scratchFleet();
    const [second, third, outside] = await Promise.all([
      serveChain('Second', 3),
      serveChain('Third', 4),
      serveChain('Outside', 1),
    ]);
    const hidden = await serve(({ path }) =>
      path === '/' ? chainPage('Cover', 1, path) : chainPage('Hidden', 9, path),
    );
    onTestFinished(hidden.close);
    const isAlone = async () => (await fleet()).orders[0]?.sites.done === 1;
    const first = await serveChain('First', 2, ({ path }) => path === '/' && until(isAlone));
    first.links.push(second.url, `${hidden.url}note/7`, outside.url);
    second.links.push(third.url, first.url);
    await Promise.all([startWorker(), startWorker()]);

    const scope = ['--include', second.host, '--include', third.host, '--header', 'X-Key: mine'];
    const { code } = await runCli('crawl', first.url, hidden.url, ...scope, ...flags, '--no-forms', '--wait');
    const titles = readLines(out, 'pages.jsonl').map(({ title }) => title);
    expect([code, titles.sort().join()]).toEqual([
      0,
      'Cover 0,First 0,First 1,Hidden 7,Hidden 8,Second 0,Second 1,Second 2,Third 0,Third 1,Third 2,Third 3',
    ]);
    expect([first, second].map((site) => site.counted()[0]?.headers['x-key'])).toEqual(['mine', undefined]);
    expect(outside.requests).toEqual([]);
  });

  test('a frozen worker loses its site, and writes nothing when it wakes', async () => {
    const { store, flags, fleet, startWorker } = await scratchFleet();
    const frozen = await startWorker('--lease', '4s');
    const site = await serveChain('Notes', 12, ({ path, headers }) => {
      if (path === '/note/5' && Number(headers['x-worker']) === frozen.child.pid) frozen.child.kill('SIGSTOP');
    });
    await runCli('crawl', site.url, ...flags, '--no-forms', '--concurrency', '1');
    await until(() => site.requests.some(({ path }) => path === '/note/5'));
    const { child } = await startWorker();
    await until(async () => (await fleet()).orders[0]?.finishedAt);

    const content = () =>
      withStore({ out: '', store }, ({ db }) =>
        Promise.all((['pages', 'urls', 'shares'] as const).map((table) => db.selectFrom(table).selectAll().execute())),
      );
    const before = await content();
    frozen.child.kill('SIGCONT');
    await until(() => frozen.log().includes('no longer holds the site'));
    expect((await frozen.stop()).code).toBe(0);
    expect([before[0]?.length, await content()]).toEqual([12, before]);
    expect(turnsAt(site)).toEqual([frozen.child.pid, child.pid]);
  });

  test('a worker that is stopped hands its site back, and two orders for one site take turns', async () => {
    const { flags, fleet, startWorker } = await scratchFleet();
    const leaving = await startWorker('--lease', '1h');
    let [asking, most] = [0, 0];
    const site = await serveChain('Notes', 8, async ({ path, headers }) => {
      if (path === '/note/4' && Number(headers['x-worker']) === leaving.child.pid) return forEver();
      most = Math.max(most, ++asking);
      return setTimeout(20).then(() => asking--);
    });
    const crawl = [...flags, '--no-forms', '--concurrency', '1'];
    await runCli('crawl', site.url, ...crawl);
    await until(() => site.requests.some(({ path }) => path === '/note/4'));
    await runCli('crawl', `${site.url}note/6`, ...crawl);
    await Promise.all([startWorker(), startWorker()]);
    expect((await fleet()).workers.flatMap(({ sites }) => sites)).toMatchObject([{ site: site.host }]);

    expect(await leaving.stop()).toMatchObject({ code: 0, stderr: expect.stringContaining('handed back') });
    await until(async () => (await fleet()).orders.every(({ stopped }) => stopped === 'finished'));
    const later = site.requests.filter(({ headers }) => Number(headers['x-worker']) !== leaving.child.pid);
    const notes = new Set(later.flatMap(({ path }) => /\d$/.exec(path) ?? []));
    expect([most, [...notes].sort()]).toEqual([1, ['4', '5', '6', '7']]);
  });

  test('a worker and a waiting command outlast an outage of the database', async () => {
    const { out, store, startWorker } = await scratchFleet();
    const line = await lineTo(store);
    const site = await serveChain('Notes', 10, ({ path }) => path === '/note/5' && line.cuts === 0 && line.cut());
    const waiter = inBackground([
      'crawl',
      site.url,
      '--queue',
      '--wait',
      '--store',
      line.url,
      '--out',
      out,
      '--no-forms',
      '--delay',
      '0',
    ]);
    await until(() => waiter.log().includes('No worker is running'));
    const worker = await startWorker('--store', line.url, '--lease', '4s');
    await until(() => worker.log().includes('Lost the connection'));
    await setTimeout(1000);
    line.mend();
    expect((await waiter.ended).code).toBe(0);
    expect(readLines(out, 'pages.jsonl')).toHaveLength(10);
    expect(await worker.stop()).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/^\s+at /m) });
  });

  test.each([
    ['--max-requests', 20, 'limit'],
    ['--max-pages', 20, 'limit'],
    ['--max-requests', 60, 'finished'],
  ])(
    '%s %i holds for the order as a whole, and a small site leaves its part to a large one',
    async (flag, limit, stopped) => {
      const { out, flags, startWorker } = await scratchFleet();
      const sites = await Promise.all([serveChain('Large', 30), serveChain('Small', 2), serveChain('Tiny', 1)]);
      await startWorker();
      const { code } = await runCli(
        'crawl',
        ...sites.map(({ url }) => url),
        ...flags,
        '--no-forms',
        '--wait',
        flag,
        `${limit}`,
      );
      const requests = sites.flatMap((site) => site.counted()).length;
      expect([code, readJson(out, 'report.json')]).toMatchObject([0, { stopped, requests }]);
      const pages = readLines(out, 'pages.jsonl').length;
      if (stopped === 'finished') expect(pages).toBe(33);
      else expect(flag === '--max-pages' ? pages : requests).toBe(limit);
    },
  );

  test('a cancelled order stops its worker and whoever waits for it', async () => {
    const { store, flags, fleet, startWorker } = await scratchFleet();
    const site = await serveChain('Notes', 100_000, () => setTimeout(20));
    const waiter = inBackground(['crawl', site.url, ...flags, '--no-forms', '--wait']);
    const worker = await startWorker();
    await until(() => site.requests.length > 3);
    expect((await runCli('worker', '--store', store, '--cancel', '1')).code).toBe(0);
    expect(await waiter.ended).toMatchObject({ code: 130, stderr: expect.stringContaining('crawl, cancelled') });
    await until(() => worker.log().includes('no longer holds the site'));
    expect((await fleet()).workers).toMatchObject([{ alive: true, sites: [] }]);
    expect((await runCli('worker', '--store', store, '--cancel', '1')).code).toBe(2);
  });
});
