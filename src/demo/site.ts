import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { checkPage, clearancePage, finderPage, pageOf, productPage } from './pages.js';
import { makeStock, type Product } from './stock.js';
import { serveTrade } from './trade.js';

/** A source is known by its address, so a second demo continues the first one's history only on the same port. */
const USUAL_PORT = 28_417;

/** Serves a small shop's stock finder on loopback. It shows only the first results of any search. */
export async function startDemoSite() {
  const records = makeStock();
  const server = createServer((request, response) => {
    if (request.url?.startsWith('/trade')) return void serveTrade(request, response, records);
    const url = URL.parse(request.url ?? '', 'http://localhost');
    const html = url && pageAt(url, records);
    response
      .writeHead(html ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
      .end(html ?? pageOf('Not found'));
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(USUAL_PORT).catch(() => listen(0));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    /** Everything behind the form. */
    records,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function pageAt({ pathname, searchParams }: URL, stock: readonly Product[]): string | undefined {
  if (pathname === '/') return finderPage(searchParams);
  if (pathname === '/check') return checkPage(searchParams, stock);
  if (pathname === '/clearance') return clearancePage(searchParams, stock);
  if (pathname === '/search') return finderPage(searchParams, search(stock, searchParams));
  const product = stock.find(({ code }) => pathname === `/products/${code}`);
  return product && productPage(product);
}

function search(stock: readonly Product[], params: URLSearchParams): Product[] {
  const words = (params.get('name') ?? '').toLowerCase().split(/\s+/);
  const chosen = (list: string, value: string): boolean => [null, '', value].includes(params.get(list));
  return stock.filter(
    ({ name, region, type }) =>
      chosen('region', region) && chosen('type', type) && words.every((word) => name.toLowerCase().includes(word)),
  );
}
