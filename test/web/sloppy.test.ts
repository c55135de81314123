import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { textOf } from '../../src/page/dom.js';
import { LazyBrowser } from '../../src/web/browser/browser.js';
import type { OpenTraffic } from '../../src/web/open-traffic.js';
import type { Handler } from '../sites/server.js';
import { get, never, pathsOf, siteFor, trafficFor, tunnellingProxy } from './harness.js';

const folder = mkdtempSync(join(tmpdir(), 'deeptrawl-sloppy-'));
const browser = new LazyBrowser();
afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const raw =
  (reply: string): Handler =>
  (_, response) => {
    response.socket!.end(reply, 'latin1');
    return never();
  };
const OK = 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\n';
const SLOPPY = [
  `${OK}X Name: 1\r\n\r\nshown`,
  `${OK}X-Name : 1\r\n\r\nshown`,
  `${OK}X-Name: 1\n\nshown`,
  `${OK}X-Name: 1\r\n 2\r\n\r\nshown`,
  `${OK}Content-Length: 5\r\nContent-Length: 5\r\n\r\nshown`,
  `${OK}Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nshown\r\n0\r\n\r\n`,
  `${OK}Set-Cookie: a=\x01\r\n\r\nshown`,
  `HTTP/1.1 100 Continue\r\n\r\n${OK}\r\nshown`,
];

test('a reply that breaks the rules fails at once over HTTP, by name, and is read by the browser', async () => {
  const site = await siteFor((request, response) => raw(SLOPPY[Number(request.path.slice(1))]!)(request, response));
  const traffic = trafficFor(site);
  const tab = await browser.openTab(traffic);
  onTestFinished(tab.close);
  for (const number of SLOPPY.keys()) {
    await expect(traffic.send(get(site, `${number}`)), `reply ${number}`).rejects.toMatchObject({
      kind: 'needs-browser',
    });
    const { exchanges } = await tab.goto(`${site.url}${number}`);
    expect(exchanges[0]!.reply.body.toString()).toBe('shown');
  }
  expect(site.requests).toHaveLength(2 * SLOPPY.length);
});

test('robots.txt and linked pages are then fetched by the browser, under the same rules', async () => {
  const site = await siteFor((request, response) => {
    if (request.headers['if-none-match']) return { status: 304 };
    const body = request.path === '/robots.txt' ? 'User-agent: *\nDisallow: /private' : '<script src=/a.js></script>';
    const head = request.path === '/cut' ? 'Content-Length: 99\r\n' : '';
    return raw(`${OK}${head}Set-Cookie: id=7\r\nX Name: 1\r\n\r\n${body}`)(request, response);
  });
  const traffic: OpenTraffic = trafficFor(site, {
    ignoreRobots: false,
    inBrowser: (attempt, overHttp) => browser.fetch(attempt, traffic, overHttp),
  });
  const how = { orInBrowser: true, tries: 1 };
  await expect(traffic.send(get(site, 'private'), how)).rejects.toMatchObject({ reason: 'robots' });
  const jar = traffic.newJar();
  expect((await traffic.fetch(get(site), jar, how)).body.toString()).toContain('a.js');
  expect(jar.getCookieStringSync(site.url)).toBe('id=7');
  expect((await traffic.send({ ...get(site), headers: { 'if-none-match': '"1"' } }, how)).status).toBe(304);
  await expect(traffic.send(get(site, 'cut'), how)).rejects.toMatchObject({ kind: 'cut' });
  expect(pathsOf(site)).toEqual(['/robots.txt', '/robots.txt', '/', '/', '/cut']);
});

test('cookies and addresses outside ASCII are sent as a browser sends them, in both modes', async () => {
  const site = await siteFor((request, response) =>
    request.path === '/'
      ? raw('HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: /caf\xc3\xa9\r\n\r\n')(request, response)
      : 'ok',
  );
  const storageState = join(folder, 'state.json');
  const cookie = { name: 'city', value: 'Москва', domain: '127.0.0.1', sameSite: 'unspecified' };
  const elsewhere = { name: 'a', value: '1', domain: 'other.test', secure: true, sameSite: 'no_restriction' };
  writeFileSync(storageState, `\uFEFF${JSON.stringify({ cookies: [cookie, elsewhere] })}`);
  const traffic = trafficFor(site, { storageState });
  const own = new LazyBrowser({ storageState });
  onTestFinished(() => own.close());
  const tab = await own.openTab(traffic);
  await tab.goto(site.url);
  await traffic.fetch(get(site), traffic.newJar());
  await traffic.fetch(get(site), await tab.copyCookies(trafficFor(site).newJar()));
  expect(pathsOf(site)).toEqual(Array(3).fill(['/', '/caf%C3%A9']).flat());
  const sent = site.requests.map(({ headers }) => Buffer.from(headers.cookie!, 'latin1').toString());
  expect(new Set(sent)).toEqual(new Set(['city=Москва']));
});

/** An https site whose certificate comes from an authority that nobody knows, and which does not send that one's. */
async function privateSite() {
  const file = (name: string) => join(folder, name);
  const certify = (name: string, ...more: string[]) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', file(`${name}.key`)];
    execFileSync('openssl', ['req', '-x509', ...key, '-subj', `/CN=${name}`, '-out', file(name), ...more], {
      stdio: 'pipe',
    });
  };
  certify('authority');
  certify('site', '-CA', file('authority'), '-CAkey', file('authority.key'), '-addext', 'subjectAltName=IP:127.0.0.1');
  const server = createServer(
    { key: readFileSync(file('site.key')), cert: readFileSync(file('site')) },
    (_, response) =>
      response.setHeader('content-type', 'text/html').end('<body><script>document.body.append("drawn")</script>'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `https://127.0.0.1:${(server.address() as AddressInfo).port}/`, authority: file('authority') };
}

test('a certificate is refused by name in both modes, also through a proxy, unless its issuer is trusted', async () => {
  const site = await privateSite();
  const { url, logins } = await tunnellingProxy(site);
  const traffic = trafficFor(site, { proxy: url.replace('//', '//KEY:@') });
  const refusal = { kind: 'certificate', message: expect.stringContaining('NODE_EXTRA_CA_CERTS') };
  await expect(browser.render(site.url, traffic)).rejects.toMatchObject(refusal);
  expect(logins).toEqual(new Set([`Basic ${btoa('KEY:')}`]));
  await expect(traffic.send(get(site))).rejects.toMatchObject({ ...refusal, kind: 'needs-browser' });
  expect(traffic.requests).toBe(2);

  const out = join(folder, 'out');
  const crawl = ['dist/cli.js', 'crawl', site.url, '--browser-only', '--delay', '0', '--out', out];
  await promisify(execFile)(process.execPath, crawl, { env: { ...process.env, NODE_EXTRA_CA_CERTS: site.authority } });
  expect(readFileSync(join(out, 'pages.jsonl'), 'utf8')).toContain('drawn');
});

test('a proxy is handed the browser’s plain requests whole', async () => {
  const proxy = await siteFor(() => 'forwarded');
  const site = { url: 'http://site.test/' };
  const traffic = trafficFor(site, { proxy: proxy.url, lookup: () => Promise.reject(new Error('unknown')) });
  expect([textOf((await browser.render(site.url, traffic)).root), pathsOf(proxy)]).toEqual(['forwarded', [site.url]]);
});
