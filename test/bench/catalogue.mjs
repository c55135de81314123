// A catalogue of any size behind a search form, for the speed and size benchmarks. Its pages weigh about 30 KB.
import { once } from 'node:events';
import { createServer } from 'node:http';

export const PAGE_SIZE = 20;
const CAP = 1000;

const WORDS = `alloy anchor bearing bracket brass cable carbon clamp copper coupling damper filter flange gasket gauge
  hinge housing impeller lever manifold nozzle piston pulley ratchet rivet rotor sensor shaft sleeve spindle spring
  steel strainer switch valve washer winch`.split(/\s+/);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const scramble = (number) => Math.imul(Math.imul(number + 1, 0x9e3779b1) ^ (number >>> 3), 0x85ebca6b) >>> 7;
const phrase = (seed, length) =>
  capital(times(length, (at) => WORDS[scramble(seed * 31 + at) % WORDS.length]).join(' '));

const CATEGORIES = times(100, (index) => `${phrase(index, 2)} ${String.fromCharCode(65 + (index % 26))}`);
const REGIONS = ['Alps', 'Baltic', 'Coast', 'Delta', 'Fjords', 'Heath', 'Isles', 'Lakes', 'Moors', 'Plains'];

export const recordAt = (index) => ({
  path: `/parts/${100_000 + index}`,
  title: `${phrase(index, 3)} ${100_000 + index}`,
  summary: `${phrase(index + 1e6, 18)}.`,
  category: CATEGORIES[index % CATEGORIES.length],
  region: REGIONS[Math.floor(index / CATEGORIES.length) % REGIONS.length],
  price: `$${((scramble(index) % 90_000) / 100 + 5).toFixed(2)}`,
});

export const indexOf = (url) => Number(url.split('/').at(-1)) - 100_000;

const menu = (name, groups) =>
  times(groups, (group) => {
    const link = (at) =>
      `<li class="menu-item"><a class="menu-link" href="/${name}/${group}/${at}">${phrase(group * 9 + at, 2)}</a></li>`;
    return `<div class="menu"><h4>${phrase(group, 1)}</h4><ul>${times(8, link).join('\n')}</ul></div>`;
  }).join('\n');

const TOP = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Parts catalogue</title>
<link rel="stylesheet" href="/static/site.css"><script defer src="/static/site.js"></script>
<script type="application/json" id="settings">${JSON.stringify(times(40, (at) => ({ id: at, label: phrase(at, 4) })))}</script>
</head><body><header><a href="/"><img src="/static/logo.svg" alt="Parts"></a><nav>${menu('guides', 12)}</nav></header><main>`;
const BOTTOM = `</main><footer>${menu('about', 5)}</footer></body></html>`;

const ASSETS = {
  css: ['text/css', times(600, (at) => `.rule-${at} { margin: ${at % 9}px; color: #333 }`).join('\n')],
  js: ['text/javascript', times(600, (at) => `function helper${at}(value) { return value + ${at}; }`).join('\n')],
  svg: ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle r="40"/></svg>'],
};

function form(params) {
  const list = (name, labels) => {
    const options = labels.map(
      (label, at) =>
        `<option value="${at + 1}"${Number(params.get(name)) === at + 1 ? ' selected' : ''}>${label}</option>`,
    );
    return `<label>${capital(name)} <select name="${name}"><option value="">All</option>${options.join('')}</select></label>`;
  };
  return `<h1>Find a part</h1><form action="/search">${list('category', CATEGORIES)}${list('region', REGIONS)}<button>Search</button></form>`;
}

function card(index) {
  const { path, title, summary, category, region, price } = recordAt(index);
  return `<li class="part"><img src="/static${path}.svg" alt="" width="80" height="80"><div class="body">
<h3 class="title"><a href="${path}">${title}</a></h3><p class="summary">${summary}</p>
<div class="facts"><span class="category">${category}</span> <span class="region">${region}</span>
<span class="price">${price}</span></div></div></li>`;
}

/** The matches are worked out, not stored, so the site is as fast at any size. Records repeat their lists' values every 1,000. */
function results(params, size) {
  const chosen = (name, labels) => (params.get(name) ? [Number(params.get(name)) - 1] : [...labels.keys()]);
  const offsets = chosen('region', REGIONS).flatMap((region) =>
    chosen('category', CATEGORIES).map((category) => region * CATEGORIES.length + category),
  );
  const total = (size / 1000) * offsets.length;
  const shown = Math.min(total, CAP);
  const page = Number(params.get('page') ?? 1);
  const first = (page - 1) * PAGE_SIZE;
  const cards = times(Math.min(PAGE_SIZE, shown - first), (at) =>
    card(Math.floor((first + at) / offsets.length) * 1000 + offsets[(first + at) % offsets.length]),
  );
  const next = new URLSearchParams({ ...Object.fromEntries(params), page: String(page + 1) }).toString();
  const pager =
    first + PAGE_SIZE < shown ? `<a class="next" href="/search?${next.replaceAll('&', '&amp;')}">Next</a>` : '';
  return `<p>${total} parts found</p><ul class="parts">${cards.join('\n')}</ul><div class="pager">${pager}</div>`;
}

/** `size` is a multiple of 1,000. `pages` has the time at which each result page was asked for. */
export async function serveCatalogue(size) {
  const pages = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost');
    const asset = ASSETS[/^\/static\/.*\.(\w+)$/.exec(pathname)?.[1] ?? ''];
    if (asset)
      return response.writeHead(200, { 'content-type': asset[0], 'cache-control': 'max-age=3600' }).end(asset[1]);
    if (pathname !== '/' && pathname !== '/search') return response.writeHead(404).end();
    if (pathname === '/search') pages.push(performance.now());
    const main = form(searchParams) + (pathname === '/search' ? results(searchParams, size) : '');
    return response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(TOP + main + BOTTOM);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    url,
    pages,
    /** The fewest queries that reach every record, up to 100,000 of them. */
    queries: CATEGORIES.map((_, at) => `${url}search?category=${at + 1}&region=`),
    close: () => server.close().closeAllConnections(),
  };
}
