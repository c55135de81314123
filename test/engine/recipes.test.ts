import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type HarvestOptions, harvest, inspect } from '../../src/index.js';
import { readJson, readLines, scratchFolder } from '../folders.js';
import { asYouType, loadMore } from '../sites/script-fronts.js';
import { type Handler, serve } from '../sites/server.js';
import { serveWarehouse } from '../sites/warehouse.js';

const UNCHANGED = { coverage: { verdict: 'complete' }, changes: { added: 0, changed: 0, removed: 0 } };

function harvester(url: string) {
  const out = scratchFolder();
  const run = async (options: Partial<HarvestOptions> = {}) => {
    const notices: string[] = [];
    const onProgress = (event) => event.type === 'notice' && notices.push(event.message);
    const { sources } = await harvest({ urls: [url], out, delayMs: 0, onProgress, ...options });
    return { ...sources[0]!, notices };
  };
  const edit = (change: (template) => void) => {
    const file = readJson(out, 'template.json');
    change(file.templates[0]);
    writeFileSync(join(out, 'template.json'), JSON.stringify(file));
  };
  return { out, run, edit, template: () => readJson(out, 'template.json').templates[0] };
}

test('an API that pages by offset is complete by its total, with no request past its end', async () => {
  const site = await serve(asYouType);
  onTestFinished(site.close);
  const { coverage } = await harvester(site.url).run();
  expect(coverage).toMatchObject({ verdict: 'complete', basis: 'total', estimate: 63 });
  expect(site.requests.filter(({ params }) => Number(params.get('offset')) >= 63)).toEqual([]);
});

test('a repeat harvest of an API starts no browser, and a moved API is the only part learned again', async () => {
  let api = '/api';
  const moving: Handler = async (request, response) => {
    if (request.path === api) return loadMore({ ...request, path: '/api' }, response);
    return request.path === '/' ? ((await loadMore(request, response)) as string).replace('/api', api) : undefined;
  };
  const site = await serve(moving);
  onTestFinished(site.close);
  const { run, template } = harvester(site.url);
  await run();
  const { layout } = template().site;
  expect(await run({ browser: '/no/such/browser' })).toMatchObject({ ...UNCHANGED, notices: [] });

  api = '/v2/birds';
  expect(await run()).toMatchObject({ ...UNCHANGED, notices: [expect.stringContaining('The stored request')] });
  expect(template().site).toMatchObject({ layout, request: { endpoint: expect.stringContaining('/birds') } });
});

test('what a person wrote survives relearning, and a renamed column is no change', async () => {
  const site = await serveWarehouse(25);
  const { out, run, edit, template } = harvester(site.url);
  await run();
  edit(({ site: recipe, columns }) => {
    recipe.pager = { kind: 'link', selector: 'nav a' };
    recipe.layout.ignore = ['Depot'];
    columns.find(({ key }) => key === 'Price').name = 'Cost';
  });
  expect(await run()).toMatchObject(UNCHANGED);
  expect(await run({ relearn: true })).toMatchObject(UNCHANGED);
  expect(template().site).toMatchObject({ pager: { selector: 'nav a' }, layout: { ignore: ['Depot'] } });
  expect(readLines(out, 'records.jsonl')[0].fields).toHaveProperty('Cost', '£10.50');
});

test("inspect offers an API's array and the page's list, and takes either", async () => {
  const site = await serve((request, response) =>
    request.path === '/robots.txt' ? undefined : loadMore(request, response),
  );
  onTestFinished(site.close);
  const look = (records?: string) => inspect({ url: site.url, delayMs: 0, records });
  const { decisions } = await look('hits');
  expect(decisions).toMatchObject({ records: { chosen: 'hits' }, total: { chosen: 'total' } });
  const drawn = decisions!.records!.candidates.find(({ value }) => value.includes('article'))!.value;
  expect((await look(drawn)).records[0]).toMatchObject({ url: `${site.url}bird/R4100` });
});

test('a site that tags its pages sends only those that have changed', async () => {
  const warehouse = await serveWarehouse(45);
  let sent: string[] = [];
  const site = await serve(async ({ url, path, headers }) => {
    if (path === '/robots.txt') return undefined;
    const body = await (await fetch(new URL(url, warehouse.url))).text();
    const etag = `"${hash('sha1', body)}"`;
    if (headers['if-none-match'] === etag) return { status: 304, headers: { etag } };
    sent.push(url);
    return { headers: { etag }, body };
  });
  onTestFinished(site.close);
  const { run } = harvester(site.url);
  await run();
  warehouse.state.items[44]!.price = '£1.00';
  sent = [];
  expect(await run()).toMatchObject({ ...UNCHANGED, records: 45, changes: { added: 0, changed: 1, removed: 0 } });
  expect(sent).toEqual([expect.stringContaining('page=5')]);
});
