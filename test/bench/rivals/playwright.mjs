// Usage: DEEPTRAWL_BROWSER=PATH node playwright.mjs CONCURRENCY QUERY_URL…
import { createWriteStream } from 'node:fs';
import { PlaywrightCrawler } from '@crawlee/playwright';
import { configuration, options, queries } from './tuning.mjs';

const out = createWriteStream('records.jsonl');

const readPage = () => ({
  next: document.querySelector('a.next')?.href,
  records: [...document.querySelectorAll('.part')].map((part) => ({
    url: part.querySelector('.title a').href,
    fields: Object.fromEntries(
      ['title', 'summary', 'category', 'region', 'price'].map((name) => [
        name,
        part.querySelector(`.${name}`).textContent,
      ]),
    ),
  })),
});

const crawler = new PlaywrightCrawler(
  {
    ...options,
    launchContext: {
      launchOptions: {
        executablePath: process.env.DEEPTRAWL_BROWSER,
        // No images, and no calls home.
        args: [
          '--blink-settings=imagesEnabled=false',
          '--disable-gpu',
          '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
        ],
      },
    },
    browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 1e6 },
    preNavigationHooks: [(_, navigation) => void (navigation.waitUntil = 'domcontentloaded')],
    async requestHandler({ page, addRequests }) {
      const { records, next } = await page.evaluate(readPage);
      out.write(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
      if (next) await addRequests([next]);
    },
  },
  configuration,
);
await crawler.run(queries);
// Crawlee leaves a timer running.
out.end(() => process.exit());
