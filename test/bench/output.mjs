// Times the output folder, each export and search on a large generated store, each as a command of its own.
// Usage: node test/bench/output.mjs [RECORDS] [STEP…]      Needs a build. Fails if a step takes over 500 MB.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UNKNOWN } from '../../dist/output/report.js';
import { saveSource, startHarvest, updateHarvest } from '../../dist/store/harvests.js';
import { openStore } from '../../dist/store/open.js';
import { RecordWriter } from '../../dist/store/record-writer.js';

const MOST_MB = 500;
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

const [size = '600000', ...wanted] = process.argv.slice(2);
const records = Number(size);
const source = 'http://shop.test/';
const out = mkdtempSync(join(tmpdir(), 'deeptrawl-bench-'));

/** Text, money, a number and a date. Every tenth record has a sub-table too. */
function recordAt(index) {
  const word = (modulus) => (10_000 + (index % modulus)).toString(36).replace(/\d/g, 'a');
  const day = (offset) => new Date(1e12 + ((index + offset) % 9000) * 86_400_000).toISOString().slice(0, 10);
  const fields = {
    ...{ code: `W${index}`, name: `Brass ${word(101)} ${word(5003)}`, depot: word(7) },
    ...{ price: `£${((index * 37) % 100_000) / 100}`, stock: String(index % 977), listed: day(0) },
    ...(index % 10 === 0 && { deliveries: [1, 2].map((count) => ({ due: day(count), count: String(count) })) }),
  };
  return { id: `r${index}`, url: source + index, fields };
}

async function fill() {
  const store = await openStore({ out }, { create: true });
  const pass = await store.write(async (tx) => {
    const id = await saveSource(tx, { name: source, url: source, options: '{}' });
    return startHarvest(tx, { source_id: id, kind: 'harvest', setup: '{"form":{"language":"en"}}', site: '{}' });
  });
  const writer = new RecordWriter(store, pass, () => true);
  for (let start = 0; start < records; start += 1000) {
    const page = Array.from({ length: Math.min(1000, records - start) }, (_, i) => recordAt(start + i));
    await store.write((tx) => writer.saveSeen(tx, page, {}));
  }
  const figures = { records, requests: 0, stopped: 'finished', coverage: UNKNOWN, failures: 0, changes: null };
  await store.write((tx) =>
    updateHarvest(tx, pass.id, { report: JSON.stringify({ source, url: source, ...figures }) }),
  );
  await store.close();
}

function timed(name, args, file) {
  if (wanted.length > 0 && !wanted.includes(name)) return;
  const began = performance.now();
  const command = ['--import', REPORT_USAGE, CLI, ...args, '--out', out];
  const { status, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1) ?? '');
  const [seconds, cpu] = [(performance.now() - began) / 1e3, (userCPUTime + systemCPUTime) / 1e6];
  const mb = Math.round((maxRSS * 1024) / 1e6);
  const written = file ? `, a file of ${Math.round(statSync(file).size / 1e6)} MB` : '';
  console.log(`${name.padEnd(14)} ${seconds.toFixed(1)} s (${cpu.toFixed(1)} s of CPU), at most ${mb} MB${written}`);
  if (mb > MOST_MB) process.exitCode = 1;
}

try {
  await fill();
  timed('folder', ['columns'], join(out, 'records.jsonl'));
  for (const format of ['jsonl', 'csv', 'xlsx', 'sqlite', 'parquet']) {
    const file = join(out, `export.${format}`);
    timed(format, ['export', '--format', format, '--to', file], file);
  }
  timed('first-search', ['search', 'brass', 'W77']);
  timed('rare-word', ['search', 'brass', 'W77']);
  timed('common-word', ['search', 'brass']);
} finally {
  rmSync(out, { recursive: true, force: true });
}
