// The limit: the same pages, with nothing parsed or kept. Usage: node bare.mjs CONCURRENCY QUERY_URL…
import { request } from 'undici';

const [concurrency, ...urls] = process.argv.slice(2);

async function fetchAll() {
  for (let url; (url = urls.pop()); ) {
    const html = await (await request(url)).body.text();
    const next = /class="next" href="([^"]+)/.exec(html)?.[1];
    if (next) urls.push(new URL(next.replaceAll('&amp;', '&'), url).href);
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, fetchAll));
