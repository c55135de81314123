import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DeeptrawlError } from '../../src/errors.js';
import type { Handler } from '../sites/server.js';
import { get, never, pathsOf, siteFor, trafficFor } from './harness.js';

const endless: Handler = (_, response) => {
  const timer = setInterval(() => response.write(Buffer.alloc(1024)), 5);
  response.on('close', () => clearInterval(timer)).flushHeaders();
  return undefined;
};

describe('a reply', () => {
  it.each([
    ['gzip', gzipSync('text')],
    ['gzip', gzipSync('text').subarray(0, -8)],
    ['gzip', Buffer.concat([gzipSync('text'), Buffer.from('\n')])],
    [
      'gzip',
      Buffer.concat([Buffer.from('1f8b0808000000000003', 'hex'), Buffer.from('name\0'), deflateRawSync('text')]),
    ],
    ['BR', brotliCompressSync('text')],
    ['deflate', deflateSync('text')],
    ['deflate', deflateRawSync('text')],
    ['gzip, br', brotliCompressSync(gzipSync('text'))],
    ['identity', Buffer.from('text')],
  ])('is decompressed from %s', async (encoding, body) => {
    const site = await siteFor(() => ({ headers: { 'content-encoding': encoding }, body }));
    const reply = await trafficFor(site).send(get(site));
    expect(reply.body.toString()).toBe('text');
    expect(reply.headers).not.toHaveProperty('content-encoding');
  });

  it('keeps cookies apart, takes long headers, and passes over early hints', async () => {
    const site = await siteFor((_, response) => {
      response.writeEarlyHints({ link: '</app.css>; rel=preload' });
      return { headers: { 'set-cookie': ['a=1', 'b=2'], vary: ['a', 'b'], policy: 'x'.repeat(50_000) }, body: 'page' };
    });
    const reply = await trafficFor(site).send(get(site));
    expect(reply).toMatchObject({ status: 200, cookies: ['a=1', 'b=2'], headers: { vary: 'a, b' } });
  });

  it('to a conditional request may be a 304 that describes the body it leaves out', async () => {
    const site = await siteFor(({ headers }) =>
      headers['if-none-match'] === '"1"' && headers['if-modified-since']
        ? { status: 304, headers: { 'content-encoding': 'gzip', 'content-length': '999999999' } }
        : 'page',
    );
    const traffic = trafficFor(site);
    const headers = { 'if-none-match': '"1"', 'if-modified-since': 'Sun, 06 Nov 1994 08:49:37 GMT' };
    const reply = await traffic.fetch({ ...get(site), headers }, traffic.newJar());
    expect([reply.status, reply.body.length, traffic.requests]).toEqual([304, 0, 1]);
  });

  it('is dropped after its headers if the body is not wanted', async () => {
    const site = await siteFor(endless);
    const reply = await trafficFor(site).send(get(site), { wantsBody: () => false });
    expect([reply.status, reply.body.length]).toEqual([200, 0]);
  });

  it('is read or refused by name, whatever its bytes', async () => {
    const line = fc
      .tuple(
        fc.constantFrom(
          'content-encoding',
          'content-length',
          'transfer-encoding',
          'location',
          'set-cookie',
          '__proto__',
        ),
        fc.oneof(
          fc.constantFrom('gzip', 'br', 'deflate', 'chunked', '3', '-1', '/', 'a=b; Domain=.'),
          fc.string({ unit: 'binary' }),
        ),
      )
      // A Location stays a path on this server.
      .map(([name, value]) => `${name}: ${name === 'location' ? './' : ''}${value.replace(/[\r\n]/g, '')}\r\n`);
    const replies = fc.tuple(fc.constantFrom(101, 200, 204, 302, 304, 999), fc.array(line), fc.uint8Array());
    let bytes = Buffer.alloc(0);
    const site = await siteFor((_, response) => {
      response.socket!.end(bytes);
      return never();
    });
    await fc.assert(
      fc.asyncProperty(replies, async ([status, lines, body]) => {
        bytes = Buffer.concat([
          Buffer.from(`HTTP/1.1 ${status} X\r\nconnection: close\r\n${lines.join('')}\r\n`),
          body,
        ]);
        const traffic = trafficFor(site);
        await traffic.fetch(get(site), traffic.newJar(), { tries: 1 }).then(
          (reply) => expect(reply.status).toBe(status),
          (error: unknown) => expect(error).toBeInstanceOf(DeeptrawlError),
        );
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('limits', () => {
  const bodyBytes = 4096;
  const TOO_LARGE: Record<string, Handler> = {
    'a declared length': (_, response) => void response.writeHead(200, { 'content-length': 1e9 }).write('start'),
    'an endless body': endless,
    'a small body that unpacks to a large one': () => ({
      headers: { 'content-encoding': 'gzip' },
      body: gzipSync(Buffer.alloc(bodyBytes + 1)),
    }),
    'endless headers': () => ({ headers: { policy: 'x'.repeat(300_000) } }),
  };

  it.each(Object.entries(TOO_LARGE))('refuse %s at the first try, and the run goes on', async (_, large) => {
    const site = await siteFor((request, response) =>
      request.path === '/large' ? large(request, response) : { body: Buffer.alloc(bodyBytes) },
    );
    const traffic = trafficFor(site, { limits: { bodyBytes } });
    await expect(traffic.send(get(site, 'large'))).rejects.toMatchObject({ reason: 'too-large' });
    expect((await traffic.send(get(site))).body).toHaveLength(bodyBytes);
    expect(pathsOf(site)).toEqual(['/large', '/']);
  });

  it('end a reply that drips for ever', async () => {
    const site = await siteFor(endless);
    const traffic = trafficFor(site, { limits: { replyMs: 200 } });
    await expect(traffic.send(get(site))).rejects.toThrow('took over the limit of 0.2 s');
    expect(traffic.requests).toBe(1);
  });
});

it('says plainly that a site does not speak https', async () => {
  const site = await siteFor(() => 'ok');
  const secure = { url: site.url.replace('http:', 'https:') };
  await expect(trafficFor(secure).send(get(secure))).rejects.toThrow(/no secure connection could be agreed/);
});
