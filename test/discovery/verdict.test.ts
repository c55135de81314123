import { describe, expect, test } from 'vitest';
import { harvest } from './harvest.js';
import { database, LAST_DAY, simulate } from './simulation.mjs';
import { checkbox, decoy, dependent, list, period, range, sorter, tabs, words } from './widgets.mjs';

const live = ({ archived }) => !archived;
const COMPLETE = { missing: 0, gaps: [], coverage: { verdict: 'complete' } };
const records = database(243);
const newestFirst = records.toSorted((a, b) => b.day - a.day);
const byCategory = [list('category', { blank: null })];

describe('empty answers', () => {
  const quietAt = (isQuiet: (request: number) => boolean) => {
    let requests = 0;
    return { quiet: () => isQuiet(++requests), totals: 'none' };
  };

  test.each([
    ['every seventh answer', (n) => n % 7 === 0],
    ['every other answer', (n) => n % 2 === 0],
    ['a run of answers', (n) => n > 20 && n <= 22],
    ['the first answers', (n) => n <= 8],
  ])('are seen through where they are %s', (_, isQuiet) => {
    expect(harvest(simulate(records, byCategory, quietAt(isQuiet)))).toMatchObject(COMPLETE);
  });

  test('that never end are waited out with growing pauses, and then named as failures', () => {
    const result = harvest(simulate(records, byCategory, { ...quietAt((n) => n > 10), pageSize: 100 }));
    expect(result.asks.flatMap(({ pause }) => pause || [])).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(result.coverage.verdict).toBe('unknown');
    expect(result.gaps[0]).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('stopped returning') });
  });

  test('are confirmed where the verdict rests on them, and cost nothing where a total accounts for them', () => {
    const rules = { offered: records, cap: 100 };
    const some = records.filter(({ region }) => region !== 'Region C');
    const repeats = (more) =>
      harvest(simulate(some, [list('region', more)], rules)).asks.filter(({ repeat }) => repeat);
    expect(repeats({})).toEqual([]);
    expect(repeats({ required: true }).map(({ repeat }) => repeat)).toEqual(
      expect.arrayContaining(['again', 'control']),
    );
  });
});

test.each([
  ['comes empty', ({ options }) => options.slice(0, 1)],
  ['still offers what it did for another parent', (_, before) => before.options],
])('a dependent list that once %s is asked for again', (_, wrongOptions) => {
  const site = simulate(records, [list('region', { required: true }), dependent('town', 'region', { required: true })]);
  const offers = new Array(0);
  const open = (ask) => (number) => {
    const answer = site.open(ask)(number);
    const isWrong = ask.kind === 'options' && offers.push(answer) === 3;
    return isWrong ? { ...answer, options: wrongOptions(answer, offers[1]) } : answer;
  };
  expect(harvest({ ...site, open })).toMatchObject(COMPLETE);
});

test('a query that is answered with the records of the one before is asked again', () => {
  const site = simulate(records, [list('region', { required: true })]);
  let missed = 0;
  const open = (ask) =>
    site.open(ask.query.region === 'v3' && missed++ === 0 ? { ...ask, query: { region: 'v1' } } : ask);
  expect(harvest({ ...site, open })).toMatchObject(COMPLETE);
});

describe('a silent cap that is not one number', () => {
  const silent = { totals: 'none' };
  const required = [list('region', { required: true }), list('category'), list('grade')];

  test('is found where a blank search has a lower one than any other', () => {
    const arrange = (matches, { tags }) => (tags ? matches : matches.slice(0, 20));
    const site = simulate(records, [list('tags')], { ...silent, pageSize: 25, arrange });
    expect(harvest(site).missing).toBe(0);
  });

  test('is suspected where many answers end at one count below the longest', () => {
    const arrange = (matches, { region }) => (region === 'v1' ? matches : matches.slice(0, 25));
    const { missing, coverage } = harvest(simulate(records, required, { ...silent, arrange }));
    expect(missing === 0 || coverage.verdict !== 'complete').toBe(true);
  });

  test('is suspected at a count as small as ten, if very many end there', () => {
    const arrange = (matches, { region }) => (region === 'v1' ? matches : matches.slice(0, 10));
    const inputs = [list('region', { required: true }), list('grade', { required: true }), list('category')];
    const { missing, coverage } = harvest(simulate(records, inputs, { ...silent, pageSize: 25, arrange }));
    expect(missing === 0 || coverage.verdict !== 'complete').toBe(true);
  });

  test('is found where the site drops some records from its pages after counting them', () => {
    const site = simulate(database(600), required, { ...silent, cap: 100 });
    const isShown = ({ id }) => Number(id.slice(2)) % 11 > 0;
    const open = (ask) => (number) => {
      const page = site.open(ask)(number);
      return { ...page, records: page.records?.filter(isShown) };
    };
    expect(harvest({ ...site, records: site.records.filter(isShown), open }).missing).toBe(0);
  });
});

