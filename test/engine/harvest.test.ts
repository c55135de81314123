import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Forms } from '../../src/engine/harvest/forms.js';
import { withRun } from '../../src/engine/run.js';
import { changes, type HarvestOptions, harvest, records, type RunControls } from '../../src/index.js';
import { harvestOptions } from '../../src/input/options.js';
import { allSources } from '../../src/store/harvests.js';
import { withStore } from '../../src/store/open.js';
import { listSlices } from '../../src/store/slices.js';
import { readJson, readLines, scratchFolder } from '../folders.js';
import { itemAt, serveWarehouse, type Warehouse } from '../sites/warehouse.js';
import { all, DIALECTS, scratchLocation } from '../store/databases.js';

const harvestOf = (site: Warehouse, out: string, more: Partial<HarvestOptions> & RunControls = {}) =>
  harvest({ urls: [site.url], out, delayMs: 0, ...more });

const codeOf = ({ url }: { url: string | null }) => url?.split('/').at(-1);
const changesIn = (out: string) => readLines(out, 'changes.jsonl').map((line) => `${line.change} ${codeOf(line)}`);
const codesIn = (out: string) => readLines(out, 'records.jsonl').map(codeOf).sort();
const stockOf = ({ state }: Warehouse) => state.items.map(({ code }) => code).sort();

describe.each(DIALECTS)('on %s', (dialect) => {
  test('a capped form is harvested completely, and the next harvest tells exactly what changed', async () => {
    const site = await serveWarehouse(90, { cap: 30 });
    const location = await scratchLocation(dialect);
    const { out } = location;
    const first = await harvestOf(site, out, location);
    expect(first).toMatchObject({ records: 90, stopped: 'finished', coverage: { verdict: 'complete', estimate: 90 } });
    expect(first.requests).toBe(site.requestsTo('/').length - site.requestsTo('/robots.txt').length);
    expect(readJson(out, 'report.json')).toEqual(first);
    expect(codesIn(out)).toEqual(stockOf(site));
    expect(changesIn(out)).toEqual([]);

    site.state.items = [itemAt(90), ...site.state.items.slice(1).reverse()];
    site.state.items[5]!.price = '£1.00';
    await harvestOf(site, out, location);
    expect(changesIn(out).sort()).toEqual(['added W1090', 'changed W1085', 'removed W1000']);
    const changed = (await all(changes(location))).find(({ change }) => change === 'changed');
    expect(changed).toMatchObject({ before: { Price: itemAt(85).price }, fields: { Price: '£1.00' } });
    expect(await all(records(location))).toEqual(readLines(out, 'records.jsonl'));
    expect(codesIn(out)).toEqual(stockOf(site));
  });

  test('a change behind pages that are as they were is told, and so is its undoing', async () => {
    const site = await serveWarehouse(197, { cap: 60 });
    const location = await scratchLocation(dialect);
    const changesAfter = async (price) => {
      site.state.items[190].price = price;
      expect(await harvestOf(site, location.out, location)).toMatchObject({ coverage: { verdict: 'complete' } });
      expect(codesIn(location.out)).toEqual(stockOf(site));
      return changesIn(location.out);
    };
    const told = [];
    for (const price of ['£5.00', '£5.00', '£6.00', '£5.00', '£5.00']) told.push(await changesAfter(price));
    expect(told).toEqual([[], [], ['changed W1190'], ['changed W1190'], []]);
    const kept = await withStore(location, ({ db }) =>
      db.selectFrom('answers').select('harvest_id').distinct().execute(),
    );
    expect(kept).toHaveLength(1);
  });
});

test('a harvest without a second page keeps no journal, since the next could reuse none of it', async () => {
  const site = await serveWarehouse(7);
  const out = scratchFolder();
  expect(await harvestOf(site, out)).toMatchObject({ records: 7, sources: [{ harvest: { mode: 'http' } }] });
  expect(await withStore({ out }, ({ db }) => db.selectFrom('answers').select('position').execute())).toEqual([]);
});

test('a limit and an abort each keep what was read, and the next call goes on from there', async () => {
  // A round total would be audited, and those requests would be counted as repeated ones.
  const site = await serveWarehouse(197, { cap: 60 });
  const out = scratchFolder();
  expect(await harvestOf(site, out, { maxRequests: 10 })).toMatchObject({ stopped: 'limit', requests: 10 });
  const stop = new AbortController();
  const onProgress: RunControls['onProgress'] = (event) =>
    event.type === 'harvest' && event.records > 120 && stop.abort();
  const aborted = await harvestOf(site, out, { signal: stop.signal, onProgress });
  expect(aborted.stopped).toBe('interrupted');
  expect(aborted.coverage.verdict).not.toBe('complete');

  const before = site.requests.length;
  expect(await harvestOf(site, out)).toMatchObject({ records: 197, coverage: { verdict: 'complete' } });
  expect(site.requests.length - before).toBeLessThan(16);
  expect(changesIn(out)).toEqual([]);
});

