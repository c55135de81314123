// Runs one program against the catalogue, and checks what it got.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { indexOf, recordAt, serveCatalogue } from './catalogue.mjs';

export const besideThis = (path) => fileURLToPath(new URL(path, import.meta.url));

export const harvestCommand = (site, folder, ...flags) => [
  process.execPath,
  besideThis('../../dist/cli.js'),
  ...['harvest', site.url, '--out', folder, '--delay', '0', ...flags],
];

/**
 * Serves `size` records, and times `command(site, folder)` from its start to its exit. It must leave `expected` records
 * in the folder's records.jsonl. `watch(pid, site)` is called ten times a second. With `isRepeat`, a run that is not
 * timed comes first, into the same folder.
 */
export async function contest({ size, command, expected = size, watch, isRepeat }) {
  const site = await serveCatalogue(size);
  const folder = mkdtempSync(join(tmpdir(), 'deeptrawl-bench-'));
  const [program, ...args] = command(site, folder);
  if (isRepeat) await once(spawn(program, args, { cwd: folder, stdio: 'ignore' }), 'exit');
  site.pages.length = 0;
  const began = performance.now();
  const child = spawn(program, args, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const timer = watch && setInterval(() => watch(child.pid, site), 100);
  try {
    const [[code], log] = await Promise.all([once(child, 'exit'), child.stderr.toArray()]);
    const seconds = (performance.now() - began) / 1000;
    clearInterval(timer);
    assert.equal(code, 0, log.join('').slice(-2000));
    if (expected > 0) await checkRecords(join(folder, 'records.jsonl'), expected);
    return { seconds, pages: site.pages };
  } finally {
    clearInterval(timer);
    site.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Each record once, and each of its values the whole of some field, under whatever name. */
async function checkRecords(file, expected) {
  const seen = new Set();
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const { url, fields } = JSON.parse(line);
    const { path, ...truth } = recordAt(indexOf(url));
    const values = Object.values(fields).flat();
    const isRight = !seen.has(path) && Object.values(truth).every((value) => values.includes(value));
    assert.ok(isRight, `A wrong or repeated record: ${line}`);
    seen.add(path);
  }
  assert.equal(seen.size, expected, `${seen.size} records, not ${expected}`);
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
