import { expect, onTestFinished, test } from 'vitest';
import * as html from '../sites/html-fronts.js';
import * as script from '../sites/script-fronts.js';
import { serve } from '../sites/server.js';
import { answersTo, expectedNames, learn, namesFor, open, recordsIn } from './asking.js';

const QUERIES = [
  {},
  { habitat: 'Marsh' },
  { habitat: 'Coast' },
  { q: 'owl' },
  { q: 'grey tern' },
  { q: 'dodo' },
  { q: 'e', habitat: 'Forest' },
] as Record<string, string>[];

test.each([
  ['a plain form', 'http', html.plain()],
  ['a last page that repeats', 'http', html.endless],
  ['results inside their form', 'http', html.resultsInsideForm],
  ['a next page that only the head names', 'http', html.declaredNext],
  ['one-use tokens and formaction', 'http', html.tokens()],
  ['a search kept in sessions that expire', 'http', html.remembered(11)],
  ['partial postbacks', 'http', html.updatePanel],
  ['partial postbacks that never bring the form', 'browser', html.panelOnly],
  ['a list dressed as a widget', 'http', html.dressedList],
  ['an iframe under a consent banner', 'http', html.framedUnderBanner],
  ['a JSON API with a load-more button', 'http', script.loadMore],
  ['search as you type', 'http', script.asYouType],
  ['GraphQL with infinite scroll', 'http', script.graphQl],
  ['a late ARIA list in a shadow root', 'http', script.webComponent],
  ['HTML fragments', 'http', script.fragments],
  ['a drawn first page that scrolls on', 'browser', html.scrolling],
  ['signed requests', 'browser', script.signed()],
  ['an index in the page', 'browser', script.ownIndex],
  ['a virtual list', 'browser', script.virtualList],
])('%s is read to its end by %s', async (_, mode, front) => {
  const { site, server } = await learn(front);
  for (const query of QUERIES) expect(await namesFor(site, query), JSON.stringify(query)).toEqual(expectedNames(query));
  expect(site.mode).toBe(mode);
  expect(server.requests.filter(({ path }) => /subscribe|consent/.test(path))).toEqual([]);
});

test.each([
  ['an HTML form', html.tokens],
  ['an API', () => script.loadMore],
])('the browser and replay give %s the same records', async (_, front) => {
  const query = { habitat: 'Forest' };
  const [inBrowser, replayed] = [await learn(front(), { browserOnly: true }), await learn(front())];
  const fieldsFrom = async ({ site }: typeof replayed) =>
    recordsIn(await answersTo(site, query)).map(({ fields }) => fields);
  expect(await fieldsFrom(inBrowser)).toEqual(await fieldsFrom(replayed));
  expect([inBrowser.site.mode, replayed.site.mode]).toEqual(['browser', 'http']);
});

test('first pages of an API cost one request each, also before its paging is known', async () => {
  const { site, traffic } = await learn(script.loadMore);
  const firstPagesOf = async (...words: string[]) => {
    for (const q of words) {
      const pages = site.search({ q });
      await pages.next();
      await pages.return(undefined);
    }
  };
  await firstPagesOf('e', 'n');
  const before = traffic.requests;
  await firstPagesOf('r', 'l', 'owl');
  expect(traffic.requests).toBe(before + 3);
  expect(await namesFor(site, { q: 'o' })).toEqual(expectedNames({ q: 'o' }));
});

test('a pager that first shows in a later query is followed over HTTP too', async () => {
  const { opened } = await open(script.uncounted);
  const site = await opened.learn(() => [{ q: 'owl' }]);
  for (const habitat of ['Marsh', 'Coast', 'Forest'])
    expect(await namesFor(site, { habitat })).toEqual(expectedNames({ habitat }));
  expect(site.mode).toBe('http');
});

test("a scripted list's options cost one request each, and leave the searches to HTTP", async () => {
  const { site, traffic } = await learn(script.cascade);
  const before = traffic.requests;
  for (const habitat of ['Marsh', 'Coast', 'Forest']) {
    const options = ['', ...expectedNames({ habitat })].map((value) => ({ value }));
    expect(await site.options('q', { habitat })).toMatchObject({ options });
  }
  expect([traffic.requests - before, site.mode]).toEqual([3, 'http']);
});

test.each([
  ['whose call is denied', script.cascade, () => ({ status: 403 })],
  ['whose post leads back to the blank form', html.postedCascade, () => ({ status: 302, headers: { location: '/' } })],
])('a dependent list %s is not taken to be empty', async (_, front, fault) => {
  let faults = 0;
  const { site } = await learn((request, response) =>
    request.params.get('habitat') === 'Forest' && faults-- > 0 ? fault() : front(request, response),
  );
  faults = 1;
  const options = ['', ...expectedNames({ habitat: 'Forest' })].map((value) => ({ value }));
  expect(await site.options('q', { habitat: 'Forest' }, true)).toMatchObject({ options });
  expect(faults).toBeLessThan(0);
});

