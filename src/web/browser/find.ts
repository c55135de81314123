import { accessSync, constants, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { DeeptrawlError, UsageError } from '../../errors.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'microsoft-edge'];
const LINUX_FILES = ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', '/snap/bin/chromium'];
const MAC_APPLICATIONS = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const WINDOWS_FILES = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

export class BrowserMissing extends DeeptrawlError {}

/** The browser to launch: `--browser`, DEEPTRAWL_BROWSER, an installed Chromium, Chrome or Edge, or Playwright's own. */
export async function findBrowser(path?: string): Promise<string> {
  if (path) return chosen(path, '--browser');
  if (process.env.DEEPTRAWL_BROWSER) return chosen(process.env.DEEPTRAWL_BROWSER, 'DEEPTRAWL_BROWSER');
  const installed = usualPlaces().find(isProgram);
  if (installed) return installed;
  const own = (await import('playwright')).chromium.executablePath();
  if (isProgram(own)) return own;
  // Each version of Playwright looks for its own build.
  const { version } = createRequire(import.meta.url)('playwright/package.json') as { version: string };
  throw new BrowserMissing(
    `No Chromium, Chrome or Edge was found. Name one with --browser, or run: npx playwright@${version} install chromium`,
  );
}

/** A browser that the user chose is never replaced by another. */
function chosen(name: string, setting: string): string {
  const found = [resolve(name), ...onPath(name)].find(isProgram);
  if (!found) throw new UsageError(`${setting}: ${name} is not a program. Give the path of Chromium, Chrome or Edge.`);
  return found;
}

function usualPlaces(): string[] {
  const { platform, env } = process;
  if (platform === 'win32') {
    const roots = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']].filter((root) => root !== undefined);
    return WINDOWS_FILES.flatMap((file) => roots.map((root) => join(root, file)));
  }
  const elsewhere = platform === 'darwin' ? MAC_APPLICATIONS.flatMap(inApplications) : LINUX_FILES;
  return [...COMMANDS.flatMap(onPath), ...elsewhere];
}

const inApplications = (name: string): string[] =>
  ['/', homedir()].map((root) => join(root, 'Applications', `${name}.app`, 'Contents', 'MacOS', name));

const onPath = (command: string): string[] =>
  (process.env.PATH ?? '').split(delimiter).flatMap((folder) => (folder ? [resolve(folder, command)] : []));

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