test('a command that was cut short passes over the addresses that it had finished', async () => {
  const site = await serveWarehouse(100);
  const out = scratchFolder();
  const urls = [`${site.url}?first`, `${site.url}?second`];
  const run = () => harvestOf(site, out, { urls, maxRequests: 20 });
  expect(await run()).toMatchObject({ stopped: 'limit', sources: [{ stopped: 'finished' }, { stopped: 'limit' }] });
  expect(await run()).toMatchObject({ stopped: 'finished', records: 200, sources: [{ changes: null }, {}] });
  expect((await run()).sources[0]?.changes).toEqual({ added: 0, changed: 0, removed: 0 });
});

test('a slice that fails keeps its records, and the next run asks only that slice', async () => {
  const site = await serveWarehouse(90, { cap: 30 });
  const out = scratchFolder();
  await harvestOf(site, out);
  const moved = site.state.items.find(({ depot }) => depot === 'Arden')!;
  const [sold] = site.state.items.splice(77, 1);
  site.state.items = [...site.state.items.filter((item) => item !== moved), { ...moved, depot: 'Dover' }];
  site.state.intercept = ({ params }) => (params.get('depot') === 'dover' ? { status: 500 } : undefined);
  const failed = await harvestOf(site, out);
  expect(failed.sources[0]?.failures).toBe(1);
  expect(failed.coverage.verdict).not.toBe('complete');
  expect(changesIn(out).filter((line) => line !== `removed ${sold?.code}`)).toEqual([]);

  site.state.intercept = undefined;
  site.requests.length = 0;
  expect(await harvestOf(site, out)).toMatchObject({ coverage: { verdict: 'complete' }, sources: [{ failures: 0 }] });
  expect(site.requests.filter(({ params }) => params.get('depot') === 'corby' && params.has('page'))).toEqual([]);
  expect(changesIn(out).sort()).toEqual([`changed ${moved.code}`, `removed ${sold?.code}`]);
});

test('neither an empty database, a block nor a redesign looks like removals', async () => {
  const site = await serveWarehouse(60, { cap: 30 });
  const out = scratchFolder();
  const { items } = site.state;
  await harvestOf(site, out);

  site.state.items = [];
  await expect(harvestOf(site, out)).rejects.toThrow(site.url);
  expect([codesIn(out).length, changesIn(out)]).toEqual([60, []]);

  const captcha = { status: 403, body: '<h1>Please solve this CAPTCHA to show that you are human</h1>' };
  const lastRequest = site.requests.length + 6;
  Object.assign(site.state, { items, intercept: () => (site.requests.length > lastRequest ? captcha : undefined) });
  expect((await harvestOf(site, out)).stopped).toBe('blocked');
  expect([codesIn(out).length, changesIn(out)]).toEqual([60, []]);

  Object.assign(site.state, { redesigned: true, intercept: undefined });
  const notices: string[] = [];
  await harvestOf(site, out, { onProgress: (event) => event.type === 'notice' && notices.push(event.message) });
  expect([codesIn(out), changesIn(out)]).toEqual([stockOf(site), []]);
  expect(notices.join()).toContain('in a new way');
});

test('a site that says "no results" for a while removes nothing, and one that keeps saying it of a slice does', async () => {
  const site = await serveWarehouse(49, { terse: true });
  const out = scratchFolder();
  const { items } = site.state;
  const remaining = items.filter(({ depot }) => depot !== 'Dover');
  expect((await harvestOf(site, out)).coverage).toMatchObject({ verdict: 'complete', basis: 'exhausted' });

  let hiccups = 1;
  site.state.intercept = ({ params }) => {
    site.state.items = params.get('depot') === 'dover' && hiccups-- > 0 ? remaining : items;
    return undefined;
  };
  await harvestOf(site, out);
  expect(changesIn(out)).toEqual([]);

  hiccups = Infinity;
  await harvestOf(site, out);
  expect(changesIn(out)).toEqual(Array(items.length - remaining.length).fill(expect.stringMatching(/^removed/)));
});

