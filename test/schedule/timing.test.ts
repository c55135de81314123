import fc from 'fast-check';
import { expect, test } from 'vitest';
import { calendarOf, type Timing } from '../../src/schedule/timing.js';

/** The first times at which a runner that is always up would start it. */
function runsOf(timing: Timing, count: number): string[] {
  const calendar = calendarOf(timing);
  const runs = [calendar()!];
  while (runs.length < count) runs.push(calendar(new Date(runs.at(-1)!.getTime() + 300))!);
  return runs.map((time) => time.toISOString().slice(5, 16));
}

const SPRING = { timezone: 'Europe/Berlin', added: '2026-03-28T00:00:00Z' };
const AUTUMN = { timezone: 'Europe/Berlin', added: '2026-10-24T00:00:00Z' };

test.each([
  ['keeps its hour across a shift', SPRING, '0 6 * * *', ['03-28T05:00', '03-29T04:00', '03-30T04:00']],
  ['runs right after a skipped hour', SPRING, '30 2 * * *', ['03-28T01:30', '03-29T01:00', '03-30T00:30']],
  ['runs once in a repeated hour', AUTUMN, '30 2 * * *', ['10-24T00:30', '10-25T00:30', '10-26T01:30']],
  ['does so with a list', AUTUMN, '30 2,14 * * *', ['10-24T00:30', '10-24T12:30', '10-25T00:30', '10-25T13:30']],
  [
    'stays hourly through a repeated hour',
    { ...AUTUMN, added: '2026-10-24T23:30:00Z' },
    '0 * * * *',
    ['10-25T00:00', '10-25T01:00', '10-25T02:00'],
  ],
])('a cron pattern %s', (_, timing, cron, times) => {
  expect(runsOf({ ...timing, cron }, times.length)).toEqual(times);
});

test('an interval starts at once, and does not drift', () => {
  expect(runsOf({ every: '6h', added: SPRING.added }, 3)).toEqual(['03-28T00:00', '03-28T06:00', '03-28T12:00']);
});

test('however long the downtime, one run makes it up', () => {
  const timings = fc.constantFrom<Timing>(
    { every: '90m' },
    { cron: '*/20 * * * *', timezone: 'Australia/Lord_Howe' },
    { cron: '30 2 * * *', timezone: 'America/New_York' },
    { cron: '@daily', timezone: 'America/Santiago' },
  );
  const downtimes = fc.integer({ min: 0, max: 400 * 86_400_000 });
  fc.assert(
    fc.property(timings, downtimes, (timing, downtime) => {
      const calendar = calendarOf({ ...timing, added: SPRING.added });
      const late = new Date(calendar()!.getTime() + downtime);
      const wait = calendar(late)!.getTime() - late.getTime();
      return wait > 0 && wait <= 25 * 3_600_000;
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  [{}, 'cron is missing'],
  [{ cron: '0 6 * * *', every: '1h' }, 'every cannot be combined'],
  [{ cron: '0 25 * * *' }, 'cron must be a pattern'],
  [{ cron: '0 6 30 2 *' }, 'no date matches it'],
  [{ cron: '2030-01-01T06:00:00' }, 'cron must be a pattern'],
  [{ cron: '0 6 * * *', timezone: 'Mars/Olympus' }, 'timezone must be a zone'],
  [{ every: '1h', timezone: 'UTC' }, 'timezone applies only to a cron pattern'],
  [{ every: '0s' }, 'every must be a time'],
  [{ every: 'often' }, 'every must be a time'],
])('%j is refused', (timing, message) => {
  expect(() => calendarOf(timing)).toThrow(message);
});

test('a step in the day of the month and a weekday are alternatives, unlike in Vixie cron', () => {
  const next = calendarOf({ cron: '0 6 */2 * 1', timezone: 'UTC', added: '2027-01-01T00:00:00Z' });
  expect(next()?.toUTCString()).toBe('Fri, 01 Jan 2027 06:00:00 GMT');
});