test('a first word that is also part of the address of the API does not hide later answers', async () => {
  const { opened } = await open(async (request, response) => {
    if (request.path === '/owl/api') return script.loadMore({ ...request, path: '/api' }, response);
    return ((await script.loadMore(request, response)) as string).replace('/api?', '/owl/api?');
  });
  const site = await opened.learn(() => [{ q: 'owl' }]);
  for (const q of ['tern', 'owl', 'e']) expect(await namesFor(site, { q })).toEqual(expectedNames({ q }));
});

test('a date picker is given real keys', async () => {
  const { site } = await learn(html.datePicker);
  const picker = site.form.inputs.find(({ label }) => label === 'Seen since')?.name ?? '';
  expect(await namesFor(site, { [picker]: '01/09/2021' })).toEqual(expectedNames({ since: '2021-09-01' }));
  expect(await namesFor(site, { habitat: 'Coast' })).toEqual(expectedNames({ habitat: 'Coast' }));
});

test('a date field that swallows keys is filled', async () => {
  const { site } = await learn(html.keylessDate, { browserOnly: true });
  expect(await namesFor(site, { since: '2021-09-01' })).toEqual(expectedNames({ since: '2021-09-01' }));
});

test('a date goes into the hidden field behind a box that only displays it', async () => {
  const { site } = await learn(html.displayedDate);
  for (const since of ['2021-09-01', '2021-11-01']) {
    expect(await namesFor(site, { 'Seen since': since })).toEqual(expectedNames({ since }));
  }
  expect(await namesFor(site, { habitat: 'Coast' })).toEqual(expectedNames({ habitat: 'Coast' }));
});

test('a list that the untouched page shows too gives way to a real answer', async () => {
  const { opened } = await open(html.helpful);
  const site = await opened.learn(() => [{}, { q: 'owl' }]);
  expect(await namesFor(site, { q: 'tern' })).toEqual(expectedNames({ q: 'tern' }));
});

test('advice that reads like "nothing found" does not hide records that hold the query', async () => {
  const { opened } = await open(html.advising);
  const site = await opened.learn(() => [{ q: 'dodo' }, { q: 'owl' }]);
  for (const q of ['tern', 'dodo']) expect(await namesFor(site, { q })).toEqual(expectedNames({ q }));
});

test('a page that narrows its own copy of the records is not loaded again for each query', async () => {
  const { site, traffic } = await learn(script.ownCopy);
  expect(await namesFor(site, {})).toEqual(expectedNames({}));
  const before = traffic.requests;
  for (const q of ['owl', 'tern', 'wren']) expect(await answersTo(site, { q })).toMatchObject([{ kind: 'refused' }]);
  expect(traffic.requests).toBe(before);
});

test('learning a plain form costs its page, one query and one repeat, and that query is not sent again', async () => {
  const { site, traffic } = await learn(html.plain());
  expect(traffic.requests).toBe(3);
  const pages = await answersTo(site, {});
  expect(traffic.requests).toBe(2 + pages.length);
});

test('a form that a script draws whole stays in use over HTTP after the browser has handed over', async () => {
  const drawn = `<div id="box"></div><script>box.innerHTML = ${JSON.stringify(html.searchForm())}</script>`;
  const { site, server } = await learn((request, response) => {
    response.setHeader('set-cookie', 'visitor=1');
    return html.plain(drawn)(request, response);
  });
  // The second search gets a session of its own, which begins in the browser.
  const together = (words: string[]) => Promise.all(words.map((q) => namesFor(site, { q })));
  await together(['owl', 'tern']);
  const before = server.requests.length;
  expect(await together(['grey', 'e'])).toEqual([expectedNames({ q: 'grey' }), expectedNames({ q: 'e' })]);
  expect(server.requests.slice(before).filter(({ headers }) => 'sec-fetch-mode' in headers)).toEqual([]);
});

test("a search box outside an inner page's main part is the site's, so the page's own list is read", async () => {
  const box = '<div><form action="/site-search"><input name="s" type="search"><button>Search</button></form></div>';
  const server = await serve(
    ({ params }) => `<!doctype html>${box}<div role="main">${html.linkedResults(params)}</div>`,
  );
  onTestFinished(() => server.close());
  const { opened } = await open(() => undefined, { url: `${server.url}find`, startUrls: [server.url] });
  expect(await namesFor(await opened.learn(() => [{}]), {})).toEqual(expectedNames({}));
  expect(server.requests.filter(({ path }) => path === '/site-search')).toEqual([]);
});
