import { describe, expect, test } from 'vitest';
import { parsePage } from '../../src/page/page.js';
import { blockReason } from '../../src/extract/block.js';
import { readDetail } from '../../src/extract/detail.js';
import { ResultReader } from '../../src/extract/reader.js';
import { cards, each, type Firm, firms, html, readerFor, recordsIn } from './site.js';

const bare = (markup: string) => parsePage(markup, 'https://register.test/');

describe('a record’s own page', () => {
  test.each([
    '<table><tr><th>Town<td>Ayr<tr><th>Fee<td>£40</table>',
    '<table><tr><td>Town<td>Ayr<tr><td>Fee<td>£40</table>',
    '<table><tr><th>Town<th>Fee<tr><td>Ayr<td>£40</table>',
    '<table><tr><td>Town:<td>Ayr<td>Fee:<td>£40</table>',
    '<dl><dt>Town<dd><a href="/ayr">Ayr</a><dt>Fee<dd>£40</dl>',
    '<p><b>Town:</b> Ayr<br><b>Fee:</b> £40</p>',
    '<ul><li>Town: Ayr<li>Fee: £40</ul>',
    '<div><div class="field-label">Town</div><div class="field-value">Ayr</div></div><span itemprop="Fee">£40</span>',
  ])('gives its facts from %s', (facts) => {
    const related = cards(firms.slice(0, 4)).replaceAll('<p>', '<p>Fee: £9</p><p>');
    const { page } = html(
      `<aside><b>Offer:</b> today only</aside><h2>Oak Joinery</h2><p>Stairs and doors.</p>${facts}${related}`,
    );
    expect(readDetail(page)).toEqual({
      title: 'Oak Joinery',
      description: 'Stairs and doors.',
      Town: 'Ayr',
      Fee: '£40',
    });
  });

  test('gives its linked data, and passes over what is broken or about the site', () => {
    const script = (text: string) => `<script type="application/ld+json">${text}</script>`;
    const product = {
      '@type': 'Product',
      name: 'Oak door',
      brand: { name: 'Alder' },
      offers: { '@type': 'Offer', price: 120 },
    };
    const page = bare(
      script('{') + script(JSON.stringify({ '@graph': [{ '@type': 'WebSite', name: 'Shop' }, product] })),
    );
    expect(readDetail(page)).toEqual({ title: 'Oak door', brand: 'Alder', price: 120 });
  });
});

describe('blocks', () => {
  test.each<[number, string, RegExp]>([
    [200, '<p>One more step</p><form><div class="g-recaptcha"></div></form>', /CAPTCHA/],
    [200, '<form><img src="/captcha.png"><input name="captcha"><button>OK</button></form>', /CAPTCHA/],
    [503, '<title>Just a moment</title><p>Checking your browser before you go on.</p>', /CAPTCHA/],
    [200, '<h1>Подтвердите, что вы не робот</h1>', /CAPTCHA/],
    [200, '<title>Request Rejected</title>The requested URL was rejected.', /block page/],
    [200, '<p>访问过于频繁</p>', /block page/],
    [403, '<h1>Nope</h1>', /403/],
  ])('status %i with %s', (status, markup, reason) => {
    expect(blockReason(status, bare(markup))).toMatch(reason);
  });

  test.each([
    '<form><input type="email"><textarea></textarea><div class="g-recaptcha">I am not a robot</div></form>',
    '<p>No results. This site is protected by reCAPTCHA.</p><div class="grecaptcha-badge"></div>',
    `<h2>Results for “access denied”</h2>${cards(firms.slice(0, 3))}`,
    '<p>No results for “too many requests”.</p>',
    cards([{ ...firms[0]!, name: 'Are you a robot? Ltd', trade: 'Rate limit and CAPTCHA libraries' }]),
  ])('an ordinary page is none: %s', (main) => {
    expect(blockReason(200, html(main).page)).toBeUndefined();
  });

  test('a missing page or a server error is none', () => {
    expect([404, 500].map((status) => blockReason(status, bare('<h1>Sorry</h1>')))).toEqual([undefined, undefined]);
  });
});

test('help that the untouched page shows in the markup of records is no answer', () => {
  const hints = ['Words', 'Phrases', 'Wildcards'].map(
    (topic) => `<div class="firm"><h3>${topic}</h3><p>Type ${topic} in the box</p><span class="town">Tip</span></div>`,
  );
  const help = html(`<div class="firms">${hints.join('')}</div>`);
  const reader = new ResultReader(readerFor(cards).layout, help.page);
  expect(reader.read(help, {}, 1)).toMatchObject({ records: [], says: 'refused' });
  expect(reader.read(html(cards(firms.slice(0, 3))), { q: 'oak' }, 1).records).toHaveLength(3);
});

test('a label may leave its colon outside, and a highlight may be called a keyword', () => {
  const draw = (rows: readonly Firm[]) =>
    `<div>${each(
      rows,
      ({ code, name, trade, town }) => `<div class="firm"><h3><a href="/firm/${code}">${name}</a></h3>
        <p><b>Town</b>: <i>${town}</i></p><p>${trade.replace('Repairs', '<b class="keyword">Repairs</b>')}</p></div>`,
    )}</div>`;
  const query = { q: 'repairs' };
  const [first] = recordsIn(readerFor(draw, query), draw(firms.slice(0, 3)), query);
  expect(first?.fields).toEqual({ title: firms[0]?.name, Town: 'Ayr', description: firms[0]?.trade });
});
