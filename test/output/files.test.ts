import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileNameFor } from '../../src/engine/harvest/downloads.js';
import { replaceFile } from '../../src/output/files.js';
import { jointCoverage, UNKNOWN } from '../../src/output/report.js';
import { printable, printableJson } from '../../src/output/terminal.js';
import { scratchFolder } from '../folders.js';

test('a file that cannot be written in full stays as it was', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'records.jsonl');
  await replaceFile(path, 'old');
  async function* halfway() {
    yield await Promise.resolve('new');
    throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
  }
  await expect(replaceFile(path, halfway())).rejects.toThrow('is full');
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['records.jsonl'], 'old']);
});

test("a download's name is one short, plain segment, whatever the site calls it", () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 300 }),
    fc.constantFrom('../', '..\\', '\0', 'CON', '%'),
  );
  const property = fc.property(fc.array(piece), fc.constantFrom('', 'get?file='), (pieces, before) => {
    const name = fileNameFor(new URL(`http://shop.test/${before}${encodeURIComponent(pieces.join(''))}.PDF`), ['pdf']);
    expect(name).toMatch(/^[\p{L}\p{N}_][\p{L}\p{N}_-]*-[\da-f]{10}\.pdf$/u);
    expect(Buffer.byteLength(name!)).toBeLessThan(255);
  });
  fc.assert(property, { seed: 1 });
  expect(fileNameFor(new URL('http://shop.test/a.pdf.exe'), ['pdf'])).toBeUndefined();
});

test("a site's text cannot steer the terminal", () => {
  const text = 'a\u001b[2J\u009b0m\u202e\rb';
  expect(printable(text)).toBe('a [2J 0m  b');
  expect(printableJson(text)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(printableJson(text))).toBe(text);
});

test("a folder's verdict is the weakest of its sources'", () => {
  const complete = { verdict: 'complete', basis: 'total', estimate: 10, low: 10, high: 10 } as const;
  const estimated = { verdict: 'estimated', basis: 'overlap', estimate: 20, low: 15, high: 30 } as const;
  expect(jointCoverage([complete, estimated])).toEqual({ ...estimated, estimate: 30, low: 25, high: 40 });
  expect(jointCoverage([complete, UNKNOWN])).toEqual(UNKNOWN);
});
