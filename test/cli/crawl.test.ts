import type { ChildProcess } from 'node:child_process';
import { expect, test } from 'vitest';
import { hashText } from '../../src/page/signature.js';
import { article, keptIn, siteOf } from '../engine/crawling.js';
import { scratchFolder } from '../folders.js';
import { LOOKALIKES } from '../sites/lookalikes.js';
import { maze, SKINS } from '../sites/mazes.js';
import { TRAPS } from '../sites/traps.js';
import { runCli, startCli } from './run.js';

const crawlArguments = (url: string, out: string) => ['crawl', url, '--out', out, '--delay', '0', '--no-forms'];

test('a crawl that is killed at random moments ends with the pages of an undisturbed one', async () => {
  const wings = [
    TRAPS['a new token in every link']!,
    TRAPS['redirects that never end, or go round']!,
    TRAPS['random addresses with a random line']!,
    LOOKALIKES['a gallery of pictures without words']!,
    LOOKALIKES['a long list whose pages all name the first as canonical']!,
  ];
  const answer = maze(wings, SKINS.plain!);
  let victim: { child: ChildProcess; requestsLeft: number; delayMs: number } | undefined;
  const site = await siteOf((request, response) => {
    const { child, delayMs } = victim ?? {};
    if (victim && victim.requestsLeft-- === 0) setTimeout(() => child?.kill('SIGKILL'), delayMs);
    return answer(request, response);
  });
  // The one kept page of the random trap has a random line.
  const contents = (out: string) =>
    keptIn(out)
      .map(({ url, title, text }) => (url.includes('/lucky/') ? 'lucky' : `${title} ${text}`))
      .sort();

  const [calm, shaken] = [scratchFolder(), scratchFolder()];
  expect((await runCli(...crawlArguments(site.url, calm))).code).toBe(0);
  const calmRequests = site.requests.splice(0).length;
  for (let kill = 0; kill < 7; kill++) {
    const { child, ended } = startCli(...crawlArguments(site.url, shaken));
    victim = { child, requestsLeft: hashText(`requests ${kill}`) % 50, delayMs: hashText(`delay ${kill}`) % 5 };
    expect((await ended).code).toBeNull();
  }
  victim = undefined;
  expect((await runCli(...crawlArguments(site.url, shaken))).code).toBe(0);
  expect(contents(shaken)).toEqual(contents(calm));
  expect(site.requests.length).toBeLessThan(calmRequests + 80);
});

test('crawl, status and refresh say what they found, and exit as documented', async () => {
  const pages = { '/': article('home', '/gone', '/logout', '/a'), '/a': article('a') };
  const site = await siteOf(pages);
  const out = scratchFolder();
  const crawl = await runCli(...crawlArguments(site.url, out));
  expect(crawl).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('1 not found') });
  expect((await runCli('status', '--out', out)).stdout).toMatch(/2 fresh, 0 expired[^]*1 that could change something/);
  expect(JSON.parse((await runCli('status', '--out', out, '--json')).stdout)).toMatchObject({
    waiting: 0,
    forms: { records: 0 },
  });

  Object.assign(pages, { '/a': { status: 500 } });
  const refresh = await runCli('refresh', '--out', out, '--delay', '0', '--quiet');
  expect(refresh).toMatchObject({ code: 3, stderr: expect.stringMatching(/^error: .*\/a answered 500/) });
});

test.each([
  [['crawl', 'http://127.0.0.1/', '--order', 'dfs'], '--order must be one of blend, bfs'],
  [['refresh', '--policy', 'best'], '--policy must be one of blend, history'],
])('%j is bad usage', async (args, message) => {
  expect(await runCli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
