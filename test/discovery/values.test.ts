import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeySet, keyOf } from '../../src/discovery/keys.js';
import { measureOf } from '../../src/discovery/measure.js';
import { dayOf, Scale, shownDateFormats } from '../../src/discovery/scale.js';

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
])('reads the column %j in %s', (texts, language, first) => {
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

test.each([
  ['TT.MM.JJJJ', ['dd.mm.yyyy']],
  ['jj/mm/aaaa', ['dd/mm/yyyy']],
  ['ДД.ММ.ГГГГ', ['dd.mm.yyyy']],
  ['mm/dd/yy', ['mm/dd/yyyy', 'mm/dd/yy']],
  ['YYYY-MM-DD', ['yyyy-mm-dd']],
  ['e.g. 31/01/2020', ['dd/mm/yyyy']],
  ['Name', []],
])('takes the placeholder %s for %j', (placeholder, formats) => {
  const input = { name: 'f', label: '', kind: 'text', initial: '', options: [], required: false, placeholder } as const;
  expect(shownDateFormats(input)).toEqual(formats);
});

test('reads back every step that it writes or saves', () => {
  const formats = fc.constantFrom('dd.mm.yyyy', 'mm/dd/yyyy', 'yyyy-mm-dd', '0', '0.00', '0,000');
  fc.assert(
    fc.property(formats, fc.integer({ min: -30_000, max: 300_000 }), (format, step) => {
      const scale = new Scale(format);
      expect(scale.read(scale.write(step))).toBe(step);
      expect(scale.load(scale.save(step))).toBe(step);
    }),
    { seed: 1 },
  );
});

test('keeps ids apart that differ in one character', () => {
  const set = new KeySet();
  const ids = Array.from({ length: 100_000 }, (_, i) => `https://shop.example/item/${i}`);
  for (const id of [...ids, ...ids.slice(0, 100)]) set.add(keyOf(id));
  expect(set.size).toBe(100_000);
  expect(set.keys()).toHaveLength(100_000);
  expect(set.has(keyOf('another'))).toBe(false);
});
