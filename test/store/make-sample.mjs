// Writes the sample of the store's current format version, which store.test.ts opens from then on.
// Usage: node test/store/make-sample.mjs      Needs a build. Run it once for each new migration.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'libsql';
import { startDemoSite } from '../../dist/demo/site.js';
import { harvest } from '../../dist/index.js';
import { STORE_VERSION } from '../../dist/store/migrate.js';

const site = await startDemoSite();
const out = mkdtempSync(join(tmpdir(), 'deeptrawl-sample-'));
const options = { urls: [site.url], out, delayMs: 0 };
const sample = fileURLToPath(new URL(`samples/${STORE_VERSION}.sqlite`, import.meta.url));
try {
  // Twelve records, of which the second harvest finds one added, one changed and one removed.
  const [added] = Array.prototype.splice.call(site.records, 12);
  await harvest(options);
  Object.assign(site.records, [added, { ...site.records[1], name: 'Renamed' }]);
  await harvest(options);

  rmSync(sample, { force: true });
  const store = new Database(join(out, 'store.sqlite'));
  store.prepare('vacuum into ?').run([sample]);
  store.close();
} finally {
  await site.close();
  rmSync(out, { recursive: true, force: true });
}
