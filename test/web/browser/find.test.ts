import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, it, vi } from 'vitest';
import { UsageError } from '../../../src/errors.js';
import { findBrowser } from '../../../src/web/browser/find.js';

const folder = mkdtempSync(join(tmpdir(), 'deeptrawl-find-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

function file(name: string, mode = 0o755): string {
  writeFileSync(join(folder, name), '', { mode });
  return join(folder, name);
}

it('prefers --browser to the environment, and that to an installed browser', async () => {
  const [flagged, named, installed] = [file('flagged'), file('named'), file('microsoft-edge')];
  vi.stubEnv('PATH', folder).stubEnv('DEEPTRAWL_BROWSER', 'named');
  expect(await findBrowser(flagged)).toBe(flagged);
  expect(await findBrowser()).toBe(named);
  vi.stubEnv('DEEPTRAWL_BROWSER', '');
  expect(await findBrowser()).toBe(installed);
});

it('never replaces a browser that the user named wrongly', async () => {
  for (const wrong of [join(folder, 'none'), folder, file('notes', 0o644)]) {
    await expect(findBrowser(wrong)).rejects.toThrow(UsageError);
  }
  vi.stubEnv('DEEPTRAWL_BROWSER', join(folder, 'none'));
  await expect(findBrowser()).rejects.toThrow(/^DEEPTRAWL_BROWSER: .* is not a program/);
});
