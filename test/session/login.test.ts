import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDemoSite } from '../../src/demo/site.js';
import { addSchedule, crawl, exportData, harvest, refresh } from '../../src/index.js';
import { harvestArguments, runCli } from '../cli/run.js';
import { readLines, scratchFolder } from '../folders.js';
import {
  CREDENTIALS,
  GOODS,
  PLAIN_PART,
  servePosted,
  serveShop,
  serveTokenApp,
  serveTwoPages,
} from '../sites/members.js';
import { serve } from '../sites/server.js';

beforeEach(() => {
  for (const [name, value] of Object.entries(CREDENTIALS)) vi.stubEnv(name, value);
  return () => void vi.unstubAllEnvs();
});

const MEMBER_PRICES = GOODS.map(({ n }) => 10 + n);
const pricesIn = (out: string, file = 'records.jsonl') =>
  readLines(out, file)
    .flatMap((line) => JSON.stringify(line.fields ?? line.text).match(/\d+(?=\.00)/) ?? [])
    .map(Number)
    .sort((a, b) => a - b);

function saved(content: unknown) {
  const file = join(scratchFolder(), 'given.json');
  writeFileSync(file, JSON.stringify(content));
  return file;
}
const stateWith = (value: string) => saved({ cookies: [{ name: 's', value, domain: '127.0.0.1' }] });

