import { expect, test } from 'vitest';
import { harvest } from '../../src/index.js';
import { scratchFolder } from '../folders.js';
import { phrase } from '../sites/mazes.js';
import { askedOf, crawled, siteOf } from './crawling.js';

/** A stock list in which the only link of each row, in a language that the lexicon lacks, holds the item. */
async function stockList() {
  const state = { ids: [101, 102, 103, 104, 105, 106] };
  const row = (id: number) =>
    `<tr><td>K${id}</td><td>${phrase(`item ${id}`, 4)}</td><td>£${id}.50</td><td><a href="/h?id=${id}">Hifadhi</a></td></tr>`;
  const site = await siteOf(({ url }) => {
    if (url.startsWith('/h?')) return `<h1>${phrase(url, 5)}</h1>`;
    const form = '<form action="/list"><input name="q"><button>Search</button></form>';
    const table = `<table><thead><tr><th>Key<th>Name<th>Price<th></thead><tbody>${state.ids.map(row).join('')}</table>`;
    return url.startsWith('/list') ? form + table : url === '/' ? `${form}<a href="/list">Stock</a>` : undefined;
  });
  return { site, state, held: () => new Set(askedOf(site).filter((url) => url.startsWith('/h?'))).size };
}

test('a harvest follows no row action, for details or to check a removal, until the user vouches', async () => {
  const { site, state, held } = await stockList();
  const options = { urls: [site.url], out: scratchFolder(), delayMs: 0, details: true };
  expect((await harvest(options)).sources[0]?.harvest?.linksLeftAlone).toBe(6);
  state.ids.pop();
  await harvest(options);
  expect(held()).toBe(0);
  await harvest({ ...options, trustLinks: true });
  expect(held()).toBeGreaterThanOrEqual(5);
});

test('nor does a crawl', async () => {
  const { site, held } = await stockList();
  const { out, report } = await crawled(site);
  expect([held(), report.crawl.notQueued.action]).toEqual([0, 6]);
  await crawled(site, { out, trustLinks: true });
  expect(held()).toBe(6);
});
