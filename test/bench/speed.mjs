// Records a second from one loopback site: deeptrawl, given only the address, against scripts written for that site.
// Usage: node test/bench/speed.mjs [--records 20000] [--runs 5] [NAME…]      Needs a build and Debian's python3-scrapy.
import { parseArgs } from 'node:util';
import { findBrowser } from '../../dist/web/browser/find.js';
import { PAGE_SIZE } from './catalogue.mjs';
import { besideThis, contest, harvestCommand, median } from './contest.mjs';

/** deeptrawl's default. */
const CONCURRENCY = '2';

const { values, positionals } = parseArgs({
  options: { records: { type: 'string', default: '20000' }, runs: { type: 'string', default: '5' } },
  allowPositionals: true,
});
const size = Number(values.records);
process.env.DEEPTRAWL_BROWSER = await findBrowser();

const rival =
  (program, file, share = 1) =>
  ({ queries }) => [program, besideThis(`rivals/${file}`), CONCURRENCY, ...queries.slice(0, queries.length * share)];

const ENTRANTS = {
  deeptrawl: { command: harvestCommand },
  repeat: { command: harvestCommand, isRepeat: true },
  'browser-only': { command: (site, folder) => harvestCommand(site, folder, '--browser-only') },
  playwright: { command: rival(process.execPath, 'playwright.mjs', 0.2), expected: size * 0.2, projected: true },
  cheerio: { command: rival(process.execPath, 'cheerio.mjs') },
  scrapy: { command: rival('/usr/bin/python3', 'spider.py') },
  bare: { command: rival(process.execPath, 'bare.mjs'), expected: 0 },
};

/** The time for the whole site, from a share of it: start-up counts once, and the rest goes at the later half's pace. */
function wholeSiteSeconds({ seconds, pages }) {
  const later = pages.slice(Math.floor(pages.length / 2));
  const secondsAPage = (later.at(-1) - later[0]) / (later.length - 1) / 1000;
  return seconds + secondsAPage * (size / PAGE_SIZE - pages.length);
}

const names = positionals.length > 0 ? positionals : Object.keys(ENTRANTS);
const results = new Map(names.map((name) => [name, []]));
// Entrants take turns, so that a busy spell on the machine does not fall on one of them.
for (let run = 0; run < Number(values.runs); run++) {
  for (const [name, runs] of results) {
    const { projected, ...entrant } = ENTRANTS[name];
    const result = await contest({ size, ...entrant });
    const seconds = projected ? wholeSiteSeconds(result) : result.seconds;
    runs.push({ pages: result.pages.length, seconds });
    console.error(`${name}: ${seconds.toFixed(1)} s`);
  }
}

const secondsOf = (name) => results.get(name)?.map(({ seconds }) => seconds) ?? [];
const rows = names.map((name) => {
  const seconds = secondsOf(name);
  const row = {
    'result pages': results.get(name)[0].pages,
    seconds: Number(median(seconds).toFixed(2)),
    range: `${Math.min(...seconds).toFixed(1)}–${Math.max(...seconds).toFixed(1)}`,
    'records/s': Math.round(size / median(seconds)),
    'deeptrawl ÷ this': Number((median(seconds) / median(secondsOf('deeptrawl'))).toFixed(2)),
  };
  return [name, row];
});
console.table(Object.fromEntries(rows));
