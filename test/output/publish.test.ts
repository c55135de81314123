import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { publish } from '../../src/output/publish.js';
import { openStore } from '../../src/store/open.js';
import { runCli } from '../cli/run.js';
import { parseLines, scratchFolder } from '../folders.js';
import { type Answer, serve } from '../sites/server.js';
import { DIALECTS, scratchStore } from '../store/databases.js';
import { tunnellingProxy, useProxyVariables } from '../web/harness.js';
import { putPage, putRecords, SHOP, settled, takePage } from './fill.js';

const OPENSEARCH = process.env.DEEPTRAWL_TEST_OPENSEARCH;
if (!OPENSEARCH) console.warn('Skipping "a real OpenSearch": DEEPTRAWL_TEST_OPENSEARCH is not set. See .ci/services.');

const silent = () => undefined;

function scratchIndex() {
  const url = `${OPENSEARCH}/test-${randomUUID()}`;
  const ask = async (method: string, path = '', body?: object) => {
    const headers = { 'content-type': 'application/json' };
    return JSON.parse(await (await fetch(url + path, { method, headers, body: JSON.stringify(body) })).text());
  };
  onTestFinished(() => ask('DELETE'));
  const find = async (match: object) =>
    (await ask('POST', '/_search', { query: { match } })).hits.hits.map((hit) => hit._source);
  return { url, ask, find };
}

