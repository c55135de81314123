import { describe, expect, test } from 'vitest';
import { Stride } from '../../src/session/stride.js';
import { answersTo, learn, recordsIn } from './asking.js';

const get = (query) => ({ method: 'GET', url: `http://a.test/find?${query}` });

describe('the number that says which page is wanted', () => {
  test.each([
    ['page=2', 'page=3', 'page=9'],
    ['p=1', 'p=2', 'p=8'],
    ['start=20&size=20', 'start=40&size=20', 'start=160&size=20'],
    ['from=21&token=a', 'from=41&token=b', 'from=161&token=a'],
  ])('is found in %s', (second, third, ninth) => {
    expect(Stride.between(get(second), get(third), 2, 20)?.to(9, get(second), 2)).toEqual(get(ninth));
  });

  test.each([
    ['after=1020', 'after=1040'],
    ['cursor=abc', 'cursor=abd'],
    ['from=20&page=2', 'from=40&page=3'],
  ])('is not guessed in %s', (second, third) => {
    expect(Stride.between(get(second), get(third), 2, 20)).toBeUndefined();
  });
});

const firm = (i) => `<li><a href="/firm/${i}">Firm ${i} and Partners</a><p>Has traded in lot ${i * 7}</p></li>`;
const firmsOn = (page) => `<ul>${Array.from({ length: 10 }, (_, i) => firm(page * 10 + i)).join('')}</ul>`;

/** A posted search of ten pages, whose session ends once, at the eighth. */
function expiring({ honoursNumber }) {
  let [hasExpired, current] = [false, 0];
  return ({ method, params }) => {
    const form = '<form method="post"><input name="q" aria-label="Name"><button>Search</button></form>';
    if (method === 'GET') return form;
    const asked = Number(params.get('page') ?? 1);
    if (asked === 8 && !hasExpired) {
      hasExpired = true;
      return { status: 419, body: 'Page expired' };
    }
    current = honoursNumber || asked === 1 ? asked : current + 1;
    const next = `<form method="post"><button name="page" value="${current + 1}">Next</button></form>`;
    return `${form}${firmsOn(current)}${current < 10 ? next : ''}`;
  };
}

async function readThrough(site) {
  const { site: learned, server } = await learn(site);
  const ids = recordsIn(await answersTo(learned, {})).map(({ id }) => id);
  expect([ids.length, new Set(ids).size]).toEqual([100, 100]);
  return server.requests.filter(({ params }) => params.get('page') === '5').length;
}

test('after a lost session, a search goes straight back to its page', async () => {
  expect(await readThrough(expiring({ honoursNumber: true }))).toBe(1);
});

test('it pages there again if the site ignores the number', async () => {
  expect(await readThrough(expiring({ honoursNumber: false }))).toBe(2);
});

/** A search of ten pages, each of whose forms has a token that serves once. */
function withTokens() {
  const unspent = new Set();
  let serial = 0;
  const token = () => `<input type="hidden" name="token" value="${[...unspent.add(`t${++serial}x`)].at(-1)}">`;
  return ({ method, params }) => {
    if (method === 'POST' && !unspent.delete(params.get('token'))) return { status: 419, body: 'Page expired' };
    const form = `<form method="post">${token()}<input name="q" aria-label="Name"><button>Search</button></form>`;
    const page = Number(params.get('page') ?? 1);
    const next = `<form method="post">${token()}<button name="page" value="${page + 1}">Next</button></form>`;
    return method === 'GET' ? form : `${form}${firmsOn(page)}${page < 10 ? next : ''}`;
  };
}

/** A search of ten pages with links between them. */
function linked({ path, params }) {
  const form = '<form action="/find"><input name="q" aria-label="Name"><button>Search</button></form>';
  const page = Number(params.get('page') ?? 1);
  const next = page < 10 ? `<a href="/find?q=&page=${page + 1}">Next</a>` : '';
  return path === '/' ? form : `${form}${firmsOn(page)}${next}`;
}

test.each([
  ['with one-use tokens', withTokens(), {}, []],
  ['in the browser', linked, { browserOnly: true }, ['10']],
])('a list %s goes on from its place after a look at its last page', async (_, handler, options, askedAgain) => {
  const { site, server } = await learn(handler, options);
  await answersTo(site, {});
  server.requests.length = 0;
  const pages = [];
  for await (const page of site.search({})) if (pages.push(page)) break;
  const last = await site.pageOf({}, 10);
  for await (const page of site.search({}, { page: 2 })) pages.push(page);
  expect(new Set(recordsIn(pages).map(({ id }) => id)).size).toBe(100);
  expect(recordsIn([last])).toEqual(recordsIn(pages).slice(90));
  const asked = server.requests.flatMap(({ params }) => params.get('page') ?? []);
  expect(asked).toEqual(['10', '2', '3', '4', '5', '6', '7', '8', '9', ...askedAgain]);
});
