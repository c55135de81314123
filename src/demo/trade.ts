// The shop's trade prices, behind a login.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { pageOf } from './pages.js';
import type { Product } from './stock.js';

const SESSION = `trade=${randomUUID()}`;
const LOGIN = `<form method="post"><label>User name <input name="user" id="user"></label>
  <label>Password <input type="password" name="password" id="password"></label><button>Sign in</button></form>`;

export async function serveTrade(request: IncomingMessage, response: ServerResponse, stock: readonly Product[]) {
  const send = (title: string, main: string) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(pageOf(title, main));
  if (request.url === '/trade/login') {
    const given = new URLSearchParams(await text(request).catch(() => ''));
    if (given.get('user') !== 'demo' || given.get('password') !== 'fernwood') return send('Sign in', LOGIN);
    return response.writeHead(303, { location: '/trade', 'set-cookie': `${SESSION}; Path=/trade` }).end();
  }
  if (!request.headers.cookie?.includes(SESSION)) return response.writeHead(303, { location: '/trade/login' }).end();
  const rows = stock.slice(0, 37).map(({ code, name, price }) => `<tr><td>${code}<td>${name}<td>${price}`);
  const table = `<table><thead><tr><th>Code<th>Product<th>Price<tbody>${rows.join('')}</table>`;
  return send('Trade prices', `<p>${rows.length} products found.</p>${table}`);
}
