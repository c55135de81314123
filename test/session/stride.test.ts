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

/** A posted search of ten pages, whose session ends once, at the eighth. */
function expiring({ honoursNumber }) {
  let [hasExpired, current] = [false, 0];
  const firm = (i) => `<li><a href="/firm/${i}">Firm ${i} and Partners</a><p>Has traded in lot ${i * 7}</p></li>`;
  return ({ method, params }) => {
    const form = '<form method="post"><input name="q" aria-label="Name"><button>Search</button></form>';
    if (method === 'GET') return form;
    const asked = Number(params.get('page') ?? 1);
    if (asked === 8 && !hasExpired) {
      hasExpired = true;
      return { status: 419, body: 'Page expired' };
    }
    current = honoursNumber || asked === 1 ? asked : current + 1;
    const firms = Array.from({ length: 10 }, (_, i) => firm(current * 10 + i)).join('');
    const next = `<form method="post"><button name="page" value="${current + 1}">Next</button></form>`;
    return `${form}<ul>${firms}</ul>${current < 10 ? next : ''}`;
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
