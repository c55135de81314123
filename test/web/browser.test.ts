import { afterAll, expect, onTestFinished, test } from 'vitest';
import { textOf } from '../../src/page/dom.js';
import { LazyBrowser } from '../../src/web/browser/browser.js';
import { openTraffic } from '../../src/web/open-traffic.js';
import { type Handler, serve } from '../sites/server.js';

const browser = new LazyBrowser();
afterAll(() => browser.close());

async function siteWith(handler: Handler, options = {}) {
  const site = await serve(handler);
  const traffic = openTraffic({ startUrls: [site.url], delayMs: 0, concurrency: 4, ...options });
  onTestFinished(async () => {
    await traffic.close();
    await site.close();
  });
  const paths = () => site.requests.map(({ path }) => path).filter((path) => path !== '/robots.txt');
  const render = async (path = '') => textOf((await browser.render(site.url + path, traffic)).root);
  return { site, traffic, paths, render };
}

test('waits for timers and calls, and flattens shadow roots', async () => {
  const { render, traffic } = await siteWith(({ path }) =>
    path === '/data'
      ? { json: 'late & <b>plain</b>' }
      : `<div id=host>slotted</div><script>setTimeout(async () => {
          const root = host.attachShadow({ mode: 'closed' });
          root.append(await (await fetch('/data')).json(), ' ', document.createElement('slot'));
        }, 300)</script>`,
  );
  expect(await render()).toBe('late & <b>plain</b> slotted');
  expect(traffic.requests).toBe(2);
});

test('counts each redirect, keeps its cookies and sends the honest user agent', async () => {
  const { site, render, traffic } = await siteWith(({ path, headers }) =>
    path === '/'
      ? { status: 302, headers: { location: '/next', 'set-cookie': ['a=1; HttpOnly', 'b=2'] } }
      : `<p>${headers.cookie ?? ''}`,
  );
  expect(await render()).toBe('a=1; b=2');
  expect(traffic.requests).toBe(2);
  expect(new Set(site.requests.map(({ headers }) => headers['user-agent']))).toEqual(new Set([traffic.userAgent]));
});

test('gives each tab cookies of its own', async () => {
  const { render } = await siteWith(({ headers }) => ({
    headers: { 'set-cookie': 'a=1' },
    body: headers.cookie ?? 'none',
  }));
  expect([await render(), await render()]).toEqual(['none', 'none']);
});

test('fetches no images, fonts or beacons, and does not count scripts and styles', async () => {
  const { render, paths, traffic } = await siteWith(({ path }) => {
    if (path === '/a.js')
      return { headers: { 'content-type': 'text/javascript' }, body: 'navigator.sendBeacon("/beacon")' };
    if (path === '/a.css') {
      return {
        headers: { 'content-type': 'text/css' },
        body: '@font-face{font-family:x;src:url(/x.woff)} p{font-family:x}',
      };
    }
    return '<link rel=stylesheet href=/a.css><script src=/a.js></script><img src=/a.png><p>text';
  });
  expect(await render()).toBe('text');
  expect(paths().sort()).toEqual(['/', '/a.css', '/a.js']);
  expect(traffic.requests).toBe(1);
});

test("holds a page's calls and redirects against robots.txt", async () => {
  const { render, paths } = await siteWith(({ path }) => {
    if (path === '/robots.txt') return { body: 'User-agent: *\nDisallow: /private' };
    if (path === '/hop') return { status: 302, headers: { location: '/private/b' } };
    return `<body><script>for (const path of ['/private/a', '/hop']) fetch(path).catch(() => document.body.append('refused '))</script>`;
  });
  expect(await render()).toBe('refused refused');
  expect(paths()).toEqual(['/', '/hop']);
  await expect(render('private/c')).rejects.toMatchObject({ reason: 'robots' });
});

test('leaves a script no way round the relay', async () => {
  const other = await serve(() => 'reached');
  onTestFinished(other.close);
  const { render } = await siteWith(
    () => `<body><script>
      const socket = new WebSocket('${other.url.replace('http', 'ws')}');
      const wait = () => socket.readyState === WebSocket.CLOSED ? document.body.append('closed') : fetch('/wait').then(wait);
      wait();
    </script>`,
  );
  expect(await render()).toBe('closed');
  expect(other.requests).toEqual([]);
});

test('never exceeds the limit on requests', async () => {
  const { render, paths } = await siteWith(() => '<script>for (let i = 0; i < 9; i++) fetch("/" + i)</script>', {
    maxRequests: 3,
  });
  await expect(render()).rejects.toMatchObject({ reason: 'limit' });
  expect(paths().length).toBeLessThanOrEqual(3);
});

test('ends its wait on a page that polls', async () => {
  const { render, traffic } = await siteWith(
    () => '<p>shown</p><script>const poll = () => fetch("/poll").then(() => setTimeout(poll, 20)); poll()</script>',
  );
  expect(await render()).toBe('shown');
  expect(traffic.requests).toBeLessThan(15);
});

test('starts again after a crash', async () => {
  const { render, traffic } = await siteWith(() => 'alive');
  const tab = await browser.openTab(traffic);
  await tab.page.context().browser()?.close();
  await expect(tab.snapshot()).rejects.toMatchObject({ name: 'RequestFailed' });
  expect(await render()).toBe('alive');
});
