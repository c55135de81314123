// Installs the package outside the checkout, from a tarball and from the last commit, and uses each as a user would.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ROOT } from './steps.mjs';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const { name, version } = readJson(ROOT, 'package.json');

// What `npm run` says about this project must not reach the installs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^(npm_(package|lifecycle|config_local_prefix)|INIT_CWD)/.test(key)),
);
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout.trim();
const install = (cwd, ...args) => run(cwd, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...args);

/** Each installs into a folder, and returns the command and the package's own folder. */
const ROUTES = {
  async tarball(folder) {
    await run(ROOT, 'npm', 'pack', '--pack-destination', folder);
    await install(folder, '--global', '--prefix', folder, `./${name}-${version}.tgz`);
    return [join(folder, 'bin', name), join(folder, 'lib', 'node_modules', name)];
  },
  async git(folder) {
    writeFileSync(join(folder, 'package.json'), '{}');
    await install(folder, `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`);
    return [join(folder, 'node_modules', '.bin', name), join(folder, 'node_modules', name)];
  },
};

/** Has the assistant server ask the demo site's stock check, and reads the answers back. */
async function tryMcp(folder, command, site) {
  const client = new Client({ name: 'check-install', version });
  const args = ['mcp', '--out', folder, '--allow-private', '--delay', '0'];
  await client.connect(new StdioClientTransport({ command, args, env, cwd: folder }));
  const call = async (tool, given) =>
    (await client.callTool({ name: tool, arguments: given })).structuredContent.untrustedData;
  try {
    const { code, region, inStock } = site.records[0];
    let job = await call('lookup', { url: `${site.url}check`, each: [`code=${code}`, 'Region'] });
    while (job.state === 'running') ({ job } = await call('status', { wait: 30 }));
    assert.equal(job.state, 'ended', job.error);
    const { items } = await call('records', {});
    assert.equal(items.find(({ query }) => query.region === region).values['In stock'], inStock);
  } finally {
    await client.close();
  }
}

async function tryOut(folder, command, installed) {
  assert.equal(await run(folder, command, '--version'), version);

  const { startDemoSite } = await import(pathToFileURL(join(installed, 'dist', 'demo', 'site.js')).href);
  const site = await startDemoSite();
  try {
    await run(folder, command, 'demo', '--out', 'demo');
    await run(folder, command, 'harvest', site.url, '--out', 'harvest', '--seeds', 'english', '--delay', '0');
    await tryMcp(folder, command, site);
  } finally {
    await site.close();
  }
  for (const out of ['demo', 'harvest']) {
    const report = readJson(folder, out, 'report.json');
    assert.equal(report.records, site.records.length, `records of the ${out}`);
    assert.equal(report.coverage.verdict, 'complete', `verdict of the ${out}`);
  }
}

const scratch = mkdtempSync(join(tmpdir(), `${name}-install-`));
try {
  for (const [route, installInto] of Object.entries(ROUTES)) {
    const folder = join(scratch, route);
    mkdirSync(folder);
    await tryOut(folder, ...(await installInto(folder)));
    console.log(`Installed from ${route}: --version, demo, harvest and mcp work.`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
