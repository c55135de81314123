import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { postWebhook } from '../../src/output/webhook.js';
import { proxyFor } from '../../src/web/proxy.js';
import { serve } from '../sites/server.js';
import { get, inTurn, pathsOf, siteFor, trafficFor, useProxyVariables } from './harness.js';

const site = { url: 'http://site.test/' };
const secure = { url: 'https://site.test/' };
const lookup = () => Promise.reject(new Error('Only the proxy knows this name.'));
const withLogin = (url: string, login = 'user:secret') => url.replace('//', `//${login}@`);

/** A proxy that answers every request for a tunnel with `status`. */
async function refusingProxy(status: number) {
  const asked: unknown[] = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    asked.push([url, headers['proxy-authorization'], headers['x-token']]);
    socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { asked, url: withLogin(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}`) };
}

it.each([
  ['user:secret', 'user:secret'],
  ['KEY:', 'KEY:'],
  ['u:50%off', 'u:50%off'],
  ['u:a%40b', 'u:a@b'],
])('gets plain requests whole, robots.txt too, with the login %s', async (written, sent) => {
  const proxy = await siteFor(() => ({ headers: { policy: 'x'.repeat(20_000) } }));
  await trafficFor(site, { proxy: withLogin(proxy.url, written), lookup, ignoreRobots: false }).send(get(site, 'a?b'));
  expect(pathsOf(proxy)).toEqual(['http://site.test/robots.txt', 'http://site.test/a?b']);
  expect(proxy.requests[1]!.headers).toMatchObject({ host: 'site.test', 'proxy-authorization': `Basic ${btoa(sent)}` });
});

it('is asked for a tunnel to an https site, and does not see the user’s headers', async () => {
  const { url, asked } = await refusingProxy(403);
  const traffic = trafficFor(secure, { proxy: url, lookup, headers: { 'x-token': 'mine' } });
  await expect(traffic.send(get(secure), { tries: 1 })).rejects.toThrow(/403.*--proxy/);
  expect(asked).toEqual([['site.test:443', `Basic ${btoa('user:secret')}`, undefined]]);
});

it('is given a busy site’s patience when it answers 503', async () => {
  const { url, asked } = await refusingProxy(503);
  await expect(trafficFor(secure, { proxy: url, lookup }).send(get(secure))).rejects.toThrow('the proxy answered 503');
  expect(asked).toHaveLength(6);
});

it.each([403, 407])('is named, without its password, when it turns the run away with a %i', async (status) => {
  const proxy = await siteFor(() => ({ status }));
  const failure = trafficFor(site, { proxy: withLogin(proxy.url), lookup }).send(get(site));
  await expect(failure).rejects.toThrow(new RegExp(`${status}.*--proxy`));
  await expect(failure).rejects.not.toThrow('secret');
});

it('is not blamed for the 403 of a site that it has reached', async () => {
  const proxy = await siteFor(
    inTurn(
      () => undefined,
      () => ({ status: 403 }),
    ),
  );
  const traffic = trafficFor(site, { proxy: proxy.url, lookup, ignoreRobots: false });
  expect((await traffic.send(get(site))).status).toBe(403);
});

it.each([
  ['http://a.test/', 'plain.test:1'],
  ['https://a.test/', 'secure.test:2'],
  ['https://corp.test/', undefined],
  ['https://www.corp.test/', undefined],
  ['https://notcorp.test/', 'secure.test:2'],
  ['http://one.test:8080/', undefined],
  ['http://one.test/', 'plain.test:1'],
  ['http://[::1]/', undefined],
])('comes from the environment for %s: %s', (url, host) => {
  useProxyVariables({
    HTTP_PROXY: 'http://plain.test:1',
    HTTPS_PROXY: 'secure.test:2',
    NO_PROXY: 'corp.test, one.test:8080,::1',
  });
  expect([proxyFor(new URL(url), 'env')?.host, proxyFor(new URL(url))]).toEqual([host, undefined]);
});

it('from the environment serves sites and webhooks when asked to, and is otherwise named on failure', async () => {
  const gone = await serve(() => '');
  await gone.close();
  const proxy = await siteFor(() => 'ok');
  useProxyVariables({ HTTP_PROXY: proxy.url });
  await expect(trafficFor(gone).send(get(gone))).rejects.toThrow(
    'HTTP_PROXY is set, but is obeyed only with --proxy env',
  );
  await trafficFor(gone, { proxy: 'env' }).send(get(gone));
  expect(await postWebhook(`${gone.url}hook`, 'id', {}, undefined, 'env')).toEqual({ state: 'delivered' });
  expect(pathsOf(proxy)).toEqual([gone.url, `${gone.url}hook`]);
});
