// The steps of set-up. They use Node alone, since they run before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const COMPILER = 'node_modules/typescript/bin/tsc';

/** Says whether the command succeeded. Its output goes to stderr, since stdout is for data. */
function run(command, ...args) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = command === 'npm' && process.platform === 'win32';
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], shell, env }).status === 0;
}

function stop(message, code = 1) {
  console.error(message);
  process.exit(code);
}

const changedAt = (file) => statSync(join(ROOT, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export const hasCompiler = () => existsSync(join(ROOT, COMPILER));

const packagesAreStale = () =>
  !hasCompiler() || changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json');

export function installPackages() {
  console.error('Installing packages…');
  // During an install from git, npm hands its own settings down; these flags undo them.
  const flags = ['--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  if (!run('npm', 'ci', ...flags, '--loglevel=error')) stop('The packages could not be installed. Run: npm ci');
}

function buildIsStale() {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' });
  return sources
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts'))
    .some((file) => {
      const builtAt = changedAt(join('dist', file.replace(/\.ts$/, '.js')));
      return builtAt < Math.max(changedAt(join('src', file)), changedAt('tsconfig.json'));
    });
}

export function build() {
  console.error('Building…');
  rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
  // Types are checked by `npm run typecheck`, which takes several times as long.
  if (!run(process.execPath, COMPILER, '--noCheck')) stop('The build failed. For the details, run: npm run typecheck');
}

/**
 * Tries one way to install a browser after another until `find` succeeds. Throws what `find` last threw.
 * A browser that the user named wrongly is theirs to correct.
 */
export async function ensureBrowser({ find, execute, canUseApt }) {
  const download = ['node_modules/playwright/cli.js', 'install', '--no-shell', 'chromium'];
  const ways = [() => execute(process.execPath, ...download, ...(canUseApt ? ['--with-deps'] : []))];
  if (canUseApt)
    ways.push(() => execute('apt-get', 'update', '-qq') && execute('apt-get', 'install', '-y', 'chromium'));
  for (const install of ways) {
    try {
      return await find();
    } catch (error) {
      if (error.name === 'UsageError') throw error;
    }
    console.error('No browser was found. Installing Chromium…');
    install();
  }
  return find();
}

/** Does whatever is still to do. `browser` is the value of `--browser`. */
export async function setUp(browser) {
  if (packagesAreStale()) installPackages();
  if (buildIsStale()) build();
  const { findBrowser } = await import('../dist/web/browser/find.js');
  const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  try {
    await ensureBrowser({ find: () => findBrowser(browser), execute: run, canUseApt });
  } catch (error) {
    stop(error.message, error.name === 'UsageError' ? 2 : 1);
  }
}
