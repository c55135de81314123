// node test/bench/frontier.mjs [WAITING...]
// Fills a store with so many waiting URLs (10000 and 1000000) on 100 sites. A fresh process then opens it as a crawl
// does, and takes and records 5,000 of them, each a page with 20 links, without any network.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PageKeeper } from '../../dist/engine/crawl/keeper.js';
import { beginCrawl, openFrontier } from '../../dist/engine/crawl/pass.js';
import { Recorder } from '../../dist/engine/crawl/recorder.js';
import { LinkQueue } from '../../dist/frontier/link-queue.js';
import { crawlOptions } from '../../dist/input/crawl-options.js';
import { parsePage } from '../../dist/page/page.js';
import { hashText } from '../../dist/page/signature.js';
import { viewOf } from '../../dist/page/view.js';
import { insertUrls, urlById } from '../../dist/store/crawl/urls.js';
import { openStore } from '../../dist/store/open.js';

const TAKEN = 5000;
const siteOf = (n) => `site${n % 100}.example`;
const addressOf = (n) => `https://${siteOf(n)}/articles/${hashText(`${n}`).toString(36)}/number-${n}.html`;
const settings = crawlOptions.parse({ urls: [addressOf(0)], include: ['*.example'] });

async function fill(out, waiting) {
  const store = await openStore({ out }, { create: true });
  await beginCrawl(store, settings);
  for (let first = 1; first < waiting; first += 10_000) {
    const rows = Array.from({ length: Math.min(10_000, waiting - first) }, (_, i) => {
      const url = addressOf(first + i);
      return { key: url, url, site: siteOf(first + i), kind: 'page', depth: 3, state: 'waiting', reason: null };
    });
    await store.write((tx) => insertUrls(tx, rows));
  }
  await store.close();
}

/** One link in twenty is new, so that as many URLs stay waiting. */
function visitOf({ id, url }, waiting) {
  const links = Array.from({ length: 20 }, (_, i) =>
    addressOf(i === 0 ? waiting + id : hashText(`${id} ${i}`) % waiting),
  );
  const html = `<p>Article ${hashText(url).toString(36)}</p>${links.map((href) => `<a href="${href}">Read</a>`).join('')}`;
  return {
    kind: 'page',
    url: new URL(url),
    view: viewOf(parsePage(html, url)),
    validators: { etag: null, last_modified: null },
  };
}

async function measure(out, waiting) {
  const began = performance.now();
  const store = await openStore({ out });
  const queue = new LinkQueue(settings);
  const frontier = await openFrontier(store.db, settings, { queue });
  const keeper = new PageKeeper(store);
  await frontier.load(store.db, (gists) => keeper.recent.recall(gists));
  const opened = performance.now();
  const recorder = new Recorder(frontier, keeper);
  let [takingMs, recordingMs] = [0, 0];
  for (let taken = 0; taken < TAKEN; taken++) {
    let start = performance.now();
    const row = await urlById(store.db, queue.take());
    takingMs += performance.now() - start;
    const visit = visitOf(row, waiting);
    start = performance.now();
    const { links } = await store.write((tx) => recorder.record(tx, row, visit));
    queue.fetched(row.id, links);
    recordingMs += performance.now() - start;
    // A real crawl waits for the network here, which is when the database's native memory is given back.
    await new Promise(setImmediate);
  }
  await store.close();
  return {
    waiting,
    'open, s': Number(((opened - began) / 1000).toFixed(2)),
    'take, µs': Math.round((1000 * takingMs) / TAKEN),
    'record, µs': Math.round((1000 * recordingMs) / TAKEN),
    'peak MB': Math.round(process.resourceUsage().maxRSS / 1024),
  };
}

const STEPS = { '--fill': fill, '--measure': measure };
const [first, ...rest] = process.argv.slice(2);
if (first in STEPS) {
  console.log(JSON.stringify((await STEPS[first](rest[0], Number(rest[1]))) ?? null));
} else {
  const step = (...args) => JSON.parse(execFileSync(process.execPath, [process.argv[1], ...args]));
  const rows = (first ? [first, ...rest] : ['10000', '1000000']).map((waiting) => {
    const out = mkdtempSync(join(tmpdir(), 'deeptrawl-bench-'));
    try {
      step('--fill', out, waiting);
      return step('--measure', out, waiting);
    } finally {
      rmSync(out, { recursive: true });
    }
  });
  console.table(rows);
}
