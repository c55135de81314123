// The steps of set-up. They use Node alone, since they run before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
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

function checkNode() {
  const least = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(least, 'en', { numeric: true }) < 0) {
    stop(`This is Node ${process.versions.node}. Install Node ${least} or later from https://nodejs.org.`);
  }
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
  const isBuilt = run(process.execPath, COMPILER, '--noCheck') && run(process.execPath, 'scripts/bundle.mjs');
  if (!isBuilt) stop('The build failed. For the details, run: npm run typecheck');
}

/**
 * Tries one way to install a browser after another until `find` succeeds. Throws what `find` last threw.
 * A browser that the user named wrongly is theirs to correct.
 */
export async function ensureBrowser({ find, execute, canUseApt }) {
  const playwright = (...args) => execute(process.execPath, 'node_modules/playwright/cli.js', ...args, 'chromium');
  const download = () => playwright('install', '--no-shell') && canUseApt && playwright('install-deps');
  const fromDebian = () => {
    // An update fails if any one source does, and the package may be there all the same.
    execute('apt-get', 'update', '-qq');
    return execute('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium');
  };
  for (const install of canUseApt ? [download, fromDebian] : [download]) {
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
  checkNode();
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
