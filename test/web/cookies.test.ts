import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { jarWith, readStorageState } from '../../src/web/cookies.js';
import { get, redirectTo, siteFor, trafficFor } from './harness.js';

const folder = mkdtempSync(join(tmpdir(), 'deeptrawl-cookies-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(content: string): string {
  const file = join(folder, 'state.json');
  writeFileSync(file, content);
  return file;
}

const stateWith = (...cookies: object[]) => saved(JSON.stringify({ cookies, origins: [] }));

it('gives each stored cookie the reach that it had in the browser', () => {
  const file = stateWith(
    { name: 'host', value: '1', domain: 'shop.example.com' },
    { name: 'wide', value: '1', domain: '.shop.example.com' },
    { name: 'safe', value: '1', domain: 'shop.example.com', secure: true },
    { name: 'deep', value: '1', domain: 'shop.example.com', path: '/admin' },
    { name: 'gone', value: '1', domain: 'shop.example.com', expires: 1 },
  );
  const jar = jarWith(readStorageState(file).cookies);
  const namesFor = (url: string) => jar.getCookiesSync(url).map(({ key }) => key);
  expect(namesFor('https://shop.example.com/admin').sort()).toEqual(['deep', 'host', 'safe', 'wide']);
  expect(namesFor('http://shop.example.com/').sort()).toEqual(['host', 'wide']);
  expect(namesFor('https://cdn.shop.example.com/')).toEqual(['wide']);
  expect(namesFor('https://example.com/')).toEqual([]);
});

it('sends stored cookies to their host alone', async () => {
  const other = await siteFor(() => 'ok', '127.0.0.2');
  const site = await siteFor(() => redirectTo(other.url));
  const traffic = trafficFor(site, { storageState: stateWith({ name: 'id', value: '7', domain: '127.0.0.1' }) });
  await traffic.fetch(get(site), traffic.newJar());
  expect([site, other].map(({ requests }) => requests[0]!.headers.cookie)).toEqual(['id=7', undefined]);
});

it('names a file that is missing or wrong, without quoting it', () => {
  expect(() => readStorageState(join(folder, 'none.json'))).toThrow(/none.json cannot be read \(ENOENT\)/);
  const wrong = () => readStorageState(saved('id=secret'));
  expect(wrong).toThrow(/is not a storage state. Save one with/);
  expect(wrong).not.toThrow('secret');
});

it.each(['/My%20App', '/%D0%BF%D0%BE%D0%B8%D1%81%D0%BA', '/100%'])(
  'sends back a cookie with the path %s',
  async (path) => {
    const site = await siteFor(() => ({ headers: { 'set-cookie': `id=7; Path=${path}` } }));
    const traffic = trafficFor(site);
    const jar = traffic.newJar();
    for (const page of [`${path}/a`, `${path}/b`, '/other']) await traffic.fetch(get(site, page.slice(1)), jar);
    expect(site.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, 'id=7', undefined]);
  },
);
