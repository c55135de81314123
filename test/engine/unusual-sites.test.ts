import { expect, onTestFinished, test } from 'vitest';
import { harvest } from '../../src/index.js';
import { readLines, scratchFolder } from '../folders.js';
import { type Handler, serve } from '../sites/server.js';
import * as fronts from '../sites/unusual-fronts.js';

async function harvestOf(handler: Handler, verdict = 'complete') {
  const site = await serve((request, response) =>
    request.path === '/robots.txt' ? undefined : handler(request, response),
  );
  onTestFinished(site.close);
  const out = scratchFolder();
  const { coverage, sources } = await harvest({ urls: [site.url], out, delayMs: 0, maxRequests: 120 });
  const records = readLines(out, 'records.jsonl');
  const names = records.map(({ fields }) =>
    Object.values<string>(fields).find((value) => fronts.NAMES.includes(value)),
  );
  expect([coverage.verdict, sources[0]?.failures, names.sort()]).toEqual([verdict, 0, fronts.NAMES]);
  return records;
}

test.each([
  ['a pager that is an icon with no telling name', () => fronts.iconPager],
  ['a "Next" that skips pages', () => fronts.jumpingPager],
  ['a form with an operator and a choice of columns', () => fronts.tableSearch],
  ['a list of page numbers', () => fronts.pageList],
  ['a listing whose filters are links to paths', () => fronts.filterLinks],
  ['results in another window', () => fronts.newWindow],
  ['a grid that stays on its page when a filter changes', fronts.stickyGrid],
  ['replies in XML', () => fronts.xmlReplies],
  ['a polled job beside a request that never ends', fronts.polledJob],
])('%s is harvested whole', async (_, front) => {
  expect(await harvestOf(front())).toHaveLength(fronts.NAMES.length);
});

test("an earlier step's choice is in each record's query", async () => {
  for (const { query, fields } of await harvestOf(fronts.wizard))
    expect(Object.values(fields)).toContain(query.habitat);
});

test('a scrolling list that ends in a 404 has not failed, though nothing shows that it is whole', async () => {
  expect(await harvestOf(fronts.scrollToMissing, 'unknown')).toHaveLength(fronts.NAMES.length);
});
