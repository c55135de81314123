// Usage: node cheerio-links.mjs CONCURRENCY URL
import { createWriteStream } from 'node:fs';
import { CheerioCrawler } from '@crawlee/cheerio';
import { configuration, options, queries } from './tuning.mjs';

const out = createWriteStream('pages.jsonl');

async function requestHandler({ $, request, enqueueLinks }) {
  out.write(`${JSON.stringify({ url: request.url, title: $('title').text(), text: $('main').text() })}\n`);
  await enqueueLinks();
}

await new CheerioCrawler({ ...options, requestHandler }, configuration).run(queries);
// Crawlee leaves a timer running.
out.end(() => process.exit());
