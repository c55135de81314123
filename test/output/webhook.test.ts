import { expect, onTestFinished, test } from 'vitest';
import { postWebhook } from '../../src/output/webhook.js';
import { type Handler, serve } from '../sites/server.js';

const MESSAGE = { id: 'run-1', text: 'Grüße' };

async function receiver(handler: Handler) {
  const site = await serve(handler);
  onTestFinished(site.close);
  return site;
}

test('a message is sent again, unchanged, after a reset and a server error', async () => {
  const site = await receiver((_, response) => {
    if (site.requests.length === 1) response.destroy();
    return { status: site.requests.length === 2 ? 503 : 204 };
  });
  expect(await postWebhook(`${site.url}hook?key=1`, MESSAGE.id, MESSAGE)).toEqual({ state: 'delivered' });
  const seen = site.requests.map(({ method, url, headers, body }) => [
    method,
    url,
    headers['idempotency-key'],
    JSON.parse(body),
  ]);
  expect(seen).toEqual(Array(3).fill(['POST', '/hook?key=1', 'run-1', MESSAGE]));
});

test.each([
  [{ status: 404 }, 'refused'],
  [{ status: 307, headers: { location: '/elsewhere' } }, 'refused'],
  [{ status: 429, headers: { 'retry-after': '600' } }, 'pending'],
])('%j ends the tries', async (answer, state) => {
  const site = await receiver(() => answer);
  expect(await postWebhook(site.url, MESSAGE.id, MESSAGE)).toMatchObject({ state, reason: `HTTP ${answer.status}` });
  expect(site.requests).toHaveLength(1);
});

test('a login in the address is sent as a header', async () => {
  const site = await receiver(() => '');
  await postWebhook(site.url.replace('//', '//ann:p%40ss@'), MESSAGE.id, MESSAGE);
  expect(site.requests[0]?.headers.authorization).toBe(`Basic ${btoa('ann:p@ss')}`);
});

test('a stop leaves the message pending', async () => {
  const stop = new AbortController();
  const site = await receiver(() => new Promise(() => stop.abort()));
  expect(await postWebhook(`${site.url}SECRET`, MESSAGE.id, MESSAGE, stop.signal)).toEqual({
    state: 'pending',
    reason: 'no reply',
  });
});
