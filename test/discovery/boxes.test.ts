import { expect, test } from 'vitest';
import { harvest } from './harvest.js';
import { database, simulate } from './simulation.mjs';
import { list, prefix, words } from './widgets.mjs';

test.each([
  ['Latin', 'etaoinsrlcdmupbgvfkhwz', 1],
  ['Latin, two at least', 'etaoinsr', 2],
  ['Cyrillic', 'оеаинтсрвлкмдпуя', 1],
  ['Greek', 'αοιετνσρκπμλ', 1],
])('grows prefixes in %s letters', (_, letters, minLength) => {
  const site = simulate(database(700, 1, { letters }), [prefix({ required: true, minLength })], { cap: 50 });
  // No list of letters can be shown to be whole.
  expect(harvest(site)).toMatchObject({ missing: 0, roles: { name: 'prefix' }, coverage: { verdict: 'estimated' } });
});

test('tries a rare letter before the digits that only prices and dates show', () => {
  const rare = { 0: 'ead3', 699: 'eqa' };
  const records = database(700).map((record, i) => ({ ...record, title: rare[i] ?? record.title }));
  const { asks, missing } = harvest(simulate(records, [prefix({ required: true })], { cap: 50 }));
  const asked = asks.map(({ query }) => query.name);
  expect([missing, asked.includes('eq'), asked.includes('e2')]).toEqual([0, true, false]);
});

test('takes no keyword box for a prefix box because its first word starts a field', () => {
  const records = database(300).map((record, i) =>
    i < 30 ? { ...record, title: `論語 ${i}`, text: `${record.text} 論語` } : record,
  );
  const result = harvest(simulate(records, [words({ required: true })]), { seeds: { q: ['論語'] } });
  expect(result.roles).toEqual({ q: 'keywords' });
  expect(result.missing).toBeLessThan(6);
});

test('tries the words of a second field where the box does not search the first', () => {
  const records = database(100).map((record, i) => ({
    ...record,
    ...(i < 10 && { title: `論語 ${i}`, text: `${record.text} 論語` }),
    note: `${'abc'.repeat(i % 3 ? 20 : 21)} ${record.title}`,
  }));
  const { roles } = harvest(simulate(records, [words({ required: true })]), { seeds: { q: ['論語'] }, coverage: 0.5 });
  expect(roles).toEqual({ q: 'keywords' });
});

test('proves a prefix split by the total of the blank query', () => {
  const result = harvest(simulate(database(703), [prefix()], { cap: 200 }));
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete', basis: 'total' } });
});

test('uses a wildcard in place of mining', () => {
  const site = simulate(database(703), [words({ required: true, wildcard: '%' }), list('region')], { cap: 300 });
  const result = harvest(site);
  expect(result).toMatchObject({ missing: 0, keywords: [], coverage: { verdict: 'complete' } });
  expect(result.requests).toBeLessThan(90);
});

test('mines words under each value of a required list', () => {
  const site = simulate(database(150), [words({ required: true }), list('grade', { required: true })], { cap: 50 });
  const result = harvest(site);
  expect(result.roles).toEqual({ q: 'keywords', grade: 'selects' });
  expect(result.missing).toBeLessThan(6);
});

test('mines words only in the slices that lists leave cut', () => {
  const site = simulate(database(403), [words(), list('grade')], { cap: 150 });
  const result = harvest(site, { coverage: 1 });
  expect(result).toMatchObject({ missing: 0, coverage: { verdict: 'complete' } });
  const mined = result.asks.filter(({ query }) => query.q && query.grade);
  expect(new Set(mined.map(({ query }) => query.grade))).toEqual(new Set(['v1']));
});

test('finds a silent cap on the blank query by a word', () => {
  const result = harvest(simulate(database(300), [words()], { cap: 50, totals: 'none' }));
  expect(result.cap).toBe(50);
  expect(result.missing).toBeLessThan(6);
});

test('asks every seed, even where the blank query returned everything', () => {
  const result = harvest(simulate(database(43), [words(), list('grade')]), {
    seeds: { q: ['one', 'two'], grade: ['v3'] },
  });
  expect(result.asks.map(({ query }) => query)).toEqual(
    expect.arrayContaining([{ q: 'one' }, { q: 'two' }, { grade: 'v3' }]),
  );
  expect(result.coverage.verdict).toBe('complete');
});

test.each([true, false])('spells out surnames from two letters on (accents ignored: %s)', (ignoresAccents) => {
  const names = [
    'Álvarez',
    'Allen',
    "D'Angelo",
    "O'Brien",
    'Müller',
    'Ng',
    'van der Berg',
    'van Dijk',
    'St. John',
    'Lee',
    'Andersen',
  ];
  const records = database(220).map((record, i) => ({ ...record, title: names[i % names.length]! }));
  const fold = (text: string) => (ignoresAccents ? text.normalize('NFD').replace(/\p{M}/gu, '') : text);
  const site = simulate(records, [prefix({ required: true, minLength: 2, fold })], {
    cap: 30,
    pageSize: 30,
    notice: true,
  });
  const result = harvest(site, { fallbackWords: ['letter', 'music'] });
  // Where accents count, nothing leads to a first letter that no record has shown.
  expect(result.missing).toBe(ignoresAccents ? 0 : 40);
  expect(result.requests).toBeLessThan(1000);
});

test('does not mine words under a required list whose short answers are padded', () => {
  const records = database(200);
  const padded = (matches, { q }) => [
    ...matches,
    ...records
      .filter((each) => !matches.includes(each) && each.text.includes(q ?? ''))
      .slice(0, Math.max(0, 15 - matches.length)),
  ];
  const result = harvest(
    simulate(records, [words(), list('category', { blank: null })], { arrange: padded, pageSize: 15 }),
  );
  expect(result.missing).toBe(0);
  expect(result.requests).toBeLessThan(70);
});
