import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dayOf, movesWithClock, withoutAges } from '../../src/text/dates.js';
import { addToTally, formatOf, measureOf, newTally, readValue } from '../../src/text/values.js';

/** The format of a column, with its reader. */
function readerFor(texts: readonly string[], language: string) {
  const tally = newTally(language);
  for (const text of texts) addToTally(tally, text);
  const format = formatOf(tally);
  return { ...format, read: (text: string) => readValue(format, text) };
}

describe('a column', () => {
  test.each([
    [['1.234,50 €', '7,00 €'], '', 'money', '€', 1234.5],
    [['1.250', '35'], 'de', 'number', undefined, 1250],
    [['1.250', '35'], 'en', 'number', undefined, 1.25],
    [['1.250', '3.5'], 'de', 'number', undefined, 1.25],
    [['-$1,200', '$3', '—'], 'en', 'money', '$', -1200],
    [['($12.50)', '$3.00'], 'en', 'money', '$', -12.5],
    [["CHF 1'299.–"], 'de-CH', 'money', 'CHF', 1299],
    [['Rs. 1,23,456'], 'hi', 'money', 'Rs.', 123_456],
    [['120 000 km', '900 km'], 'ru', 'number', 'km', 120_000],
    [['12,5 %'], 'fr', 'number', '%', 12.5],
    [['١٢٣'], 'ar', 'number', undefined, 123],
    [['03.04.2021'], '', 'date', undefined, '2021-04-03'],
    [['03/04/2021'], 'en-US', 'date', undefined, '2021-03-04'],
    [['03/04/2021'], 'en_GB', 'date', undefined, '2021-04-03'],
    [['03/04/2021', '04/25/2021'], 'de', 'date', undefined, '2021-03-04'],
    [['21/03/04'], 'ja', 'date', undefined, '2021-03-04'],
    [['2021. 3. 4.'], 'ko', 'date', undefined, '2021-03-04'],
    [['04-Mar-21'], '', 'date', undefined, '2021-03-04'],
    [['Thursday, March 4th, 2021 at 3:05 PM'], 'en', 'date', undefined, '2021-03-04T15:05:00'],
    [['mar, 6 de abril de 2021'], 'es', 'date', undefined, '2021-04-06'],
    [['2021-03-04T10:00:00.000+0100'], '', 'date', undefined, '2021-03-04T10:00:00+01:00'],
  ])('%j in "%s" is typed', (texts, language, type, unit, first) => {
    const reader = readerFor(texts, language);
    expect([reader.type, reader.unit, reader.read(texts[0]!)]).toEqual([type, unit, first]);
  });

  test.each([
    [['00123', '45678']],
    [['12345678901234567890']],
    [['+4930123456']],
    [['A12', 'A13']],
    [['12B', '13B']],
    [['$5', '€5']],
    [['5 kg', '500 g']],
    [['1.2.10', '1.3.11']],
    [['10.0.0.1']],
    [['30.02.2021']],
    [['Posted 3 May 2021']],
    [['13 minutes ago', '14 minutes ago']],
    [['1', '2', '3', '4', '5', '6-7']],
    [['', '–']],
  ])('%j stays text', (texts) => {
    expect(readerFor(texts, 'en-GB')).toMatchObject({ type: 'text' });
  });

  test.each([
    [['03/04/2021', '05/06/2021'], 'en'],
    [['1.250', '35'], ''],
  ])('%j in "%s" is ambiguous', (texts, language) => {
    const reader = readerFor(texts, language);
    expect([reader.type, reader.ambiguous, reader.read(texts[0]!)]).toEqual(['text', true, undefined]);
  });

  test('reads back what Intl writes, though its tally is stored after every value', () => {
    const locales = fc.constantFrom('en-US', 'en-GB', 'en-IN', 'de', 'de-CH', 'fr', 'es', 'pt-BR', 'pl', 'ru', 'ja');
    const column = (texts: string[], locale: string) => {
      let tally = newTally(locale);
      for (const text of texts) {
        addToTally(tally, text);
        tally = JSON.parse(JSON.stringify(tally));
      }
      return texts.map((text) => readValue(formatOf(tally), text));
    };
    const counts = fc.array(fc.nat(2e9), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(locales, counts, fc.constantFrom('medium', 'long', 'full'), (locale, numbers, dateStyle) => {
        const money = new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' });
        const amounts = numbers.map((cents) => cents / 100);
        expect(
          column(
            amounts.map((amount) => money.format(amount)),
            locale,
          ),
        ).toEqual(amounts);
        const dates = numbers.map((seconds) => new Date(seconds * 1000));
        const format = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' });
        expect(
          column(
            dates.map((date) => format.format(date)),
            locale,
          ),
        ).toEqual(dates.map((date) => date.toISOString().slice(0, 10)));
      }),
      { seed: 1 },
    );
  });
});

test.each([
  ['3d', '4d', ''],
  ['Closes in 12 days', 'Closes in 1 day', 'en'],
  ['Posted an hour ago by user12', 'Posted 13 days ago by user12', 'en'],
  ['2 days, 3 hours left', '5 minutes left', 'en'],
  ['vor 3 Stunden', 'gestern', 'de'],
  ['vor 3 Stunden', 'vor 2 Tagen', ''],
  ['через 21 день', 'через 5 дней', 'ru'],
  ['3 gün önce', '1 hafta önce', 'tr'],
  ['3 日前', '5時間前', 'ja'],
])('"%s" only ages to "%s"', (before, after, language) => {
  expect(movesWithClock(before, language)).toBe(true);
  expect(withoutAges(after, language)).toBe(withoutAges(before, language));
});

test('what stands beside an age is kept, and a span is no age', () => {
  expect(withoutAges('$12, 3 days ago')).not.toBe(withoutAges('$13, 4 days ago'));
  const still = ['12 months', 'Was $5, now $3', '3D printer', '3 left', 'Made in 2021'];
  expect(still.filter((text) => movesWithClock(text, 'en'))).toEqual([]);
});

test.each([
  [['$1,234.50', '$7.00'], 'en', 1234.5],
  [['1.234,50 €', '7,00 €'], 'de', 1234.5],
  [['120 000 km', '900 km'], 'ru', 120_000],
  [['1,200', '35'], 'en', 1200],
  [['-3.5', '2'], 'en', -3.5],
  [['03/04/2021', '25/04/2021'], 'en', dayOf('2021-04-03')],
  [['03/04/2021', '04/25/2021'], 'de', dayOf('2021-03-04')],
  [['2021-03-04T10:00:00Z'], '', dayOf('2021-03-04')],
  [['2021年3月4日'], 'zh', dayOf('2021-03-04')],
  [['March 4, 2021, 10:15'], 'en', dayOf('2021-03-04')],
  [['4 марта 2021 г.'], 'ru', dayOf('2021-03-04')],
  [['4. März 2021'], 'de-AT', dayOf('2021-03-04')],
])('measures the column %j in %s', (texts, language, first) => {
  expect(measureOf(texts, language)?.read(texts[0]!)).toBe(first);
});

test('reads any text as a finite number or not at all', () => {
  const text = fc.oneof(fc.string(), fc.stringMatching(/^[\d./, -]{1,14}$/));
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), fc.string({ maxLength: 3 }), (texts, language) => {
      for (const each of texts) expect(Number.isFinite(measureOf(texts, language)?.read(each) ?? 0)).toBe(true);
    }),
    { seed: 1 },
  );
});
