import { statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ScheduleFile } from '../../src/schedule/definitions.js';
import { scratchFolder } from '../folders.js';

const named = (name: string) => ({ name, every: '1h', command: ['refresh'] });
const namesIn = async (file: ScheduleFile) => (await file.read()).valid.map(({ name }) => name).sort();

test('edits at the same time are all kept, in a file that only its owner can read', async () => {
  const folder = scratchFolder();
  const file = new ScheduleFile(folder);
  await file.add(named('old'));
  await Promise.all([file.remove('old'), ...['a', 'b', 'c'].map((name) => new ScheduleFile(folder).add(named(name)))]);
  expect(await namesIn(file)).toEqual(['a', 'b', 'c']);
  expect(statSync(file.path).mode & 0o077).toBe(0);
  await expect(file.add(named('a'))).rejects.toThrow('There is a schedule named a already');
  await expect(file.remove('old')).rejects.toThrow('There is no schedule named old');
});

test('a wrong entry is named, and spoils no other', async () => {
  const file = new ScheduleFile(scratchFolder());
  const schedules = [named('good'), named('good'), named('../up'), { ...named('typo'), evry: '1h' }];
  writeFileSync(file.path, JSON.stringify({ version: 1, schedules }));
  expect(await namesIn(file)).toEqual(['good']);
  expect((await file.read()).broken).toEqual([
    { name: 'good', problem: 'name is used twice.' },
    { name: '../up', problem: expect.stringContaining('name must be') },
    { name: 'typo', problem: 'evry is not an option.' },
  ]);
});

test.each([
  ['{"webhook": SECRET', 'is not valid JSON'],
  ['["SECRET"]', 'must hold a "version"'],
  ['{"version": 2}', 'has format version 2'],
])('the file %s is refused without being quoted or overwritten', async (content, message) => {
  const file = new ScheduleFile(scratchFolder());
  writeFileSync(file.path, content);
  const error = String(await file.add(named('new')).catch((cause: unknown) => cause));
  expect(error).toContain(message);
  expect(error).not.toContain('SECRET');
});

test('a schedule has one runner at a time', () => {
  const file = new ScheduleFile(scratchFolder());
  const release = file.claim(named('a'))!;
  expect([file.claim(named('a')), file.isClaimed(named('a')), file.isClaimed(named('b'))]).toEqual([
    undefined,
    true,
    false,
  ]);
  release();
  expect(file.isClaimed(named('a'))).toBe(false);
});
