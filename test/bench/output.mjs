// Times the report, the exports and search on a large generated store.
// Usage: node test/bench/output.mjs [RECORDS]      Needs a build.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exportOf } from '../../dist/output/export/export.js';
import { reportHtml } from '../../dist/output/html/page.js';
import { UNKNOWN } from '../../dist/output/report.js';
import { catchUp, search } from '../../dist/output/search/search.js';
import { saveSource, startHarvest } from '../../dist/store/harvests.js';
import { openStore } from '../../dist/store/open.js';
import { RecordWriter } from '../../dist/store/record-writer.js';

const records = Number(process.argv[2] ?? 600_000);
const source = 'http://shop.test/';
const out = mkdtempSync(join(tmpdir(), 'deeptrawl-bench-'));
const store = await openStore({ out }, { create: true });

function recordAt(index) {
  const word = (modulus) => (10_000 + (index % modulus)).toString(36).replace(/\d/g, 'a');
  const name = `Brass ${word(101)} ${word(5003)}`;
  return { id: `r${index}`, url: source + index, fields: { code: `W${index}`, name, price: `£${index % 400}.50` } };
}

async function fill() {
  const pass = await store.write(async (tx) => {
    const id = await saveSource(tx, { name: source, url: source, options: '{}' });
    return startHarvest(tx, { source_id: id, kind: 'harvest', setup: '{}', site: '{}' });
  });
  const writer = new RecordWriter(store, pass, () => true);
  for (let start = 0; start < records; start += 1000) {
    const page = Array.from({ length: Math.min(1000, records - start) }, (_, i) => recordAt(start + i));
    await store.write((tx) => writer.saveSeen(tx, page, {}));
  }
}

async function exported(format) {
  let size = 0;
  for await (const piece of await exportOf(store, { out, format, pages: false })) size += piece.length;
  return size;
}

async function timed(name, work) {
  const [began, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const [ms, cpuMs, mb] = [performance.now() - began, (user + system) / 1000, process.memoryUsage.rss() / 1e6].map(
    Math.round,
  );
  console.log(`${name.padEnd(32)} ${ms} ms (${cpuMs} ms of CPU), ${mb} MB resident`);
}

try {
  await fill();
  const figures = { records, requests: 0, stopped: /** @type {const} */ ('finished'), coverage: UNKNOWN };
  const sources = [{ ...figures, source, url: source, failures: 0, changes: null }];
  await timed('report.html', () => reportHtml(store.db, { ...figures, sources }));
  await timed('export jsonl', () => exported('jsonl'));
  await timed('export csv', () => exported('csv'));
  await timed('first indexing', () => catchUp(store));
  await timed('indexing with no change', () => catchUp(store));
  await timed('search for a rare word', () => search(store, 'brass W77', 10));
  await timed('search for a word in all', () => search(store, 'brass', 10));
} finally {
  await store.close();
  rmSync(out, { recursive: true, force: true });
}
