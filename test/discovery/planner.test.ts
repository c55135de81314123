import { expect, test } from 'vitest';
import { knowledgeSchema } from '../../src/discovery/knowledge.js';
import { openingQueries } from '../../src/discovery/opening.js';
import { createPlanner } from '../../src/discovery/planner.js';
import { harvest } from './harvest.js';
import { database, drive, LAST_DAY, settings, simulate } from './simulation.mjs';
import { decoy, list, period, range, sorter, words } from './widgets.mjs';

const records = database(1203);
const facets = [list('category'), list('region'), list('grade'), decoy('view', ['Wide', 'Narrow'])];
const dated = [range('day', 'mm/dd/yyyy', { required: true })];

test('gives the same asks for the same answers, however often it is consulted in between', () => {
  const site = simulate(records, [...facets, range('price', '0,00')], { cap: 50 });
  const planner = createPlanner(site.form, settings());
  const consulted = drive(planner, site, {
    concurrency: 3,
    stop: () => planner.summary().ended && planner.knowledge(),
  });
  expect(consulted.asks).toEqual(harvest(site, { concurrency: 3 }).asks);
});

test('begins with the opening queries', () => {
  const site = simulate(records, [list('grade'), ...dated]);
  const opening = [...openingQueries(site.form, settings())];
  const tried = opening.slice(0, opening.findIndex((query) => site.search(query)) + 1);
  expect(tried.length).toBeGreaterThan(1);
  expect(
    harvest(site)
      .asks.slice(0, tried.length)
      .map(({ query }) => query),
  ).toEqual(tried);
});

test.each([
  ['lists', facets, 100],
  ['a range', dated, 15],
])('keeps several asks open for %s', (_, widgets, cap) => {
  const site = simulate(records, widgets, { cap, pageSize: 50 });
  expect(harvest(site, { concurrency: 6 }).mostOpen).toBe(6);
});

test.each([
  ['lists', facets],
  ['a range', dated],
])('repeats a harvest by %s without learning, and follows data that has moved', (_, widgets) => {
  const rules = { cap: 100, totals: 'none' };
  const first = harvest(simulate(records, widgets, rules));
  const known = knowledgeSchema.parse(JSON.parse(JSON.stringify(first.planner.knowledge())));
  const again = harvest(simulate(records, widgets, rules), { known });
  expect(again.missing).toBe(0);
  expect(again.requests).toBeLessThan(first.requests - 5);
  expect(harvest(simulate(database(2400), widgets, rules), { known }).missing).toBe(0);
  expect(harvest(simulate(records, widgets, { ...rules, cap: 60 }), { known }).missing).toBe(0);
});

test.each([
  [
    [list('region'), list('grade'), decoy('view', ['Wide', 'Narrow'])],
    {
      cap: 100,
      inputs: {
        view: { role: 'nothing', evidence: 'another value gives the same answer' },
        region: { role: 'selects', evidence: 'one value gives other records', field: 'region' },
        grade: { role: 'selects', evidence: 'one value gives other records', field: 'grade' },
      },
      opening: {},
      requires: [[]],
      splits: [
        { within: {}, by: 'region' },
        { within: { region: 'v1' }, by: 'grade' },
      ],
    },
  ],
  [
    dated,
    {
      cap: 100,
      inputs: {
        'day to': { role: 'to', evidence: 'answers keep listed within it' },
        'day from': { role: 'from', evidence: 'answers keep listed within it', field: 'listed', format: 'mm/dd/yyyy' },
      },
      opening: { 'day from': '01/01/1000', 'day to': '12/31/2999' },
      requires: [['day from']],
      splits: [
        { within: {}, by: 'day from', at: ['2021-06-28', '2022-07-15', '2023-04-18', '2024-01-16', '2024-11-03'] },
      ],
    },
  ],
])('goes on from a plan that version 0.1 wrote (%#)', (widgets, plan) => {
  const site = simulate(records.slice(0, 403), widgets, { cap: 100, totals: 'none' });
  const again = harvest(site, { known: knowledgeSchema.parse(plan) });
  expect(again.missing).toBe(0);
  expect(again.requests).toBeLessThan(harvest(site).requests * 0.8);
});

