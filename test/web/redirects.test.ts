import { expect, it } from 'vitest';
import { get, inTurn, never, pathsOf, redirectTo, siteFor, trafficFor } from './harness.js';

it.each([
  [301, 'GET', ''],
  [302, 'GET', ''],
  [303, 'GET', ''],
  [307, 'POST', 'q=1'],
  [308, 'POST', 'q=1'],
])('follows a %i after a POST with a %s, and the cookie that it set', async (status, method, body) => {
  const site = await siteFor(inTurn(() => ({ status, headers: { location: 'results', 'set-cookie': 'id=7' } })));
  const traffic = trafficFor(site);
  const post = { method: 'POST', url: site.url, headers: { 'content-type': 'text/plain' }, body: Buffer.from('q=1') };
  expect((await traffic.fetch(post, traffic.newJar())).url).toBe(`${site.url}results`);
  expect(site.requests[1]).toMatchObject({ method, body, headers: { cookie: 'id=7' } });
  expect('content-type' in site.requests[1]!.headers).toBe(method === 'POST');
});

it.each([
  [Buffer.from('/é'), '/%C3%A9'],
  [Buffer.from('/é', 'latin1'), '/%E9'],
])('keeps the octets of an unescaped Location', async (location, path) => {
  const site = await siteFor(
    inTurn((_, response) => {
      const head = 'HTTP/1.1 302 Found\r\nconnection: close\r\nlocation: ';
      response.socket!.end(Buffer.concat([Buffer.from(head), location, Buffer.from('\r\n\r\n')]));
      return never();
    }),
  );
  const traffic = trafficFor(site);
  await traffic.fetch(get(site), traffic.newJar());
  expect(pathsOf(site)).toEqual(['/', path]);
});

it('refuses a loop after 20 redirects', async () => {
  const site = await siteFor(() => redirectTo('/'));
  const traffic = trafficFor(site);
  await expect(traffic.fetch(get(site), traffic.newJar())).rejects.toMatchObject({ reason: 'too-many-redirects' });
  expect(site.requests).toHaveLength(21);
});

it('returns a redirect that the caller does not want followed', async () => {
  const site = await siteFor(() => redirectTo('/logout'));
  const traffic = trafficFor(site);
  const reply = await traffic.fetch(get(site), traffic.newJar(), { follow: (url) => !url.endsWith('/logout') });
  expect([reply.status, site.requests.length]).toEqual([302, 1]);
});

it.each(['file:///no/such/file', 'ftp://127.0.0.1:0/', 'data:text/html,page', 'javascript:void 0', 'http://['])(
  'fetches %s neither directly nor by redirect',
  async (url) => {
    const site = await siteFor(() => redirectTo(url));
    const traffic = trafficFor(site);
    const skipped = { reason: 'unsupported-scheme' };
    await expect(traffic.send({ method: 'GET', url })).rejects.toMatchObject(skipped);
    await expect(traffic.fetch(get(site), traffic.newJar())).rejects.toMatchObject(skipped);
    expect(traffic.requests).toBe(1);
  },
);

it.each([
  [302, { location: ['/ok', '/ok'] }, '/ok'],
  [200, { refresh: '0; url=/ok' }, '/ok'],
  [200, { refresh: "0.1;URL='ok'" }, '/ok'],
  [200, { refresh: '1200; url=/timeout' }, '/'],
  [200, { refresh: '1; url=/' }, '/'],
])('after a %i with %j, ends at %s', async (status, headers, path) => {
  const site = await siteFor(inTurn(() => ({ status, headers })));
  const traffic = trafficFor(site);
  await traffic.fetch(get(site), traffic.newJar());
  expect(pathsOf(site)).toEqual([...new Set(['/', path])]);
});
