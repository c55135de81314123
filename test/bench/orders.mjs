// node test/bench/orders.mjs FILE [SEEDS]
// Crawls a link graph (JSON lines of {id, url, links}, ids from 0) in each order, from its first SEEDS pages (2).
// Prints the share of the whole graph's PageRank that is held after each fetch, averaged over the crawl.
import { LinkGraph } from '../../dist/frontier/graph.js';
import { LinkQueue } from '../../dist/frontier/link-queue.js';
import { ORDER_NAMES } from '../../dist/frontier/orders.js';
import { readJsonLines } from './corpus.mjs';

const [file, seeds = 2] = process.argv.slice(2);
if (!file) throw new Error('Usage: node test/bench/orders.mjs FILE [SEEDS]');
const pages = readJsonLines(file);

function trueShares() {
  const graph = new LinkGraph();
  for (const { links } of pages) graph.setLinks(graph.addNode(), links);
  const rank = graph.pageRank(120);
  const total = rank.reduce((sum, value) => sum + value);
  return rank.map((value) => value / total);
}

function meanShare(order, shares) {
  const queue = new LinkQueue({ order });
  const depths = new Map();
  const discover = (id, depth) => {
    if (depths.has(id)) return;
    depths.set(id, depth);
    queue.add(id, URL.parse(pages[id].url) ?? new URL('http://unreadable.invalid/page'), depth);
    queue.queue(id, 'waiting');
  };
  for (let id = 0; id < Number(seeds); id++) discover(id, 0);
  let [held, sum] = [0, 0];
  for (let id = queue.take(); id !== undefined; id = queue.take()) {
    sum += held += shares[id];
    for (const link of pages[id].links) discover(link, depths.get(id) + 1);
    queue.fetched(id, pages[id].links);
  }
  return { order, pages: depths.size, 'mean share': Number((sum / depths.size).toFixed(3)) };
}

const shares = trueShares();
console.table(ORDER_NAMES.map((order) => meanShare(order, shares)));