describe.skipIf(!OPENSEARCH).each(DIALECTS)('a real OpenSearch, from %s', (dialect) => {
  test('gets everything once, then only changes and removals, and everything again if the index is new', async () => {
    const store = await scratchStore(dialect);
    const { url, ask, find } = scratchIndex();
    const many = Object.fromEntries(
      Array.from({ length: 1100 }, (_, i) => [`r${i}`, { size: i % 2 ? i : { mm: 'x' }, '': null }]),
    );
    await putRecords(store, { ...many, a: { name: 'Новые книги' }, b: { name: 'Bellows' } });
    await putPage(store, 1, 'Library', '北京大学图书馆');
    await settled(store);
    expect(await publish(store, url, silent)).toEqual({ to: url, sent: 1103, removed: 0, rejected: 0 });
    expect(await find({ 'text.ru': 'книга' })).toMatchObject([
      { kind: 'record', id: 'a', fields: { name: 'Новые книги' } },
    ]);
    expect(await find({ 'text.cjk': '北京' })).toMatchObject([{ kind: 'page', url: `${SHOP}page/1`, importance: 0.5 }]);
    expect(await publish(store, url, silent)).toMatchObject({ sent: 0, removed: 0 });

    await putRecords(store, { ...many, b: { name: 'Chisels' } });
    await takePage(store, 1);
    expect(await publish(store, url, silent)).toMatchObject({ sent: 1, removed: 2, rejected: 0 });
    expect([(await ask('GET', '/_count')).count, await find({ 'title.en': 'chisel' })]).toMatchObject([
      1101,
      [{ id: 'b' }],
    ]);

    await ask('DELETE');
    expect(await publish(store, url, silent)).toMatchObject({ sent: 1101, removed: 0, rejected: 0 });
  });

  test('names what it rejects, and gets it again until it accepts it', async () => {
    const store = await scratchStore(dialect);
    const { url, ask } = scratchIndex();
    const mapping = (lenient: boolean) => ({
      properties: { fields: { properties: { price: { type: 'float', ignore_malformed: lenient } } } },
    });
    await ask('PUT', '', { mappings: mapping(false) });
    await putRecords(store, { a: { price: 3 }, b: { price: 'on request' } });
    await settled(store);
    const told: string[] = [];
    expect(await publish(store, url, (line) => told.push(line))).toMatchObject({ sent: 1, rejected: 1 });
    expect(told).toEqual([expect.stringMatching(/^rejected: record b \(.*mapper_parsing_exception/)]);
    expect(await publish(store, url, silent)).toMatchObject({ sent: 0, rejected: 1 });
    await ask('PUT', '/_mapping', mapping(true));
    expect(await publish(store, url, silent)).toMatchObject({ sent: 1, rejected: 0 });
    expect(await publish(store, url, silent)).toMatchObject({ sent: 0, rejected: 0 });
  });
});

/** For what a healthy server does not do. `bulk` answers the ids of a request's records. */
async function serveStandIn(bulk: (ids: string[]) => Answer) {
  const server = await serve(({ path, body }) => {
    if (path.endsWith('/_bulk')) return bulk(parseLines(body).flatMap(({ id }) => id ?? []));
    return { json: { stock: { settings: { index: { uuid: 'one' } } } } };
  });
  onTestFinished(server.close);
  return server;
}

const receipts = (...statuses: number[]): Answer => ({
  json: { items: statuses.map((status) => ({ index: { status, ...(status > 299 && { error: { type: 'no' } }) } })) },
});

test('a busy server gets only what it rejected again, and a strict one smaller requests', async () => {
  const store = await scratchStore('sqlite');
  await putRecords(store, { a: {}, b: {}, c: {} });
  const answers = [{ status: 413 }, receipts(201, 429), receipts(201), receipts(201)];
  const asked: string[] = [];
  const server = await serveStandIn((ids) => answers[asked.push(ids.join('')) - 1]!);
  expect(await publish(store, `${server.url}stock`, silent)).toMatchObject({ sent: 3, rejected: 0 });
  expect(asked).toEqual(['abc', 'ab', 'c', 'b']);
});

test('credentials reach the server and nothing else, and a failed publish loses nothing', async () => {
  const out = scratchFolder();
  const store = await openStore({ out }, { create: true });
  await putRecords(store, { a: {}, b: {} }).finally(() => store.close());
  const answers = [{ status: 401 }, receipts(201, 400)];
  const server = await serveStandIn(() => answers.shift()!);
  const run = () =>
    runCli('publish', '--out', out, '--to', `${server.url.replace('//', '//me:SECRET%40@')}behind/stock`);
  const runs = [await run(), await run(), await runCli('publish', '--out', out, '--to', `${server.url}SECRET@host`)];
  expect(runs).toMatchObject([
    { code: 1, stderr: expect.stringContaining(`Cannot publish to ${server.url}behind/stock: access is denied`) },
    { code: 3, stderr: expect.stringMatching(/rejected: record b[^]*1 sent, 0 removed, 1 rejected/) },
    { code: 2, stderr: expect.stringContaining('percent-encoded') },
  ]);
  expect(server.requests[0]).toMatchObject({
    path: '/behind/stock',
    headers: { authorization: `Basic ${btoa('me:SECRET@')}` },
  });
  const files = readdirSync(out).map((name) => readFileSync(join(out, name), 'latin1'));
  expect(JSON.stringify([runs, files])).not.toContain('SECRET');
});

test('an account that may only write can publish, and is told which permission it lacks', async () => {
  const store = await scratchStore('sqlite');
  await putRecords(store, { a: {} });
  await settled(store);
  const reason = 'no permissions for [indices:data/write/bulk] and User [name=me]';
  const denied = { status: 403, json: { error: { type: 'security_exception', reason } } };
  const state = { mayWrite: false, exists: false };
  const server = await serve(({ method, path }) => {
    if (path.endsWith('/_bulk')) return state.mayWrite ? receipts(201) : denied;
    if (method !== 'PUT') return denied;
    const status = state.exists ? 400 : 200;
    state.exists = true;
    return { status, json: {} };
  });
  onTestFinished(server.close);
  const sent = async () => (await publish(store, `${server.url}stock`, silent)).sent;
  await expect(sent()).rejects.toThrow('no permissions for [indices:data/write/bulk]).');
  state.mayWrite = true;
  expect([await sent(), await sent()]).toEqual([1, 0]);
  state.exists = false;
  expect(await sent()).toBe(1);
});

test('a server that is briefly unavailable is waited for, through the proxy of the environment', async () => {
  const store = await scratchStore('sqlite');
  await putRecords(store, { a: {} });
  const answers = [{ status: 503 }, receipts(201)];
  const server = await serveStandIn(() => answers.shift()!);
  const proxy = await tunnellingProxy(server);
  useProxyVariables({ HTTP_PROXY: proxy.url.replace('//', '//u:50%off@') });
  expect(await publish(store, 'http://search.test:9200/stock', silent, { proxy: 'env' })).toMatchObject({ sent: 1 });
  const [first, second] = server.requests.filter(({ path }) => path.endsWith('/_bulk'));
  expect(second!.at - first!.at).toBeGreaterThan(450);
  expect(proxy.logins).toEqual(new Set([`Basic ${btoa('u:50%off')}`]));
});
