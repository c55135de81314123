import { afterAll, expect, it } from 'vitest';
import { startDemoSite } from '../../src/demo/site.js';
import { REGIONS, TYPES } from '../../src/demo/stock.js';

const site = await startDemoSite();
afterAll(() => site.close());

const pageAt = async (path: string) => (await fetch(new URL(path, site.url))).text();

async function codesFor(query: string): Promise<string[]> {
  const codes: string[] = [];
  for (let path: string | undefined = `/search?${query}`; path; ) {
    const html = await pageAt(path);
    codes.push(...(html.match(/(?<=\/products\/)[\w-]+/g) ?? []));
    path = /rel="next" href="([^"]+)/.exec(html)?.[1]?.replaceAll('&#38;', '&');
  }
  return codes;
}

it('cuts off the whole stock and its larger types, so that it takes two lists to reach everything', async () => {
  expect([(await codesFor('')).length, (await codesFor('type=Garden')).length]).toEqual([100, 100]);
  const slices = TYPES.flatMap((type) => REGIONS.map((region) => `type=${type}&region=${region}`));
  const found = (await Promise.all(slices.map(codesFor))).flat();
  expect(found.sort()).toEqual(site.records.map(({ code }) => code).sort());
});

it('shows a search term as text', async () => {
  expect(await pageAt('/search?name="><b>')).not.toContain('<b>');
});

it('starts a second time while the first is running', async () => {
  const second = await startDemoSite();
  await second.close();
  expect(second.url).not.toBe(site.url);
});

it('sells its benches as furniture', () => {
  const benches = site.records.filter(({ name }) => name.endsWith(' bench'));
  expect(new Set(benches.map(({ type }) => type))).toEqual(new Set(['Furniture']));
});
