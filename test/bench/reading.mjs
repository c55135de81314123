// The processor time of reading a result page, as a share of the time to parse it.
// Usage: node test/bench/reading.mjs
import { parsePage } from '../../dist/page/page.js';
import { learnLayout } from '../../dist/extract/learn.js';
import { ResultReader } from '../../dist/extract/reader.js';
import { serveCatalogue } from './catalogue.mjs';

const site = await serveCatalogue(20_000);
const load = async (url) => ({ url, html: await (await fetch(url)).text() });
const blank = await load(site.url);
const replies = [];
for (const query of site.queries)
  for (let page = 1; page <= 10; page++) replies.push(await load(`${query}&page=${page}`));
site.close();

const viewOf = ({ html, url }) => ({ kind: 'html', page: parsePage(html, url) });
const answer = { view: viewOf(replies[0]), query: {} };
const reader = new ResultReader(
  learnLayout({ answer, repeat: answer.view, others: [viewOf(blank)] }),
  viewOf(blank).page,
);

const spent = { parse: 0, read: 0 };
function timed(name, work) {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  spent[name] += (user + system) / 1000 / replies.length;
  return result;
}
const ids = new Set();
for (const [i, reply] of replies.entries()) {
  const view = timed('parse', () => viewOf(reply));
  for (const { id } of timed('read', () => reader.read(view, {}, (i % 10) + 1)).records) ids.add(id);
}
const share = Math.round((100 * spent.read) / spent.parse);
console.log(
  `${ids.size} records; a page takes ${spent.parse.toFixed(2)} ms to parse and ${spent.read.toFixed(2)} ms to read (${share}%)`,
);
