import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LazyBrowser } from '../../src/web/browser/browser.js';
import { HABITATS, layout } from '../sites/birds.js';
import { behindTerms, linkedResults, plain, searchForm } from '../sites/html-fronts.js';
import { loadMore } from '../sites/script-fronts.js';
import { type Handler, serve } from '../sites/server.js';
import { answersTo, expectedNames, learn, namesFor, open, recordsIn } from './asking.js';

const MARSH = { habitat: 'Marsh' };
const CAPTCHA =
  '<title>Just a moment</title><h1>Verify you are human</h1><div class="g-recaptcha" data-sitekey="k"></div>';

test('a terms page stops the harvest unless the user accepts it', async () => {
  await expect(open(behindTerms)).rejects.toThrow(/--accept-terms/);
  const { site } = await learn(behindTerms, { acceptTerms: true });
  const both = await Promise.all([namesFor(site, MARSH), namesFor(site, { q: 'n' })]);
  expect(both).toEqual([expectedNames(MARSH), expectedNames({ q: 'n' })]);
});

test('a page without a search form, and a form without results, each say what to try', async () => {
  await expect(open(() => layout('<p>Welcome'))).rejects.toThrow(/No search form.*--form/);
  await expect(learn(() => layout(searchForm()))).rejects.toThrow(/no records.*--seeds/);
});

test.each([
  ['result pages', plain(), '/find'],
  ['an API', loadMore, '/api'],
])('a robots.txt that forbids %s is named as the cause', async (_, front, path) => {
  const { opened, server } = await open(front, { robots: `User-agent: *\nDisallow: ${path}` });
  await expect(opened.learn(() => [{}, MARSH])).rejects.toThrow(/robots\.txt.*--ignore-robots/s);
  expect(server.requests.filter((request) => request.path === path)).toEqual([]);
});

test('an API on another origin is called as the page calls it', async () => {
  const api = await serve((request, response) => {
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', 'x-key');
    if (request.method === 'OPTIONS') return { status: 204 };
    return request.headers['x-key'] === 'public' ? loadMore(request, response) : undefined;
  });
  onTestFinished(api.close);
  const script = `<script>{ const send = fetch; fetch = (path) => send('${api.url}' + path.slice(1), { headers: { 'x-key': 'public' } }); }</script>`;
  const { site } = await learn(
    async (request, response) => `${(await loadMore(request, response)) as string}${script}`,
  );
  expect(await namesFor(site, MARSH)).toEqual(expectedNames(MARSH));
  expect(site.mode).toBe('http');
});

test('a CAPTCHA is a block, before the form or midway, and is not pressed on', async () => {
  await expect(open(() => CAPTCHA)).rejects.toMatchObject({ name: 'SiteBlocked' });
  const { site, traffic } = await learn((request, response) =>
    request.params.get('q') ? CAPTCHA : plain()(request, response),
  );
  const before = traffic.requests;
  expect(await answersTo(site, { q: 'owl' })).toMatchObject([{ kind: 'blocked' }]);
  expect(traffic.requests).toBe(before + 1);
});

test('the browser takes over when replay stops agreeing, and ids stay the same', async () => {
  let strict = false;
  // Only a script fills this field.
  const form = searchForm()
    .replace('<form', '<form onsubmit="this.proof.value = 1"')
    .replace('<button', '<input type="hidden" name="proof"><button');
  const { site } = await learn(({ path, params }) => {
    if (path !== '/find') return layout(form);
    return strict && !params.get('proof') ? { status: 400, body: 'Bad request' } : layout(form + linkedResults(params));
  });
  const replayed = recordsIn(await answersTo(site, MARSH));
  expect(site.mode).toBe('http');
  strict = true;
  expect(recordsIn(await answersTo(site, MARSH))).toEqual(replayed);
  expect(recordsIn(await answersTo(site, MARSH))).toEqual(replayed);
  expect(site.mode).toBe('browser');
});

test('a query that keeps failing is failed, never empty, and the others go on', async () => {
  const { site } = await learn((request, response) =>
    request.params.get('habitat') === 'Coast' ? { status: 500 } : plain()(request, response),
  );
  expect(await answersTo(site, { habitat: 'Coast' })).toMatchObject([{ kind: 'failed' }]);
  expect(await namesFor(site, MARSH)).toEqual(expectedNames(MARSH));
  expect(site.mode).toBe('http');
});

test('a query goes on in a new browser after a crash', async () => {
  const browser = new LazyBrowser();
  onTestFinished(() => browser.close());
  const { site } = await learn(plain(), { browser, browserOnly: true });
  const answers = [];
  for await (const answer of site.search(MARSH)) if (answers.push(answer) === 1) await browser.close();
  expect(recordsIn(answers)).toHaveLength(expectedNames(MARSH).length);
});

test('filters offered as links count as a list', async () => {
  const form = searchForm('<label>Species <input name="q"></label>');
  const { site } = await learn(({ path, params }) => {
    const links = HABITATS.map((name) => `<li><a href="/find?q=${params.get('q')}&habitat=${name}">${name}</a></li>`);
    return layout(
      form +
        (path === '/find' ? `<aside><h2>Habitat</h2><ul>${links.join('')}</ul></aside>${linkedResults(params)}` : ''),
    );
  });
  expect(site.form.inputs.map(({ label }) => label)).toEqual(['Species', 'Habitat']);
  expect(await namesFor(site, MARSH)).toEqual(expectedNames(MARSH));
});

describe.each([false, true])('with browserOnly %s, a members-only site is served by', (browserOnly) => {
  const members: Handler = (request, response) =>
    request.headers.authorization === 'Bearer key' || request.headers.cookie === 'member=1'
      ? plain()(request, response)
      : { status: 401 };

  test('a header', async () => {
    const { site } = await learn(members, { browserOnly, headers: { Authorization: 'Bearer key' } });
    expect(await namesFor(site, MARSH)).toEqual(expectedNames(MARSH));
  });

  test('a storage state', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'deeptrawl-'));
    const storageState = join(folder, 'state.json');
    const cookie = {
      name: 'member',
      value: '1',
      domain: '127.0.0.1',
      path: '/',
      expires: -1,
      httpOnly: true,
      secure: false,
      sameSite: 'Lax',
    };
    writeFileSync(storageState, JSON.stringify({ cookies: [cookie], origins: [] }));
    const browser = new LazyBrowser({ storageState });
    onTestFinished(async () => {
      await browser.close();
      rmSync(folder, { recursive: true });
    });
    const { site } = await learn(members, { browserOnly, browser, storageState });
    const both = await Promise.all([namesFor(site, MARSH), namesFor(site, { q: 'n' })]);
    expect(both).toEqual([expectedNames(MARSH), expectedNames({ q: 'n' })]);
  });
});
