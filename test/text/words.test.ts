import { expect, it } from 'vitest';
import { runsOf, wordsOf } from '../../src/text/words.js';

it('keeps accented and Cyrillic words whole, in lower case', () => {
  expect(wordsOf('Cafe\u0301-MÜLLER, Ёлка 42')).toEqual(['café', 'müller', 'ёлка', '42']);
});

it('segments text without spaces, and loses none of a long run', () => {
  const text = '北京大学的研究论文'.repeat(200);
  expect(runsOf(text)).toEqual([text]);
  expect(wordsOf(text)).toContain('研究');
  expect(wordsOf(text).join('')).toBe(text);
});
