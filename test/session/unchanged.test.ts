import { expect, test } from 'vitest';
import { answersTo, learn, recordsIn } from './asking.js';

/** A search of six pages. */
async function register() {
  const towns = new Map();
  const firm = (i) =>
    `<li><a href="/firm/${i}">Firm ${i} and Partners</a><p>Trades in ${towns.get(i) ?? i * 7}</p></li>`;
  const { site, server } = await learn(({ path, params }) => {
    const form = '<form action="/find"><input name="q" aria-label="Name"><button>Search</button></form>';
    const page = Number(params.get('page') ?? 1);
    const firms = Array.from({ length: 10 }, (_, i) => firm(page * 10 + i)).join('');
    const next = page < 6 ? `<a href="/find?q=&page=${page + 1}">Next</a>` : '';
    return path === '/' ? form : `${form}<ul>${firms}</ul>${next}`;
  });
  const before = await answersTo(site, {});
  /** For each page, whether the earlier reading stood in for it. */
  async function repeat() {
    server.requests.length = 0;
    const pages = [];
    for await (const page of site.search({}, { page: 1 }, (number) => before[number - 1])) pages.push(page);
    expect(server.requests.map(({ params }) => params.get('page'))).toEqual([null, '2', '3', '4', '5', '6']);
    expect(recordsIn(pages)).toEqual(recordsIn(await answersTo(site, {})));
    return pages.map((page) => before.includes(page));
  }
  return { towns, repeat };
}

test('pages that come as before are fetched once and not read again', async () => {
  const { repeat } = await register();
  expect(await repeat()).toEqual([false, true, true, true, true, true]);
});

test('from a page that has changed, the rest is read', async () => {
  const { towns, repeat } = await register();
  towns.set(42, 'Leeds');
  expect(await repeat()).toEqual([false, true, true, false, false, false]);
});

test('all is read after a first page that reads differently', async () => {
  const { towns, repeat } = await register();
  towns.set(11, 'Leeds');
  expect(await repeat()).toEqual([false, false, false, false, false, false]);
});
