// Harvests a form with progress and a way to stop, then reads the records.
// Usage: node examples/harvest.mjs URL FOLDER [DELAY_MS]
import { harvest, records } from 'deeptrawl';

const [url = '', out, delay = '1000'] = process.argv.slice(2);
const stop = new AbortController();
process.once('SIGINT', () => stop.abort());

const report = await harvest({
  urls: [url],
  out,
  delayMs: Number(delay),
  signal: stop.signal,
  onProgress(event) {
    if (event.type === 'harvest') console.error(`${event.records} records in ${event.requests} requests`);
  },
});
console.log(`${report.records} records, ${report.coverage.verdict}`);

for await (const record of records({ out })) console.log(record.url, JSON.stringify(record.fields));
