import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeySet, keyOf } from '../../src/discovery/keys.js';
import { Scale, shownDateFormats } from '../../src/discovery/ranges/scale.js';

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
