// 0.1/ holds what release 0.1 wrote for a harvest of three sites and for a schedule of it. Never edit those files.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { runCli } from '../cli/run.js';
import { readJson, readLines, scratchFolder } from '../folders.js';
import { serveReleasedSites } from './sites.js';

const SAMPLES = join(import.meta.dirname, '0.1');
const NO_CHANGES = { added: 0, changed: 0, removed: 0 };

const byId = (records) =>
  Object.fromEntries(records.map(({ id, source, url, fields }) => [source + id, { url, fields }]));

/** Every path to a value, with the places in lists left out. */
const pathsIn = (value, within = ''): string[] =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) =>
        pathsIn(inner, Array.isArray(value) ? within : `${within}.${key}`),
      )
    : [within];

test('a released store, template and schedule go on with the same ids and no invented change', async () => {
  const { table } = await serveReleasedSites();
  const folder = scratchFolder();
  const out = join(folder, 'stock');
  for (const name of ['store.sqlite', 'template.json']) cpSync(join(SAMPLES, name), join(out, name));
  const schedules = readFileSync(join(SAMPLES, 'schedules.json'), 'utf8');
  writeFileSync(join(folder, 'schedules.json'), schedules.replace('"/srv/harvests"', JSON.stringify(folder)));

  expect(await runCli('schedule', 'run', '--once', '--out', folder)).toMatchObject({ code: 0 });
  const [before, after] = [SAMPLES, out].map((each) => readLines(each, 'records.jsonl'));
  expect(byId(after)).toEqual(byId(before));
  expect(after!.map(({ firstSeen }) => firstSeen)).toEqual(before!.map(({ firstSeen }) => firstSeen));
  const report = readJson(out, 'report.json');
  expect(report.sources).toMatchObject(Array(3).fill({ changes: NO_CHANGES, coverage: { verdict: 'complete' } }));
  const released = pathsIn(readJson(SAMPLES, 'report.json')).filter((path) => !/\.changes$|\.within\./.test(path));
  expect(pathsIn(report)).toEqual(expect.arrayContaining([...new Set(released)]));

  table.state.items[3]!.price = '£1.00';
  const { sources } = await library.harvest({ urls: [table.url], out, delayMs: 0 });
  expect(sources.find(({ url }) => url === table.url)?.changes).toEqual({ ...NO_CHANGES, changed: 1 });
});

test('a released template alone gives the same ids and fields', async () => {
  const { urls } = await serveReleasedSites();
  const out = scratchFolder();
  await library.harvest({ urls, out, delayMs: 0, template: join(SAMPLES, 'template.json') });
  expect(byId(readLines(out, 'records.jsonl'))).toEqual(byId(readLines(SAMPLES, 'records.jsonl')));
});

test('every released export and flag is still there', async () => {
  const { exports, commands } = readJson(SAMPLES, 'surface.json');
  expect(Object.keys(library)).toEqual(expect.arrayContaining(exports));
  for (const [command, flags] of Object.entries<string[]>(commands)) {
    const { stdout } = await runCli(...command.split(' '), '--help');
    expect(stdout.match(/--[a-z-]+/g), command).toEqual(expect.arrayContaining(flags));
  }
});
