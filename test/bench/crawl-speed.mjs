// node test/bench/crawl-speed.mjs [--pages 3000] [--runs 3] [--concurrency 2]
// Pages a second on one loopback site, from start to exit: `deeptrawl crawl` against Crawlee's CheerioCrawler.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { besideThis, median } from './contest.mjs';
import { readJsonLines } from './corpus.mjs';
import { random } from './revisits.mjs';

const option = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({ options: { pages: option('3000'), runs: option('3'), concurrency: option('2') } });
const size = Number(values.pages);

/** About 12 KB: a menu of 20 links, 15 paragraphs and 10 links to other pages. */
function pageAt(n) {
  const draw = random(n);
  const times = (length, make) => Array.from({ length }, (_, i) => make(i));
  const words = (count) => times(count, () => Math.floor(draw() ** 3 * 20_000 + 2000).toString(36)).join(' ');
  const item = (other) => `<li><a href="/articles/${other}">Article ${other}</a></li>`;
  const related = [2 * n + 1, 2 * n + 2, ...times(8, () => Math.floor(draw() * size))].filter((other) => other < size);
  return `<!doctype html><html lang="en"><title>${words(5)}</title><nav><ul>${times(20, item).join('')}</ul></nav>
    <main>${times(15, () => `<p>${words(80)} <b>${words(3)}</b> ${words(80)}.</p>`).join('')}<ul>${related.map(item).join('')}</ul></main>`;
}

const pages = Array.from({ length: size }, (_, n) => Buffer.from(pageAt(n)));
const server = createServer(({ url }, response) => {
  const page = pages[/^\/articles\/(\d+)$/.exec(url)?.[1]];
  response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const start = `http://127.0.0.1:${server.address().port}/articles/0`;

const ENTRANTS = {
  deeptrawl: [
    besideThis('../../dist/cli.js'),
    'crawl',
    start,
    '--out',
    '.',
    '--delay',
    '0',
    '--concurrency',
    values.concurrency,
  ],
  CheerioCrawler: [besideThis('rivals/cheerio-links.mjs'), values.concurrency, start],
};

async function secondsFor(args) {
  const cwd = mkdtempSync(join(tmpdir(), 'deeptrawl-bench-'));
  try {
    const began = performance.now();
    await promisify(execFile)(process.execPath, args, { cwd });
    const seconds = (performance.now() - began) / 1000;
    assert.equal(readJsonLines(join(cwd, 'pages.jsonl')).length, size);
    return seconds;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const entrants = Object.entries(ENTRANTS).map(([name, args]) => ({ name, args, runs: [] }));
// They take turns, so that a busy spell on the machine does not fall on one of them.
for (let run = 0; run < Number(values.runs); run++) {
  for (const { args, runs } of entrants) runs.push(await secondsFor(args));
}
server.close();
console.table(
  entrants.map(({ name, runs }) => ({
    name,
    seconds: Number(median(runs).toFixed(2)),
    range: `${Math.min(...runs).toFixed(1)}–${Math.max(...runs).toFixed(1)}`,
    'pages/s': Math.round(size / median(runs)),
  })),
);
