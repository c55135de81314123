import { expect, test } from 'vitest';
import { answersTo, learn, recordsIn } from './asking.js';

const TOWNS = Array.from({ length: 40 }, (_, i) => `Town number ${i + 1}`);
const firm = (i) =>
  `<li><a href="/firm/${i}">Firm ${i} and Partners</a><p>Has traded in lot ${i * 7} for years</p></li>`;

/** Its pager posts the form back, and a post without the town is answered with the first page. */
function register({ params }) {
  const towns = TOWNS.map((town) => `<option>${town}</option>`).join('');
  const page = params.has('town') ? Number(params.get('next') ?? 1) : 1;
  const firms = Array.from({ length: 10 }, (_, i) => firm(page * 10 + i)).join('');
  const next = page < 20 ? `<button name="next" value="${page + 1}">Next</button>` : '';
  return `<form method="post"><select name="town"><option value="">All</option>${towns}</select>
    <button>Search</button>${params.size > 0 ? `<ul>${firms}</ul>${next}` : ''}</form>`;
}

test('markup that all pages share is still parsed where the request for the next page is made of it', async () => {
  const { site } = await learn(register);
  expect(recordsIn(await answersTo(site, {}))).toHaveLength(200);
});