describe('defaults', () => {
  test.each([
    ['a period whose values all begin alike', [period(LAST_DAY, [30, 300, 3000], 1)]],
    ['a period whose widest value is at neither end', [period(LAST_DAY, [600, 3000, 300], 0)]],
    ['blank dates', [range('day', 'yyyy-mm-dd', { kind: 'date', since: LAST_DAY - 300 })]],
    ['both', [period(LAST_DAY, [30, 300, 3000], 1), range('day', 'dd.mm.yyyy', { since: LAST_DAY - 300 })]],
    ['a tab', [tabs(false)]],
    ['a tab that no field shows', [tabs(false)], ['status']],
  ])('are widened: %s', (_, widgets, hidden = []) => {
    for (const totals of ['exact', 'none'])
      expect(harvest(simulate(newestFirst, widgets, { totals, hidden, pageSize: 20 }))).toMatchObject(COMPLETE);
  });

  test('a long list that no field shows is gone through, though its first and last other values are empty', () => {
    const offered = records.concat(['Class 00', 'Class 99'].map((category) => ({ ...records[0], category })));
    expect(harvest(simulate(records, byCategory, { offered, hidden: ['category'] }))).toMatchObject(COMPLETE);
  });

  test('are changed two at a time, where neither alone finds a record', () => {
    const [first, second] = records;
    const two = [
      { ...first, region: 'Region A', archived: false },
      { ...second, region: 'Region B', archived: true },
    ];
    const site = simulate(two, [list('region', { blank: null }), tabs(false)], { hidden: ['region'] });
    expect(harvest(site)).toMatchObject(COMPLETE);
  });

  test('whose other value empties every slice cost fewer control queries than there are slices', () => {
    const widgets = [list('region', { required: true }), checkbox('box', { ticked: () => false })];
    const { asks, ...result } = harvest(simulate(records, widgets, { totals: 'none' }));
    expect(result).toMatchObject(COMPLETE);
    const emptied = asks.filter(({ query, repeat }) => query.box && !repeat);
    expect(asks.filter(({ repeat }) => repeat === 'control').length).toBeLessThan(emptied.length);
  });

  test('of a form with dozens of inputs take a handful of requests to check', () => {
    const idle = Array.from({ length: 20 }, (_, i) => decoy(`op${i}`, 'abcdefghijkl'.split('')));
    const result = harvest(simulate(records, [words(), list('region'), list('category'), ...idle]));
    expect(result).toMatchObject(COMPLETE);
    expect(result.requests).toBeLessThanOrEqual(25 + 7);
    expect(result.evidence).toContain('the site counts 243 records, and as many were read');
  });

  test('a range is not taken to hold everything where a tick alone opens the form too', () => {
    const some = database(51, 42).map((record, i) => ({ ...record, price: i < 20 ? null : record.price }));
    const widgets = [range('price', '0', { kind: 'number' }), checkbox('box', { ticked: live })];
    expect(harvest(simulate(some, widgets, { needsFilter: true })).coverage.verdict).not.toBe('complete');
  });
});

describe('the audit', () => {
  test('finds an option that "Any" leaves out', () => {
    const site = simulate(records, [list('region'), list('grade')], {
      arrange: (matches, { region }) => matches.filter((record) => region || record.region !== 'Region F'),
    });
    const { missing, coverage } = harvest(site);
    expect(missing).toBe(0);
    expect(coverage.verdict).not.toBe('complete');
  });

  test('goes on by keywords where a blank box shows only a selection', () => {
    const site = simulate(records, [words()], { arrange: (matches, { q }) => (q ? matches : matches.slice(0, 13)) });
    expect(harvest(site).missing).toBeLessThan(5);
  });

  test.each([
    ['a list', list('region')],
    ['another order', sorter('sort', ['Relevance', 'Ascending', 'Descending'])],
  ])('tells a total that stops at the cap from a true one, by %s', (_, widget) => {
    const rules = { cap: 200, totals: 'clamped', pageSize: 20 };
    expect(harvest(simulate(database(200), [widget], rules))).toMatchObject(COMPLETE);
    expect(harvest(simulate(database(201), [widget], rules))).toMatchObject({ missing: 0, cap: 200 });
  });

  test('names what a page showed and could not be followed', () => {
    const result = harvest(simulate(records, [], { extra: () => ({ unexplained: ['a second list'] }) }));
    expect(result).toMatchObject({ coverage: { verdict: 'unknown' }, gaps: [{ reason: 'a second list' }] });
  });

  test('splits a preview', () => {
    const site = simulate(records, [list('region')], {
      totals: 'none',
      arrange: (matches, { region }) => (region ? matches : matches.slice(0, 9)),
      extra: ({ region }) => ({ preview: !region }),
    });
    expect(harvest(site)).toMatchObject({ missing: 0, cap: null });
  });

  test('holds a slice to the count beside its option', () => {
    const arrange = (matches, { region }) => (region === 'v2' ? matches.slice(1) : matches);
    const site = simulate(records, [list('region')], { cap: 100, totals: 'none', counted: ['region'], arrange });
    expect(harvest(site).gaps).toContainEqual(expect.objectContaining({ query: { region: 'v2' }, hidden: 1 }));
  });
});

describe('a round count beside an alphabetical order', () => {
  const byName = () => ({
    inputs: sorter('Sort by', ['Relevance', 'Name'])().inputs,
    order: (query) => (query['Sort by'] === 'v2' ? (a, b) => (a.title < b.title ? -1 : 1) : undefined),
  });
  const rules = { cap: 300, totals: 'clamped' };

  test('is checked on the last page of that order', () => {
    const result = harvest(simulate(database(300), [byName], rules));
    expect(result).toMatchObject(COMPLETE);
    expect(result.requests).toBeLessThan(30 + 5);
  });

  test('is read through where that page cannot be had by itself', () => {
    const site = simulate(database(300), [byName], rules);
    const open = (ask) => (ask.skips ? () => ({ kind: 'refused', reason: 'In order only.' }) : site.open(ask));
    const result = harvest({ ...site, open });
    expect(result).toMatchObject(COMPLETE);
    expect(result.requests).toBeGreaterThan(60);
  });

  test('shows even one record beyond the cap', () => {
    for (let seed = 1; seed <= 30; seed++) {
      const { missing, coverage } = harvest(simulate(database(301, seed), [byName], rules));
      expect(missing === 0 || coverage.verdict !== 'complete').toBe(true);
    }
  });
});
