import { expect, it, vi } from 'vitest';
import { ensureBrowser } from '../../scripts/steps.mjs';
import { DeeptrawlError, UsageError } from '../../src/errors.js';

vi.spyOn(console, 'error').mockReturnValue();

/** A machine that has a browser once a command that matches `works` has run. Commands are only noted. */
function machine(works: RegExp, missing = new DeeptrawlError('No browser.')) {
  const commands: string[] = [];
  const find = () => (works.test(commands.join('\n')) ? Promise.resolve('browser') : Promise.reject(missing));
  const execute = (...words: string[]) => {
    commands.push(words.join(' '));
    return works.test(words.join(' '));
  };
  return { commands, find, execute };
}

it.each([
  ['is there', /^/, 0],
  ['can be downloaded', /playwright/, 2],
  ['comes from Debian', /apt-get install/, 3],
])('stops as soon as a browser %s', async (_, works, count) => {
  const { commands, ...steps } = machine(works);
  expect(await ensureBrowser({ ...steps, canUseApt: true })).toBe('browser');
  expect(commands).toHaveLength(count);
});

it('leaves apt alone unless it may be used', async () => {
  const { commands, ...steps } = machine(/apt-get/);
  await expect(ensureBrowser({ ...steps, canUseApt: false })).rejects.toThrow('No browser.');
  expect(commands).toHaveLength(1);
});

it('installs nothing when the user named a browser wrongly', async () => {
  const { commands, ...steps } = machine(/playwright/, new UsageError('Not a program.'));
  await expect(ensureBrowser({ ...steps, canUseApt: true })).rejects.toThrow('Not a program.');
  expect(commands).toEqual([]);
});
