import { gzipSync } from 'node:zlib';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { textOf } from '../../src/page/dom.js';
import { LazyBrowser } from '../../src/web/browser/browser.js';
import { openTraffic } from '../../src/web/open-traffic.js';
import { type Handler, serve } from '../sites/server.js';
import { get, inTurn, never, redirectTo, siteFor, trafficFor, webSocketSite } from './harness.js';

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
  const open = async (options = {}) => {
    const tab = await browser.openTab(traffic, options);
    onTestFinished(tab.close);
    return tab;
  };
  return { site, traffic, paths, render, open };
}

const script = (body: string) => ({ headers: { 'content-type': 'text/javascript' }, body });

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

test('gates workers and new windows, and sends no prefetch', async () => {
  const { site, open, paths, traffic } = await siteWith(({ path }) => {
    if (path === '/worker') return script('fetch("/from-worker")');
    if (path !== '/') return 'ok';
    return `<link rel=prefetch href=/ahead>
      <script type=speculationrules>{"prefetch": [{"urls": ["/ahead"]}], "prerender": [{"urls": ["/further"]}]}</script>
      <a id=away href=/window target=_blank></a>
      <script>fetch('/ahead', { headers: { 'Next-Router-Prefetch': '1' } }); new Worker('/worker'); away.click()</script>`;
  });
  await (await open()).goto(site.url);
  await vi.waitUntil(() => paths().length >= 4, { timeout: 60_000 });
  expect(paths().sort()).toEqual(['/', '/from-worker', '/window', '/worker']);
  expect(traffic.requests).toBe(3);
});

test('opens WebSockets, but none to a private address, even by a DNS answer that changes', async () => {
  const inside = await webSocketSite('127.0.0.1', 0, 'inside');
  const { port } = new URL(inside.url);
  await webSocketSite('127.0.0.2', Number(port), 'outside');
  const dns = new Map([['public.test', '127.0.0.2']]);
  const url = `http://public.test:${port}/`;
  const lookup = (name: string) => Promise.resolve([dns.get(name) ?? '127.0.0.1']);
  const tab = await browser.openTab(trafficFor({ url }, { lookup, isPublic: (address) => address === '127.0.0.2' }));
  onTestFinished(tab.close);
  await tab.goto(url);
  const hear = (host: string) =>
    tab.page.evaluate(
      (address) =>
        new Promise((resolve) => {
          const socket = new WebSocket(address);
          socket.onmessage = ({ data }) => resolve(data);
          socket.onerror = () => resolve('refused');
        }),
      `ws://${host}:${port}/`,
    );
  expect([await hear('public.test'), await hear('private.test'), await hear('127.0.0.1')]).toEqual([
    'outside',
    'refused',
    'refused',
  ]);
  dns.clear();
  expect(await hear('public.test')).toBe('refused');
  await expect(tab.goto(url)).rejects.toMatchObject({ reason: 'private-address' });
  expect(inside.connections()).toBe(0);
});

test('sends the user’s headers to their own site alone, and logs what the page sent', async () => {
  const other = await siteFor(() => 'there', '127.0.0.2');
  const { site, open } = await siteWith(
    ({ path }) =>
      path === '/' ? `<script>document.cookie = 'city=Москва'; location = '/away'</script>` : redirectTo(other.url),
    { headers: { 'X-Key': 'secret', Cookie: 'id=secret' } },
  );
  const { exchanges } = await (await open()).goto(site.url);
  const { headers } = site.requests.at(-1)!;
  expect([headers['x-key'], Buffer.from(headers.cookie!, 'latin1').toString()]).toEqual([
    'secret',
    'id=secret; city=Москва',
  ]);
  expect(headers).toMatchObject({ ...exchanges[1]!.request.headers, cookie: headers.cookie });
  expect(exchanges[1]!.request.headers).toHaveProperty('accept-language');
  expect(JSON.stringify([other.requests, exchanges])).not.toContain('secret');
  expect(other.requests.at(-1)!.path).toBe('/');
});

test('tries a call again after a 503 or a lost connection, and waits for Retry-After', async () => {
  const cors = { 'access-control-allow-origin': '*', connection: 'close' };
  const api = await siteFor(
    inTurn(
      () => ({ status: 404, headers: cors }),
      () => ({ status: 503, headers: { ...cors, 'retry-after': '1' } }),
      (_, response) => void response.destroy(),
      ({ body }) => ({ headers: cors, body }),
    ),
  );
  const { render, traffic } = await siteWith(
    () =>
      `<body><script>fetch('${api.url}', { method: 'POST', body: 'echo' }).then(async (reply) => document.body.append(await reply.text()))</script>`,
  );
  expect(await render()).toBe('echo');
  expect(api.requests[2]!.at - api.requests[1]!.at).toBeGreaterThanOrEqual(1000);
  expect(traffic.requests).toBe(4);
});

