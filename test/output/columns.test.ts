import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { applyColumns, changes, harvest, records, search } from '../../src/index.js';
import { openStore } from '../../src/store/open.js';
import { runCli } from '../cli/run.js';
import { readJson, readLines, scratchFolder } from '../folders.js';
import { serveWarehouse } from '../sites/warehouse.js';
import { all, DIALECTS, scratchLocation } from '../store/databases.js';
import { putRecords, SHOP } from './fill.js';

type Entry = Record<string, unknown>;

function editColumns(out: string, edit: (byKey: Record<string, Entry>) => Entry[]): void {
  const file = readJson(out, 'template.json');
  const [template] = file.templates;
  template.columns = edit(Object.fromEntries(template.columns.map((column: Entry) => [column.key, column])));
  writeFileSync(join(out, 'template.json'), JSON.stringify(file));
}

describe.each(DIALECTS)('on %s', (dialect) => {
  test('every output follows an edit of the columns, with no harvest and no invented change', async () => {
    const location = await scratchLocation(dialect);
    const { out } = location;
    const store = await openStore(location, { create: true });
    onTestFinished(() => store.close());
    const item = (Name: string, Price: string, Views: string) => ({ Name, Price, Views, Zip: '10115', _key: 'inner' });
    const site = { hidden: ['_key'] };
    await putRecords(store, { a: item('Anvil', '£5', 'few'), b: item('Bellows', '£6', 'few') }, SHOP, site);
    await putRecords(store, { a: item('Anvil', '£7', 'few'), b: item('Bellows', '£6', 'many') }, SHOP, site);
    await applyColumns(location);
    expect(readLines(out, 'records.jsonl')[0].values).toEqual({ Name: 'Anvil', Price: 7, Views: 'few', Zip: 10115 });
    const found = async (query: string) => (await search({ ...location, query })).map(({ fields }) => fields);
    expect([await found('inner'), await found('many')]).toMatchObject([[], [{ Name: 'Bellows' }]]);

    editColumns(out, ({ Name, Price, Views, Zip, _key }) => [
      ...[{ ...Price, name: 'Cost' }, Name!, { ...Views, hidden: true }],
      ...[
        { ...Zip, type: 'text' },
        { ..._key, hidden: false },
      ],
    ]);
    const fields = { Cost: '£7', Name: 'Anvil', Zip: '10115', _key: 'inner' };
    const [read, changed] = [await all(records(location)), await all(changes(location))];
    expect(JSON.stringify([read[0]?.fields, read[0]?.values])).toBe(JSON.stringify([fields, { ...fields, Cost: 7 }]));
    expect(changed).toEqual([expect.objectContaining({ id: 'a', fields, before: { ...fields, Cost: '£5' } })]);
    expect([await found('inner anvil'), await found('many')]).toEqual([[fields], []]);

    const place = ['--out', out, ...(location.store ? ['--store', location.store] : [])];
    expect((await runCli('export', ...place, '--format', 'csv', '--bare')).stdout.split('\r\n', 2)).toEqual([
      '"id","url","Cost","Name","Zip","_key"',
      `"a","${SHOP}a","£7","Anvil","10115","inner"`,
    ]);
    expect((await runCli('columns', ...place)).stdout).toContain('Cost: money (£), 100% filled');
    expect([readLines(out, 'records.jsonl'), readLines(out, 'changes.jsonl')]).toEqual([read, changed]);
    expect(readJson(out, 'report.json').sources[0]).toMatchObject({
      changes: { added: 0, changed: 1, removed: 0 },
      columns: [{ name: 'Cost', type: 'money', unit: '£', filled: 1 }, { name: 'Name' }, { type: 'text' }, {}],
      warnings: [],
    });
    for (const name of ['report.html', 'changes.atom']) {
      expect(readFileSync(join(out, name), 'utf8').match(/Cost|Price|Views/g)).toSatisfy((names: string[]) =>
        names.every((one) => one === 'Cost'),
      );
    }

    // As a worker leaves it: harvested, with no output folder written.
    await putRecords(store, { a: { ...item('Anvil', '£7', 'few'), Stock: '3' } }, SHOP, site);
    expect((await all(records(location))).map(({ values }) => values)).toEqual([{ ...fields, Cost: 7, Stock: 3 }]);
  });
});

test('edits survive a harvest and --relearn, and a new type is reported once', async () => {
  const site = await serveWarehouse(15);
  const out = scratchFolder();
  const options = { urls: [site.url], out, delayMs: 0 };
  await harvest(options);
  const ids = readLines(out, 'records.jsonl').map(({ id }) => id);
  editColumns(out, ({ Name, Depot, Price }) => [{ ...Price, name: 'Cost' }, Name!, { ...Depot, hidden: true }]);
  site.state.items[0]!.price = '2 for £5';
  const [relearned] = (await harvest({ ...options, relearn: true })).sources;
  expect(relearned).toMatchObject({
    changes: { added: 0, changed: 1, removed: 0 },
    warnings: ['The column "Cost" is now text, and was money (£).'],
  });
  expect((await harvest(options)).sources).toMatchObject([{ changes: { changed: 0 }, warnings: [] }]);
  expect(readLines(out, 'records.jsonl').map(({ id, fields }) => [id, ...Object.keys(fields)])).toEqual(
    ids.map((id) => [id, 'Cost', 'Name']),
  );
});

test('a source from before there were columns keeps all its fields, and a slip in the file is named', async () => {
  const out = scratchFolder();
  cpSync(new URL('../store/samples/1.sqlite', import.meta.url), join(out, 'store.sqlite'));
  const store = await openStore({ out });
  const { fields } = await store.db.selectFrom('records').select('fields').executeTakeFirstOrThrow();
  const names = Object.keys(JSON.parse(fields));
  const site = JSON.stringify({ layout: { hidden: names } });
  await store.write((tx) => tx.updateTable('harvests').set({ site }).execute()).finally(() => store.close());
  expect((await applyColumns({ out })).sources[0]?.columns?.map(({ name }) => name)).toEqual(names);

  editColumns(out, (columns) => Object.values(columns).map((column) => ({ ...column, hiden: true })));
  await expect(all(records({ out }))).rejects.toThrow(/template\.json is wrong at templates\.0\.columns\.0\.hiden/);
});
