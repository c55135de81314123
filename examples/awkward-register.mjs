// A licence register on which deeptrawl guesses wrong three times. docs/repair.md puts it right.
//   node examples/awkward-register.mjs [PORT]
import { createServer } from 'node:http';

const TRADES = ['Bakery', 'Taxis', 'Tavern', 'Kennels', 'Cinema', 'Market stall', 'Scrap yard'];
const OWNERS = ['Abbott', 'Brandt', 'Castillo', 'Dhillon', 'Eze', 'Fontaine', 'Grieve', 'Haddad', 'Ito'];
const TOPICS = ['bridge repairs', 'bin collections', 'library hours', 'flood defences', 'the park', 'school buses'];
const PAGE_SIZE = 4;
const PER_WARD = 18;

const range = (length, from = 0) => Array.from({ length }, (_, i) => from + i);

const licence = (n) =>
  `<li class="licence" data-expires="2027-0${(n % 9) + 1}-15"><b>L-${100 + n}</b> <span>${OWNERS[n % 9]} ${TRADES[n % 7]}</span></li>`;

const story = (
  n,
) => `<article class="story"><h3><a href="/news/${n}">The council decides on ${TOPICS[n % 6]}, part ${n}</a></h3>
  <p>Members met on day ${n} to hear from residents about ${TOPICS[n % 6]} and agreed what happens next.</p></article>`;

/** "Next" leads to the next ward's register. The next page of this one is behind an icon. */
const page = (ward, number) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>Licences</title>
  <h1>Licences</h1><p>${PER_WARD} licences found</p>
  <div><ul>${range(PER_WARD, (ward - 1) * PER_WARD)
    .slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE)
    .map(licence)
    .join('')}</ul>
    ${number * PAGE_SIZE < PER_WARD ? `<a class="onward" href="/?ward=${ward}&at=${number + 1}"><i class="icon-down"></i></a>` : ''}
    ${ward < 2 ? `<a rel="next" href="/?ward=${ward + 1}">Next</a>` : ''}</div>
  <div>${range(10, 1).map(story).join('')}</div>`;

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (pathname !== '/') return void response.writeHead(404).end();
  response.writeHead(200, { 'content-type': 'text/html' });
  response.end(page(Number(searchParams.get('ward')) || 1, Number(searchParams.get('at')) || 1));
});
server.listen(Number(process.argv[2] ?? 8040), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}/`);
});
