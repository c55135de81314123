import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileEntries, parseLexicon, pattern, Wording, words } from '../../src/text/lexicon.js';

const read = (file: string) => readFileSync(new URL(`../../lexicon/${file}`, import.meta.url), 'utf8');

test.each([
  [['find'], ['Find it', 'btn-find'], ['finder']],
  [['log in'], ['login', 'Log-In'], ['blog in']],
  [['*search*', '!research*'], ['btnsearch', 'research search'], ['researcher']],
  [['check out', '!check out date'], ['check out now'], ['check out date']],
  [['(load|show) [# ]more'], ['show 20 more', 'load more'], ['more']],
  [['session…expired'], ['session has expired'], ['session. expired']],
  [["don't"], ['don’t'], ['dont']],
  [['réserver', 'sök'], ['reserver'], ['sok']],
  [['検索'], ['web検索する'], ['検']],
  [['mio.'], ['mio.'], ['mios']],
])('%j', (entries, found, missed) => {
  const wording = new Wording(() => compileEntries(entries));
  expect([...found, ...missed].filter((text) => wording.test(text))).toEqual(found);
});

test('a meaning may open a text, be all of it, or be part of a pattern', () => {
  const texts = ['» Weiter', 'Weiter so', 'und weiter'];
  expect(texts.map((text) => [words.next.is(text), words.next.opens(text)])).toEqual([
    [true, true],
    [false, true],
    [false, false],
  ]);
  expect(pattern`(\d+) ${words.records}`.exec('12 Treffer')?.[1]).toBe('12');
  expect(words.filter.is('LİSTELE')).toBe(true);
});

test('a file may have comments, long lines and Windows line ends, but no unknown meaning', () => {
  expect(
    parseLexicon('\uFEFF# Latin\r\nnext: porro\r\n  ultra\r\n\r\nany: omnia\r\n', 'la.txt').map(([name]) => name),
  ).toEqual(['next', 'any']);
  expect(() => parseLexicon('nxet: porro', 'la.txt')).toThrow('lexicon/la.txt: "nxet" is not a meaning');
});

test('every meaning is defined in the README, has words, and finds none in an empty text', () => {
  const readme = read('README.md');
  expect(
    Object.entries(words).flatMap(([name, wording]) =>
      !readme.includes(`\`${name}\``) || wording.test('') ? name : [],
    ),
  ).toEqual([]);
});
