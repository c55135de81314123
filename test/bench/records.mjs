// Scores readPage on labelled result pages, apart for the third of the sites that tuning must not look at.
// Usage: node test/bench/records.mjs CORPUS.jsonl.br [--misses]
import { parseArgs } from 'node:util';
import { parsePage } from '../../dist/page/page.js';
import { hashText } from '../../dist/page/signature.js';
import { leavesOf } from '../../dist/extract/json/paths.js';
import { readPage } from '../../dist/extract/single-page.js';
import { readJsonLines } from './corpus.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { misses: { type: 'boolean' } } });
const letters = (fields) =>
  leavesOf(fields)
    .join('')
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');

/** A record is right if it holds the key of one label and of no other. */
function judge({ html, url, labels }) {
  const { records } = readPage(parsePage(html, url));
  const keys = labels.map(({ key }) => key).filter(Boolean);
  const held = records.map(({ fields }) => letters(fields)).map((text) => keys.filter((key) => text.includes(key)));
  const right = new Set(held.filter((found) => found.length === 1).flat()).size;
  return { right, claimed: Math.max(right, records.length - (labels.length - keys.length)), wanted: keys.length };
}

const totals = { tuning: { right: 0, claimed: 0, wanted: 0 }, 'held out': { right: 0, claimed: 0, wanted: 0 } };
for (const page of readJsonLines(positionals[0])) {
  const part = hashText(page.url) % 3 === 0 ? 'held out' : 'tuning';
  const counts = judge(page);
  for (const [name, count] of Object.entries(counts)) totals[part][name] += count;
  const isMiss = counts.right < Math.max(counts.claimed, counts.wanted);
  if (values.misses && isMiss && part === 'tuning') console.log(page.id, page.url, JSON.stringify(counts));
}
for (const [part, { right, claimed, wanted }] of Object.entries(totals)) {
  console.log(
    `${part}: F1 ${((2 * right) / (claimed + wanted)).toFixed(3)}, precision ${right}/${claimed}, recall ${right}/${wanted}`,
  );
}
