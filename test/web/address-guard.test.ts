import { describe, expect, it } from 'vitest';
import { isPublicAddress } from '../../src/web/address-guard.js';
import type { Handler } from '../sites/server.js';
import { get, redirectTo, siteFor, trafficFor } from './harness.js';

// These addresses are only classified: nothing is sent to them.
it.each([
  ...['127.0.0.1', '0.0.0.0', '10.1.2.3', '172.31.0.1', '192.168.0.1', '169.254.1.1', '100.64.0.1', '224.0.0.1'],
  ...['::', '::1', 'fd00::1', 'fe80::1', 'fec0::1', '::ffff:10.0.0.1', '::a00:1', '64:ff9b::a00:1', '2002:a00:1::'],
])('takes %s for private', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

it.each(['1.2.3.4', '172.32.0.1', '2a00::1', '::ffff:1.2.3.4', '64:ff9b::102:304'])(
  'takes %s for public',
  (address) => {
    expect(isPublicAddress(address)).toBe(true);
  },
);

const [PUBLIC, PRIVATE] = ['127.0.0.2', '127.0.0.1'];
const REFUSED = { reason: 'private-address' };

/** Two loopback servers on one port, one of which plays the open internet. A guard that fails reaches only the other. */
async function network(handler: Handler = () => 'ok') {
  const inside = await siteFor(() => 'inside', PRIVATE);
  const { port } = new URL(inside.url);
  const outside = await siteFor(handler, PUBLIC, Number(port));
  const dns = new Map([
    ['public.test', [PUBLIC]],
    ['private.test', [PRIVATE]],
    ['mixed.test', [PRIVATE, PUBLIC]],
  ]);
  const standIns = {
    lookup: (name: string) => Promise.resolve(dns.get(name) ?? [PRIVATE]),
    isPublic: (address: string) => address === PUBLIC,
  };
  return { inside, outside, dns, standIns, at: (host: string) => ({ url: `http://${host}:${port}/` }) };
}

describe('a run that starts on a public address', () => {
  it.each([PRIVATE, '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'private.test', 'localhost'])(
    'is not led to %s by a link, a script or a redirect',
    async (host) => {
      const { inside, standIns, at } = await network(() => redirectTo(at(host).url));
      const traffic = trafficFor(at('public.test'), { ...standIns, ignoreRobots: false });
      await expect(traffic.send(get(at(host)))).rejects.toMatchObject(REFUSED);
      await expect(traffic.send(get(at(host)), { asset: true })).rejects.toMatchObject(REFUSED);
      await expect(traffic.fetch(get(at('public.test')), traffic.newJar())).rejects.toMatchObject(REFUSED);
      await expect(traffic.sitemaps(at(host).url)).resolves.toEqual([]);
      expect([inside.requests.length, traffic.requests]).toEqual([0, 1]);
    },
  );

  it('is not led there by a DNS answer that changes', async () => {
    const { inside, dns, standIns, at } = await network(() => ({ headers: { connection: 'close' } }));
    const traffic = trafficFor(at('public.test'), standIns);
    await traffic.send(get(at('public.test')));
    dns.set('public.test', [PRIVATE]);
    await expect(traffic.send(get(at('public.test')))).rejects.toMatchObject(REFUSED);
    expect(inside.requests).toEqual([]);
  });

  it('uses only the public addresses of a name that has both', async () => {
    const { standIns, at } = await network();
    const reply = await trafficFor(at('public.test'), standIns).send(get(at('mixed.test')));
    expect(reply.body.toString()).toBe('ok');
  });

  it('does not ask a proxy for a private address', async () => {
    const { standIns, at } = await network();
    const proxy = await siteFor(() => 'ok');
    const traffic = trafficFor(at('public.test'), { ...standIns, proxy: proxy.url });
    await expect(traffic.send(get(at('private.test')))).rejects.toMatchObject(REFUSED);
    expect(proxy.requests).toEqual([]);
  });

  it('may visit a private host that the user also named, and no other', async () => {
    const { standIns, at } = await network();
    const startUrls = [at('private.test').url, at('public.test').url];
    const traffic = trafficFor(at('public.test'), { ...standIns, startUrls });
    expect((await traffic.send(get(at('private.test')))).body.toString()).toBe('inside');
    await expect(traffic.send(get(at('other.test')))).rejects.toMatchObject(REFUSED);
  });
});

it('lets a run that starts on a private address move about its network', async () => {
  const { standIns, at } = await network();
  const reply = await trafficFor(at('private.test'), standIns).send(get(at('other.test')));
  expect(reply.body.toString()).toBe('inside');
});