describe('--login', () => {
  test('passes two pages, signs in again when it is sent back, and leaves the password in no file', async () => {
    const [site, out] = [await serveTwoPages(6), scratchFolder()];
    const command = harvestArguments(site.url, out, '--login', `${site.url}drws`, '--archive');
    const { code, stdout, stderr } = await runCli(...command);
    expect([code, pricesIn(out)], stderr).toEqual([0, MEMBER_PRICES]);
    expect(site.sessions.logins).toBeGreaterThan(1);
    expect(site.requests.map(({ path }) => path)).not.toContain('/newyddion');

    await exportData({ out, format: 'warc', to: join(out, 'archive.warc.gz') });
    await addSchedule({ out, name: 'daily', every: '1d', command });
    const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const contents = files.map(({ parentPath, name }) => {
      const bytes = readFileSync(join(parentPath, name));
      return { name, text: (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('latin1') };
    });
    expect(contents.find(({ name }) => name === 'archive.warc.gz')?.text).toContain("value='***'");
    const written = [...contents, { name: 'the log', text: stdout + stderr }];
    expect(
      written.filter(({ text }) => text.includes(PLAIN_PART) || text.includes('greta')).map(({ name }) => name),
    ).toEqual([]);
  });

  test("replays a token's API over HTTP, and keeps no reply that a stale token got", async () => {
    const [site, out] = [await serveTokenApp(9), scratchFolder()];
    const report = await harvest({ urls: [site.url], login: `${site.url}enter`, out, delayMs: 0 });
    expect(pricesIn(out)).toEqual(MEMBER_PRICES);
    expect(report.sources[0]).toMatchObject({ failures: 0, harvest: { mode: 'http' } });
    expect(site.sessions.logins).toBeGreaterThan(1);
  });

  test.each([false, true])('posts a search again after signing in again (browser only: %s)', async (browserOnly) => {
    const [site, out] = [await servePosted(11), scratchFolder()];
    const report = await harvest({ urls: [site.url], login: `${site.url}entree`, out, delayMs: 0, browserOnly });
    expect([pricesIn(out), report.sources[0]?.failures]).toEqual([MEMBER_PRICES, 0]);
    expect(site.sessions.logins).toBeGreaterThan(1);
  });

  test("reads records' own pages as a member, in a harvest, a crawl and a refresh", async () => {
    const site = await serveShop(60);
    const [out, pages] = [scratchFolder(), scratchFolder()];
    const options = { login: `${site.url}konto`, delayMs: 0 };
    await harvest({ ...options, urls: [site.url], out, details: true });
    expect(pricesIn(out)).toEqual(MEMBER_PRICES);
    await crawl({ ...options, urls: [site.url], out: pages });
    await refresh({ ...options, out: pages });
    expect(pricesIn(pages, 'pages.jsonl')).toEqual(MEMBER_PRICES);
    expect(site.sessions.logins).toBeGreaterThan(4);
    expect(site.requests.map(({ path }) => path)).not.toContain('/neu');
  });

  test.each([
    ['a wrong password', 'in', /did not accept the login, which was tried once/, 1],
    ['a second factor', 'code', /second factor.*--storage-state/, 1],
    ['a CAPTCHA', 'captcha', /CAPTCHA.*--storage-state/, 0],
  ] as const)('stops at %s', async (_, after, message, sent) => {
    const site = await serveTwoPages(9, after);
    if (after === 'in') vi.stubEnv('DEEPTRAWL_PASSWORD', `${PLAIN_PART}?`);
    await expect(
      harvest({ urls: [site.url], login: `${site.url}drws`, out: scratchFolder(), delayMs: 0 }),
    ).rejects.toThrow(message);
    expect(site.passwordsSent()).toBe(sent);
  });

  test('sends the password to no other origin, by a form or by a redirect', async () => {
    const other = await serve(() => 'Thanks');
    const form = '<form method="post"><input name="u"><input type="password" name="p"><button>Go</button></form>';
    const bouncing = await serve(({ method }) =>
      method === 'POST' ? { status: 307, headers: { location: other.url } } : form,
    );
    onTestFinished(() => Promise.all([other.close(), bouncing.close()]).then(() => undefined));
    for (const login of [`${(await serveTwoPages(9, { postTo: other.url })).url}drws`, bouncing.url])
      await expect(harvest({ urls: [login], login, out: scratchFolder(), delayMs: 0 })).rejects.toThrow(
        `your credentials to ${other.url.slice(0, -1)}`,
      );
    expect(other.requests).toEqual([]);
  });

  test('names a variable that is not set, before any request', async () => {
    const site = await serveShop(9);
    vi.stubEnv('DEEPTRAWL_PASSWORD', '');
    await expect(harvest({ urls: [site.url], login: site.url, out: scratchFolder() })).rejects.toThrow(
      'Set DEEPTRAWL_PASSWORD',
    );
    expect(site.requests).toEqual([]);
  });
});

describe('--storage-state', () => {
  test("keeps a member's pages when the session ends, and a later run does not pass for a member's", async () => {
    const [site, out] = [await serveShop(40), scratchFolder()];
    const options = {
      urls: [site.url],
      out,
      delayMs: 0,
      details: true,
      storageState: stateWith(site.sessions.begin()),
    };
    const report = await harvest(options);
    expect(report).toMatchObject({
      stopped: 'blocked',
      sources: [{ error: expect.stringMatching(/^The saved session has ended/) }],
    });
    const prices = pricesIn(out);
    expect(prices.length).toBeGreaterThan(5);
    expect(MEMBER_PRICES).toEqual(expect.arrayContaining(prices));

    expect((await harvest(options)).sources[0]?.error).toMatch(/^The saved session has ended/);
    expect(pricesIn(out)).toEqual(prices);
    site.sessions.lifetime = 200;
    await harvest({ ...options, storageState: stateWith(site.sessions.begin()) });
    expect(pricesIn(out)).toEqual(MEMBER_PRICES);
  });

  test('says at once that a session is over which is sent to the login', async () => {
    const site = await serveTwoPages(9);
    await expect(
      harvest({
        urls: [site.url],
        out: scratchFolder(),
        delayMs: 0,
        storageState: stateWith('stale'),
      }),
    ).rejects.toThrow(/session has ended.*--storage-state/);
    expect(site.requests.length).toBeLessThan(10);
  });
});

describe('--steps', () => {
  const click = (...selectors: unknown[]) => ({ type: 'click', target: 'main', selectors, offsetX: 1, offsetY: 1 });
  const recording = (url: string, button: unknown) =>
    saved({
      title: 'Drws',
      steps: [
        { type: 'navigate', url: `${url}drws` },
        { type: 'change', selectors: [['#gone'], ['aria/Enw']], value: '${DEEPTRAWL_USERNAME}' },
        { type: 'keyDown', key: 'Enter' },
        { type: 'keyUp', key: 'Enter' },
        { type: 'waitForElement', selectors: ['pierce/[name=b]'] },
        { type: 'change', selectors: [['xpath//html/body/form/label/input']], value: '${DEEPTRAWL_PASSWORD}' },
        { ...click(button), timeout: 500 },
      ],
    });

  test('replays a recording, and again when the session ends', async () => {
    const [site, out] = [await serveTwoPages(6), scratchFolder()];
    const steps = recording(site.url, ['body', 'aria/Mewngofnodi[role="button"]']);
    const report = await harvest({ urls: [site.url], steps, out, delayMs: 0 });
    expect([pricesIn(out), report.sources[0]?.harvest?.mode]).toEqual([MEMBER_PRICES, 'http']);
    expect(site.sessions.logins).toBeGreaterThan(1);
  });

  test('names the step that fails, or that breaks the schema', async () => {
    const site = await serveTwoPages(6);
    const run = (steps: string) => harvest({ urls: [site.url], steps, out: scratchFolder(), delayMs: 0 });
    await expect(run(recording(site.url, 'text/Allan'))).rejects.toThrow(
      /^Step 7 of .* \(click text\/Allan\) failed: no such element/,
    );
    await expect(run(recording(site.url, 7))).rejects.toThrow(
      /not a recording \(step 7: Selector is not an array or string\)/,
    );
    vi.stubEnv('DEEPTRAWL_PASSWORD', 'wrong one');
    await expect(run(recording(site.url, 'text/Mewngofnodi'))).rejects.toThrow(/did not accept/);
    expect(site.requests.filter(({ params }) => params.get('b') === 'wrong one')).toHaveLength(1);
  });
});

test("the manual's two examples get the demo site's trade prices", async () => {
  const site = await startDemoSite();
  onTestFinished(() => site.close());
  const given = { DEEPTRAWL_USERNAME: 'demo', DEEPTRAWL_PASSWORD: 'fernwood', TRADE_PASSWORD: 'fernwood' };
  for (const [name, value] of Object.entries(given)) vi.stubEnv(name, value);
  const steps = join(import.meta.dirname, '../../seeds/demo-login.json');
  for (const way of [{ login: `${site.url}trade/login` }, { steps }]) {
    const report = await harvest({ urls: [`${site.url}trade`], out: scratchFolder(), delayMs: 0, ...way });
    expect(report).toMatchObject({ records: 37, coverage: { verdict: 'complete' } });
  }
});