test('counts and logs scripts that carry an answer, and keeps the others', async () => {
  const { site, open, paths, traffic } = await siteWith(({ path, params }) => {
    if (path === '/words.js') return script('var words = {"next": "Next"};');
    if (path === '/named') return script(`${params.get('callback')}({"rows": [1]});`);
    if (path === '/fixed') return script('/**/ show([{"row": 1}])');
    return `<script>show = () => {}</script><script src=/words.js?v=1></script>
      <script src=/named?callback=show></script><script src=/fixed?q=a></script>`;
  });
  const tab = await open();
  for (let visit = 0; visit < 2; visit++) {
    const { exchanges } = await tab.goto(site.url);
    expect(exchanges.map(({ kind }) => kind)).toEqual(['document', 'api', 'api']);
  }
  expect([traffic.requests, paths().length]).toEqual([6, 7]);
  for (let page = 0; page < 30; page++) {
    const ask = `document.head.appendChild(document.createElement('script')).src = '/named?callback=show&page=${page}'`;
    expect((await tab.act(() => tab.page.evaluate(ask))).exchanges).toHaveLength(1);
  }
});

test('is not held up by an event stream, a long poll or a withdrawn call', async () => {
  const { site, open } = await siteWith(
    ({ path }, response) => {
      if (path === '/events')
        return void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: live\n\n');
      if (path === '/drip') return void response.writeHead(200, { 'content-type': 'application/json' }).write('[');
      if (path === '/held') return never();
      return `<body><script>new EventSource('/events').onmessage = ({ data }) => document.body.append(data);
        for (const path of ['/held', '/drip']) fetch(path, { signal: AbortSignal.timeout(1000) })</script>`;
    },
    { concurrency: 1 },
  );
  const tab = await open();
  expect((await tab.goto(site.url)).faults).toEqual([]);
  expect(textOf((await tab.snapshot()).root)).toBe('live');
  expect(await tab.page.evaluate(`fetch('/held'), fetch('/search').then((reply) => reply.status)`)).toBe(200);
  expect([...tab['log']['unanswered']]).toMatchObject([{ kind: 'api', url: `${site.url}held` }]);
});

test('names a cut body, a redirect loop, a refused connection and a stall, and shows a 401', async () => {
  const gone = await serve(() => '');
  await gone.close();
  const { site, open, render } = await siteWith(
    ({ path }, response) => {
      if (path === '/cut')
        return void response.writeHead(200, { 'content-type': 'text/html' }).write('<p>half', () => response.destroy());
      if (path === '/locked') return { status: 401, headers: { 'www-authenticate': 'Basic realm=x' }, body: 'locked' };
      return path === '/loop' ? redirectTo('/loop') : never();
    },
    { ignoreRobots: true, limits: { silenceMs: 3000 } },
  );
  expect(await (await open()).goto(`${site.url}cut`)).toMatchObject({
    exchanges: [],
    faults: [{ error: { kind: 'cut' } }],
  });
  expect(await render('locked')).toBe('locked');
  await expect(render('loop')).rejects.toMatchObject({ reason: 'too-many-redirects' });
  await expect((await open()).goto(gone.url)).rejects.toThrow('the connection was refused');
  await expect(render('stall')).rejects.toMatchObject({ kind: 'stalled' });
});

test('refuses a body past the limit, be it endless or packed', async () => {
  const zeros = Buffer.alloc(2 ** 20);
  const packed = gzipSync(Buffer.concat(Array(3).fill(zeros)));
  const { render } = await siteWith(
    ({ path }, response) => {
      if (path === '/packed') return { headers: { 'content-encoding': 'gzip' }, body: packed };
      if (path !== '/endless') return 'ok';
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .on('drain', () => response.write(zeros))
        .write(zeros);
      return undefined;
    },
    { limits: { bodyBytes: 2 * 2 ** 20 } },
  );
  await expect(render('packed')).rejects.toMatchObject({ reason: 'too-large' });
  await expect(render('endless')).rejects.toMatchObject({ reason: 'too-large' });
  expect(await render()).toBe('ok');
});

test('opens a document that was just fetched without asking for it again', async () => {
  const { site, open, paths, traffic } = await siteWith(({ path, headers }) =>
    path === '/'
      ? {
          headers: { 'set-cookie': 'id=7' },
          body: `<body><script>fetch('/who').then(async (reply) => document.body.append(await reply.text()))</script>`,
        }
      : headers.cookie,
  );
  const tab = await open({ prefetched: await traffic.send(get(site)) });
  expect((await tab.goto(site.url)).exchanges).toMatchObject([{ kind: 'document' }, { kind: 'api' }]);
  expect([textOf((await tab.snapshot()).root), paths()]).toEqual(['id=7', ['/', '/who']]);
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
