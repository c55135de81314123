import { type Product, REGIONS, TYPES } from './stock.js';

const RESULT_CAP = 100;
const PAGE_SIZE = 25;

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; accent-color: teal }
  body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
  a { color: light-dark(teal, turquoise) }
  header a { font-size: 1.25rem; font-weight: 700; text-decoration: none }
  form { display: flex; flex-wrap: wrap; gap: 1rem; align-items: end; padding: 1rem; background: #8882; border-radius: .5rem }
  label { display: grid; font-size: .875rem }
  input, select, button { font: inherit; padding: .4rem .6rem }
  table { width: 100%; border-collapse: collapse }
  th, td { padding: .4rem .6rem; text-align: left; border-bottom: 1px solid #8884 }
  dt { font-weight: 600 }
  footer { margin-top: 3rem; opacity: .7 }`;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const pageOf = (title: string, main = ''): string => `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escaped(title)}</title>
<link rel="icon" href="data:,"><style>${STYLE}</style></head>
<body>
<header><a href="/">Fernwood Supplies</a></header>
<main><h1>${escaped(title)}</h1>${main}</main>
<footer>A made-up shop that runs on your own machine.</footer>
</body>
</html>`;

function list(params: URLSearchParams, name: string, values: readonly string[], blank = 'Any'): string {
  const options = values.map((value) => `<option${params.get(name) === value ? ' selected' : ''}>${value}</option>`);
  return `<select name="${name}"><option value="">${blank}</option>${options.join('')}</select>`;
}

/** A form that lists nothing: it answers for one product in one region. */
export function checkPage(params: URLSearchParams, stock: readonly Product[]): string {
  const product = stock.find(({ code }) => code === params.get('code'));
  const units = product?.region === params.get('region') ? product.inStock : 0;
  const answer = product ? `<h2>${product.name}</h2><p>In stock: ${units}</p>` : '<p>We have no such product.</p>';
  return pageOf(
    'Stock check',
    `<form action="/check">
      <label>Product code <input name="code" required value="${escaped(params.get('code') ?? '')}"></label>
      <label>Region ${list(params, 'region', REGIONS, 'Choose')}</label>
      <button>Check stock</button>
    </form>${params.has('code') ? answer : ''}`,
  );
}

/** The form, with one page of results under it once a search has been made. */
export function finderPage(params: URLSearchParams, matches?: readonly Product[]): string {
  return pageOf(
    'Stock finder',
    `<form action="/search">
      <label>Product name <input name="name" value="${escaped(params.get('name') ?? '')}"></label>
      <label>Region ${list(params, 'region', REGIONS)}</label>
      <label>Type ${list(params, 'type', TYPES)}</label>
      <button>Search</button>
    </form>${matches ? results('/search', params, matches) : ''}`,
  );
}

/** A list without a form. */
export function clearancePage(params: URLSearchParams, stock: readonly Product[]): string {
  const nearlyGone = stock.filter(({ inStock }) => inStock <= 3);
  return pageOf('Last few', results('/clearance', params, nearlyGone));
}

function results(path: string, params: URLSearchParams, matches: readonly Product[]): string {
  if (matches.length === 0) return '<p>No products were found.</p>';
  const reachable = matches.slice(0, RESULT_CAP);
  const lastPage = Math.ceil(reachable.length / PAGE_SIZE);
  const page = Math.min(Math.max(Math.trunc(Number(params.get('page'))) || 1, 1), lastPage);
  const link = (to: number, rel: string, text: string): string => {
    const query = new URLSearchParams(params);
    query.set('page', String(to));
    return to >= 1 && to <= lastPage ? `<a rel="${rel}" href="${path}?${escaped(query.toString())}">${text}</a>` : '';
  };
  const cut = matches.length > RESULT_CAP ? ` Only the first ${RESULT_CAP} are shown.` : '';
  return `<p>${matches.length.toLocaleString('en')} ${matches.length === 1 ? 'product' : 'products'} found.${cut}</p>
    <table>
      <thead><tr><th>Code</th><th>Product</th><th>Type</th><th>Region</th><th>Price</th><th>In stock</th></tr></thead>
      <tbody>${reachable
        .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
        .map(row)
        .join('\n')}</tbody>
    </table>
    <nav><p>${link(page - 1, 'prev', 'Previous')} ${link(page + 1, 'next', 'Next')}</p></nav>`;
}

function row({ code, name, type, region, price, inStock }: Product): string {
  const cells = [code, `<a href="/products/${code}">${name}</a>`, type, region, price, inStock];
  return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
}

export function productPage({ code, name, type, region, price, inStock }: Product): string {
  const facts = {
    Code: code,
    Type: type,
    Region: region,
    Price: price,
    Delivery: inStock > 10 ? 'Next day' : 'One week',
  };
  const pairs = Object.entries(facts).map(([term, value]) => `<dt>${term}</dt><dd>${value}</dd>`);
  return pageOf(name, `<dl>${pairs.join('')}</dl>`);
}
