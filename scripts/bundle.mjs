// After tsc: replaces dist/cli.js with a bundle. Loading a thousand small modules took a quarter of each command's start.
// The library in dist/ stays as tsc wrote it.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const DIST = fileURLToPath(new URL('../dist', import.meta.url));

/** The packages of many small ES modules that every command loads, with those that they import. */
const BUNDLED =
  /^(?:kysely|zod|parse5[\w-]*|entities|css-select|css-what|nth-check|boolbase|dom[\w-]+|htmlparser2)(?:\/|$)/;

const isPackage = (id) => !isAbsolute(id) && /^[\w@]/.test(id) && !id.startsWith('@oxc-project/runtime');

rmSync(join(DIST, 'bundle'), { recursive: true, force: true });
const { output } = await build({
  input: join(DIST, 'cli.js'),
  platform: 'node',
  // version.js finds the package's other files from its own place.
  external: (id) => (isPackage(id) ? !BUNDLED.test(id) : id === join(DIST, 'version.js')),
  output: { dir: DIST, chunkFileNames: 'bundle/[name]-[hash].js' },
});

const modules = output.flatMap(({ moduleIds = [] }) => moduleIds);
const folders = new Set(modules.flatMap((id) => /^[^\0].*node_modules[\\/][^\\/]+/.exec(id) ?? []));
const licences = [...folders].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
});
writeFileSync(join(DIST, 'bundle', 'LICENSES.txt'), licences.join('\n\n'));
