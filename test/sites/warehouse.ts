// A stock finder whose stock, markup and health a test can change between harvests.
import { onTestFinished } from 'vitest';
import { type Answer, type SeenRequest, serve } from './server.js';

export const DEPOTS = ['Arden', 'Bexley', 'Corby', 'Dover'];
const THINGS = ['anvil', 'bellows', 'chisel', 'drill', 'easel', 'funnel', 'gimlet', 'hoist', 'ingot', 'jack', 'kiln'];
const MAKES = ['Brass', 'Copper', 'Iron', 'Oak', 'Steel', 'Tin', 'Zinc'];
const PAGE_SIZE = 10;

export const itemAt = (index: number) => ({
  code: `W${1000 + index}`,
  name: `${MAKES[index % 7]} ${THINGS[index % 11]} mark ${index}`,
  depot: DEPOTS[(index + (index >> 2)) % 4]!,
  price: `£${10 + ((index * 37) % 400)}.50`,
  weight: `${100 + index} g`,
});
export type Item = ReturnType<typeof itemAt>;

export interface WarehouseState {
  items: Item[];
  /** The most results that one search shows. */
  cap: number;
  /** Other markup, other field names and other addresses. */
  redesigned?: boolean;
  /** No totals, and no search without a depot. */
  terse?: boolean;
  /** More controls for the form. */
  controls?: string;
  /** Answers in the site's place, where it returns something. */
  intercept?: (request: SeenRequest) => Answer | undefined | Promise<Answer | undefined>;
}

export async function serveWarehouse(size: number, given: Partial<WarehouseState> = {}, port = 0) {
  const state: WarehouseState = { items: Array.from({ length: size }, (_, i) => itemAt(i)), cap: Infinity, ...given };
  const site = await serve(
    async (request) => (await state.intercept?.(request)) ?? answer(state, request),
    undefined,
    port,
  );
  onTestFinished(site.close);
  const requestsTo = (path: string) => site.requests.filter((request) => request.path.startsWith(path));
  return { ...site, state, requestsTo };
}
export type Warehouse = Awaited<ReturnType<typeof serveWarehouse>>;

function answer(state: WarehouseState, { path, params }: SeenRequest): Answer | undefined {
  if (path === '/') return finder(state, '');
  if (path === '/find') return finder(state, results(state, params));
  if (path.startsWith('/sheets/')) return { headers: { 'content-type': 'application/pdf' }, body: `%PDF ${path}` };
  const item = state.items.find((each) => path === addressOf(state, each));
  return item && ownPage(item);
}

const addressOf = ({ redesigned }: WarehouseState, { code }: Item) => `/${redesigned ? 'product' : 'item'}/${code}`;

const finder = (state: WarehouseState, content: string) => `<!doctype html><html lang="en"><title>Stock finder</title>
  <main><h1>Stock finder</h1><form action="/find" role="search">
    <label>Depot <select name="depot">${state.terse ? '' : '<option value="">Any</option>'}
      ${DEPOTS.map((depot) => `<option value="${depot.toLowerCase()}">${depot}</option>`).join('')}</select></label>
    ${state.controls ?? ''}<button>Search</button></form>${content}</main>`;

function results(state: WarehouseState, params: URLSearchParams): string {
  const all = state.items.filter(({ depot }) => [null, '', depot.toLowerCase()].includes(params.get('depot')));
  if (all.length === 0) return '<p>No results found.</p>';
  const page = Number(params.get('page') ?? 1);
  const reachable = all.slice(0, state.cap);
  const shown = reachable.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const next = new URLSearchParams({ ...Object.fromEntries(params), page: String(page + 1) });
  const pager = page * PAGE_SIZE < reachable.length ? `<a rel="next" href="/find?${next.toString()}">Next</a>` : '';
  return `${state.terse ? '' : `<p>${all.length} results</p>`}${(state.redesigned ? cards : rows)(state, shown)}<nav>${pager}</nav>`;
}

const rows = (state: WarehouseState, items: Item[]) => {
  const row = (item: Item) =>
    `<tr><td><a href="${addressOf(state, item)}">${item.name}</a></td><td>${item.depot}</td><td>${item.price}</td></tr>`;
  return `<table><thead><tr><th>Name</th><th>Depot</th><th>Price</th></tr></thead><tbody>${items.map(row).join('')}</tbody></table>`;
};

const cards = (state: WarehouseState, items: Item[]) => {
  const card = (item: Item) => `<article class="card"><h2><a href="${addressOf(state, item)}">${item.name}</a></h2>
    <p class="place">${item.depot}</p><p class="cost">${item.price}</p></article>`;
  return `<section>${items.map(card).join('')}</section>`;
};

const ownPage = (item: Item) => `<!doctype html><html lang="en"><title>${item.name}</title><main><h1>${item.name}</h1>
  <dl><dt>Weight</dt><dd>${item.weight}</dd><dt>Served at</dt><dd>${performance.now()}</dd></dl>
  <a href="/sheets/${item.depot}%20..%2F..%2Fsheet.pdf">Data sheet</a></main>`;
