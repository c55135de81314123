import { expect, it } from 'vitest';
import { RequestHeaders } from '../../src/web/request-headers.js';
import { get, redirectTo, siteFor, trafficFor } from './harness.js';

it('sends the user’s headers and a page’s tokens to the named site, and not past a redirect to another', async () => {
  const other = await siteFor(() => 'ok', '127.0.0.2');
  const site = await siteFor(() => redirectTo(other.url));
  const traffic = trafficFor(site, { headers: { Authorization: 'secret', Cookie: 'id=secret' }, ignoreRobots: false });
  await traffic.fetch({ ...get(site), headers: { 'x-token': 'secret' } }, traffic.newJar());
  await traffic.send(get(other, 'app.js'), { asset: true });
  expect(site.requests[1]!.headers).toMatchObject({
    authorization: 'secret',
    cookie: 'id=secret',
    'x-token': 'secret',
  });
  expect(other.requests).toHaveLength(4);
  expect(JSON.stringify(other.requests)).not.toContain('secret');
});

it.each([
  ['http://site.test/', 'https://site.test/a', true],
  ['https://site.test/', 'http://site.test/', false],
  ['https://site.test/', 'https://site.test:8443/', false],
  ['https://site.test/', 'https://cdn.site.test/', false],
  ['https://site.test/', 'https://site.test.other.test/', false],
])('named %s, a request to %s has the user’s headers: %s', (named, url, sent) => {
  expect('x-key' in new RequestHeaders('agent', { 'X-Key': '1' }, [named]).for(new URL(url))).toBe(sent);
});

it('lets the site renew one of the user’s cookies, and leaves the connection’s headers out', () => {
  const url = new URL('https://site.test/');
  const headers = new RequestHeaders('agent', { cookie: 'id=old; theme=dark' }, [url.href]);
  const sent = headers.for(url, { cookie: 'id=new', host: 'other.test', 'content-length': '9', 'user-agent': 'tab' });
  expect(sent).toMatchObject({ cookie: 'theme=dark; id=new', 'user-agent': 'agent' });
  expect(Object.keys(sent).sort()).toEqual(['accept', 'accept-language', 'cookie', 'user-agent']);
});
