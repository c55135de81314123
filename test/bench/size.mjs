// Time and peak memory as a harvest grows tenfold, and the browser's memory over 2,000 pages. Linux only.
// Usage: node test/bench/size.mjs [--records 60000] [--pages 2000] [growth] [browser]
import { readdirSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { PAGE_SIZE } from './catalogue.mjs';
import { contest, harvestCommand, median } from './contest.mjs';

const { values, positionals } = parseArgs({
  options: { records: { type: 'string', default: '60000' }, pages: { type: 'string', default: '2000' } },
  allowPositionals: true,
});

function readProc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    // The process has just ended.
    return '';
  }
}

const megabytes = (path, field) =>
  (Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readProc(path))?.[1] ?? 0) * 1024) / 1e6;

function descendantsOf(root) {
  const all = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const parents = new Map(
    all.map((pid) => [Number(pid), Number(/^PPid:\s*(\d+)/m.exec(readProc(`${pid}/status`))?.[1])]),
  );
  const descends = (pid) => parents.has(pid) && (parents.get(pid) === root || descends(parents.get(pid)));
  return [...parents.keys()].filter(descends);
}

async function growth() {
  const rows = [];
  for (const records of [Number(values.records), Number(values.records) * 10]) {
    let peak = 0;
    const watch = (pid) => (peak = Math.max(peak, megabytes(`${pid}/status`, 'VmHWM')));
    const { seconds, pages } = await contest({ size: records, command: harvestCommand, watch });
    rows.push({
      records,
      'result pages': pages.length,
      seconds: Number(seconds.toFixed(1)),
      'peak MB': Math.round(peak),
    });
  }
  console.table(rows);
  console.log(`Ten times the records take ${(rows[1].seconds / rows[0].seconds).toFixed(1)} times as long.`);
}

/** Proportional set size, so that memory which the browser's processes share counts once. */
async function browser() {
  const pages = Number(values.pages);
  const fifths = Array.from({ length: 5 }, () => []);
  let ticks = 0;
  const watch = (pid, site) => {
    if (++ticks % 10 !== 0 || site.pages.length === 0) return;
    const sizes = [pid, ...descendantsOf(pid)].map((each) => megabytes(`${each}/smaps_rollup`, 'Pss'));
    const sample = { own: sizes[0], browser: sizes.slice(1).reduce((sum, size) => sum + size, 0) };
    fifths[Math.floor((site.pages.length / pages) * 5)]?.push(sample);
  };
  const command = (site, folder) => harvestCommand(site, folder, '--browser-only');
  await contest({ size: pages * PAGE_SIZE, command, watch });
  console.table(
    fifths.map((samples, at) => ({
      'up to page': ((at + 1) * pages) / 5,
      'browser MB (median)': Math.round(median(samples.map(({ browser }) => browser))),
      'deeptrawl MB (median)': Math.round(median(samples.map(({ own }) => own))),
    })),
  );
}

for (const [name, measure] of Object.entries({ growth, browser })) {
  if (positionals.length === 0 || positionals.includes(name)) await measure();
}