test('where the whole cannot be read, only a record whose own page is gone is removed', async () => {
  const site = await serveWarehouse(100, { cap: 20 });
  const out = scratchFolder();
  await harvestOf(site, out);
  const earlier = codesIn(out);
  // New stock pushes old stock past the cap.
  site.state.items = [...Array.from({ length: 12 }, (_, i) => itemAt(200 + i)), ...site.state.items.slice(1)];
  const { sources } = await harvestOf(site, out);
  expect(changesIn(out).filter((line) => !line.startsWith('added'))).toEqual(['removed W1000']);
  expect(codesIn(out)).toEqual(expect.arrayContaining(earlier.slice(1)));
  expect(sources[0]?.harvest?.unconfirmed).toBeGreaterThan(0);
});

test("details join the record, a page's own clock is no change, and each file is saved once", async () => {
  const site = await serveWarehouse(15);
  const out = scratchFolder();
  const options = { details: true, download: ['pdf'] };
  await harvestOf(site, out, options);
  expect(readLines(out, 'records.jsonl')[3].fields).toMatchObject({ Name: itemAt(3).name, Weight: '103 g' });
  site.state.items[3]!.weight = '1 kg';
  await harvestOf(site, out, options);
  expect(changesIn(out)).toEqual(['changed W1003']);

  expect(site.requestsTo('/sheets/')).toHaveLength(4);
  const files = readLines(out, 'files.jsonl');
  expect(files.map(({ file }) => file)).toEqual(readdirSync(join(out, 'files')).map((name) => `files/${name}`));
  for (const { file, url } of files)
    expect(readFileSync(join(out, file), 'utf8')).toBe(`%PDF ${new URL(url).pathname}`);
});

test('each set of pinned values is a source with a past of its own', async () => {
  const site = await serveWarehouse(52);
  const out = scratchFolder();
  const arden = await harvestOf(site, out, { set: { Depot: 'Arden' } });
  expect(arden).toMatchObject({ records: 13, coverage: { verdict: 'complete' } });
  await harvestOf(site, out, { set: { depot: 'corby' } });
  const { sources, records: count } = await harvestOf(site, out, { set: { depot: 'arden' } });
  expect(sources.map(({ source }) => source)).toEqual([`${site.url} [depot=arden]`, `${site.url} [depot=corby]`]);
  expect([count, changesIn(out)]).toEqual([26, []]);
});

test('an edited template is obeyed, and a changed form is learned again', async () => {
  const site = await serveWarehouse(60, { cap: 30 });
  const out = scratchFolder();
  await harvestOf(site, out);
  const file = readJson(out, 'template.json');
  file.templates[0].site.layout.ignore = ['Price'];
  writeFileSync(join(out, 'template.json'), JSON.stringify(file));
  site.state.items[0]!.price = '£1.00';
  site.state.items[1]!.name = 'Renamed';
  site.state.controls = '<label>Colour <select name="colour"><option>Red<option>Green</select></label>';
  const notices: string[] = [];
  await harvestOf(site, out, { onProgress: (event) => event.type === 'notice' && notices.push(event.message) });
  expect(changesIn(out)).toEqual(['changed W1001']);
  expect(notices).toEqual([expect.stringContaining('has changed')]);
  const [template] = readJson(out, 'template.json').templates;
  expect(template).toMatchObject({ inputs: { colour: 'list' }, site: { layout: { ignore: ['Price'] } } });
});

test('a refresh asks only the slices that it is given', async () => {
  const site = await serveWarehouse(90, { cap: 30 });
  const out = scratchFolder();
  await harvestOf(site, out);
  for (const depot of ['Corby', 'Dover']) site.state.items.findLast((item) => item.depot === depot)!.price = '£1.00';
  const [repriced, sold] = site.state.items.filter(({ depot }) => depot === 'Corby').reverse();
  site.state.items = site.state.items.filter((item) => item !== sold);

  const slices = await withRun(harvestOptions.parse({ urls: [site.url], out, delayMs: 0 }), {}, async (run) => {
    const forms = await Forms.open(run);
    forms.refresh((await allSources(run.store.db))[0]!, [{ depot: 'corby' }]);
    await forms.drain();
    return listSlices(run.store.db);
  });
  const told = (await all(changes({ out }))).map((change) => `${change.change} ${codeOf(change)}`);
  expect(told.sort()).toEqual([`changed ${repriced?.code}`, `removed ${sold?.code}`]);
  expect(slices.filter((slice) => slice.changes > 0)).toMatchObject([{ query: { depot: 'corby' }, visits: 2 }]);
});

test('two harvests share a process, but not a folder', async () => {
  const one = await serveWarehouse(25);
  const other = await serveWarehouse(35);
  const out = scratchFolder();
  const running = [harvestOf(one, out), harvestOf(other, scratchFolder())];
  await expect(harvestOf(other, out)).rejects.toThrow('Another run is writing');
  expect(await Promise.all(running)).toMatchObject([{ records: 25 }, { records: 35 }]);
});
