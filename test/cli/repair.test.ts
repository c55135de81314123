// Runs the worked repair of docs/repair.md, taking each flag from what the command before it printed.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readJson, readLines, scratchFolder } from '../folders.js';
import { harvestArguments, runCli, start } from './run.js';

async function serveRegister() {
  const { child } = start(process.execPath, ['examples/awkward-register.mjs', '0']);
  onTestFinished(() => void child.kill());
  return String(await once(child.stdout, 'data')).trim();
}

const offered = (printed: string, flag: string, reason: string) =>
  new RegExp(`or +--${flag} '?(.+?)'?   \\(${reason}`).exec(printed)![1]!;

test('a wrong list, a wrong pager and a missing field are each fixed from what inspect prints', async () => {
  const [url, out] = [await serveRegister(), scratchFolder()];
  const inspect = (...flags: string[]) => runCli('inspect', url, '--delay', '0', ...flags);
  const guessed = (await inspect()).stdout;
  expect(guessed).toContain('│ The council decides');
  const records = ['--records', offered(guessed, 'records', '4 records')];

  const listed = (await inspect(...records)).stdout;
  expect(listed).toMatch(/│ L-100 │ Abbott Bakery/);
  expect(listed).toContain("chosen  --total '# licences'");
  const next = ['--next', offered(listed, 'next', 'its icon')];

  const missed = await inspect(...records, ...next, '--field', 'Expires=expires');
  expect(missed.code).toBe(2);
  const field = ['--field', `Expires=${/nearest are: (\S+) \("2027/.exec(missed.stderr)![1]}`];

  const manual = readFileSync('docs/repair.md', 'utf8');
  for (const [, value] of [records, next, field]) expect(manual).toContain(value);
  await runCli(...harvestArguments(url, out, ...records, ...next, ...field));
  // The next harvest needs none of the flags.
  await runCli(...harvestArguments(url, out));
  expect(readJson(out, 'report.json')).toMatchObject({
    records: 18,
    coverage: { verdict: 'complete' },
    sources: [{ changes: { added: 0, changed: 0, removed: 0 } }],
  });
  expect(readLines(out, 'records.jsonl').map(({ values }) => values.Expires)).toContain('2027-09-15');
});

test.each([
  ['--records', 'li.licenc', 'li.licence (4 records)'],
  ['--next', 'a.onwar', 'a.onward (its icon points on)'],
  ['--next', 'a[', 'needs a CSS selector'],
  ['--total', '# permits', '# licences (it says 18)'],
])('%s %s is an error that shows the way out', async (flag, value, advice) => {
  const flags = ['--records', 'li.licence', flag, value];
  const { code, stderr } = await runCli(...harvestArguments(await serveRegister(), scratchFolder(), ...flags));
  expect([code, stderr]).toEqual([2, expect.stringContaining(advice)]);
});
