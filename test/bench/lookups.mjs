// Requests and memory of a long lookup on loopback. Linux only.
// Usage: node test/bench/lookups.mjs [QUESTIONS]      Needs a build. Fails on a wrong answer, waste or growth.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';
import { median } from './contest.mjs';

const MOST = { requestsEach: 1.05, growth: 1.15 };
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const questions = Number(process.argv[2] ?? 10_000);

const FORM = '<form><label>Permit number <input name="permit" required></label><button>Search</button></form>';
const holderOf = (permit) => (Number(permit.slice(3)) % 4 === 0 ? '' : `Builder ${Number(permit.slice(3)) % 997}`);

function answerTo(permit) {
  if (!/^BP-0\d{6}$/.test(permit) || Number(permit.slice(3)) > questions || !holderOf(permit))
    return `<p>There is no permit ${permit}.</p>`;
  return `<dl><dt>Permit<dd>${permit}<dt>Holder<dd>${holderOf(permit)}<dt>State<dd>Issued</dl>`;
}

const out = mkdtempSync(join(tmpdir(), 'deeptrawl-bench-'));
const fifths = Array.from({ length: 5 }, () => []);
let [requests, child] = [0, undefined];
const megabytes = () => (Number(/^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${child.pid}/status`))[1]) * 1024) / 1e6;

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (pathname === '/robots.txt') return response.writeHead(404).end();
  if (++requests % 20 === 0) fifths[Math.floor((requests / questions) * 5)]?.push(megabytes());
  const permit = searchParams.get('permit');
  response
    .writeHead(200, { 'content-type': 'text/html' })
    .end(`<title>Permits</title>${FORM}${permit ? answerTo(permit) : ''}`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

try {
  const [url, began] = [`http://127.0.0.1:${server.address().port}/`, performance.now()];
  const flags = ['--each', `permit=BP-{0000001..${questions}}`, '--out', out, '--delay', '0', '--quiet'];
  child = spawn(process.execPath, [CLI, 'lookup', url, ...flags], { stdio: 'inherit' });
  assert.deepEqual(await once(child, 'close'), [0, null]);

  const [seconds, sizes] = [(performance.now() - began) / 1000, fifths.map((samples) => Math.round(median(samples)))];
  console.log(
    `${questions} questions in ${seconds.toFixed(1)} s and ${requests} requests: ${(requests / questions).toFixed(4)} each`,
  );
  console.log(`Resident memory in each fifth of the run (median): ${sizes.join(', ')} MB`);

  const rows = parse(readFileSync(join(out, 'lookups.csv')), { bom: true, columns: true });
  assert.equal(rows.length, questions);
  for (const { 'Permit number': permit, outcome, Holder } of rows)
    assert.deepEqual([permit, outcome, Holder], [permit, holderOf(permit) ? 'found' : 'not found', holderOf(permit)]);
  assert.ok(requests <= MOST.requestsEach * questions, 'Too many requests');
  // The first fifth is left out: the heap is still reaching its working size.
  assert.ok(sizes[4] <= MOST.growth * sizes[1], 'Memory grows');
} finally {
  server.close();
  rmSync(out, { recursive: true, force: true });
}
