// Usage: node cheerio.mjs CONCURRENCY QUERY_URL…
import { createWriteStream } from 'node:fs';
import { CheerioCrawler } from '@crawlee/cheerio';
import { configuration, options, queries } from './tuning.mjs';

const out = createWriteStream('records.jsonl');

async function requestHandler({ $, request, addRequests }) {
  const records = $('.part')
    .toArray()
    .map((part) => ({
      url: new URL($('.title a', part).attr('href'), request.url).href,
      fields: Object.fromEntries(
        ['title', 'summary', 'category', 'region', 'price'].map((name) => [name, $(`.${name}`, part).text()]),
      ),
    }));
  out.write(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  const next = $('a.next').attr('href');
  if (next) await addRequests([new URL(next, request.url).href]);
}

await new CheerioCrawler({ ...options, requestHandler }, configuration).run(queries);
// Crawlee leaves a timer running.
out.end(() => process.exit());