test('checks a default that an earlier plan took for idle', () => {
  const site = simulate(
    records.slice(0, 243).toSorted((a, b) => b.day - a.day),
    [period(LAST_DAY, [300, 3000], 0)],
  );
  const known = knowledgeSchema.parse({ inputs: { posted: { role: 'nothing', evidence: 'the same answer' } } });
  expect(harvest(site, { known }).missing).toBe(0);
});

test('follows a template that a person wrote', () => {
  const known = knowledgeSchema.parse({
    cap: 400,
    inputs: { view: { role: 'nothing' } },
    splits: [{ within: {}, by: 'category' }],
  });
  const result = harvest(simulate(records, facets, { cap: 400 }), { known });
  expect(result.missing).toBe(0);
  expect(result.templates.map(({ inputs }) => inputs)).toEqual([[], ['category']]);
});

test('keeps to a pinned value, and speaks of that part', () => {
  const site = simulate(records, facets, { cap: 100 });
  const result = harvest(site, { pinned: { region: 'v1' } });
  expect(result.asks.every(({ query }) => query.region === 'v1')).toBe(true);
  expect(result.coverage).toMatchObject({ verdict: 'complete', estimate: site.search({ region: 'v1' })!.length });
});

test('lists a slice that failed, with what it hides, and reads the others', () => {
  const fault = ({ region }, page) =>
    region === 'v3' && page === 2 ? { kind: 'failed', reason: 'status 500' } : undefined;
  const result = harvest(simulate(records, [list('region')], { cap: 500, notice: true, fault }));
  expect(result.gaps).toEqual([
    { query: { region: 'v3' }, outcome: 'failed', reason: 'status 500', hidden: result.missing },
  ]);
  expect(result.coverage).toMatchObject({ verdict: 'estimated', estimate: 1203 });
});

test('stops asking a site that keeps blocking', () => {
  let pages = 0;
  const fault = () => (++pages > 20 ? { kind: 'blocked', reason: 'a CAPTCHA' } : undefined);
  const result = harvest(simulate(records, facets, { cap: 100, fault }));
  expect(result.requests).toBeLessThan(26);
  expect(result.ended).toBe('finished');
  expect(result.gaps.map(({ outcome }) => outcome)).toContain('blocked');
});

test('does not take a page that the pager led back to for the end', () => {
  const site = simulate(database(333), [], { totals: 'none' });
  const open = (ask) => (page) => ({ ...site.open(ask)(page === 8 ? 5 : page), number: page });
  expect(harvest({ ...site, open }).coverage.verdict).not.toBe('complete');
});

test('gets around an order that shifts between pages', () => {
  const site = simulate(database(83), [list('category')], { totals: 'none' });
  const steady = site.open.bind(site);
  site.open = (ask) => {
    const pages = steady(ask);
    const shifted = (page) => ({ ...pages(page), records: [pages(1).records[0], ...pages(page).records.slice(1)] });
    return (page) => (page === 5 ? shifted(page) : pages(page));
  };
  expect(harvest(site).missing).toBe(0);
});

test('looks a record up by a query that returns it uncut', () => {
  const site = simulate(records, [...facets, ...dated], { cap: 100 });
  const { planner } = harvest(site);
  for (const record of records.slice(-20)) {
    const matches = site.search(planner.lookup({ id: record.id, fields: site.fieldsOf(record) })!.query)!;
    expect(matches).toContain(record);
    expect(matches.length).toBeLessThan(10);
  }
});

test('surveys every input in a few dozen requests, and predicts the cost', () => {
  const site = simulate(
    records,
    [words(), ...facets, range('price', '0,00'), sorter('sort', ['Relevance', 'Ascending', 'Descending'])],
    { cap: 100 },
  );
  const planner = createPlanner(site.form, settings({ survey: true }));
  const { requests } = drive(planner, site, { stop: () => planner.summary().surveyed });
  const { inputs, cap, expectedPages } = planner.summary();
  expect(inputs.map(({ role }) => role)).toEqual([
    'keywords',
    'selects',
    'selects',
    'selects',
    'nothing',
    'from',
    'to',
    'sorts',
  ]);
  expect(cap).toBe(100);
  expect(requests).toBeLessThan(36);
  expect(expectedPages! / harvest(site).requests).toBeCloseTo(1, 0);
});
