import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SiteQueue } from '../../src/schedule/queue/site-queue.js';
import { openStore } from '../../src/store/open.js';
import { runCli } from '../cli/run.js';
import { article, siteOf } from '../engine/crawling.js';
import { onServer, POSTGRES, scratchLocation } from './databases.js';

const PGBOUNCER = process.env.DEEPTRAWL_TEST_PGBOUNCER;
if (!PGBOUNCER) console.warn('Skipping "behind PgBouncer": DEEPTRAWL_TEST_PGBOUNCER is not set. See .ci/services.');

async function opened(store: string) {
  const open = await openStore({ out: '', store }, { create: true });
  onTestFinished(() => open.close());
  return open;
}

describe.skipIf(!POSTGRES)('PostgreSQL', () => {
  test('a transaction reads what is committed and may not idle, whatever the database’s defaults', async () => {
    const { store = '' } = await scratchLocation('postgres');
    await onServer(
      `alter database ${new URL(store).pathname.slice(1)} set default_transaction_isolation = serializable`,
    );
    const settings = sql`select current_setting('transaction_isolation') as isolation,
      current_setting('idle_in_transaction_session_timeout') as idle`;
    const { rows } = await (await opened(store)).write((tx) => settings.execute(tx));
    expect(rows).toEqual([{ isolation: 'read committed', idle: '20s' }]);
  });

  test('a server without TLS will do where that is preferred, and not where it is required', async () => {
    const { out, store = '' } = await scratchLocation('postgres');
    const queued = (mode: string) =>
      runCli('crawl', 'http://site.test/', '--queue', '--quiet', '--out', out, '--store', `${store}?sslmode=${mode}`);
    expect(await queued('prefer')).toMatchObject({ code: 0, stderr: '' });
    expect(await queued('require')).toMatchObject({ code: 1, stderr: expect.stringMatching(/^.*support SSL.*\n$/) });
  });

  test('no store is begun in a database that cannot hold every letter', async () => {
    const { store = '' } = await scratchLocation('postgres', "encoding LATIN1 locale 'C' template template0");
    await expect(opened(store)).rejects.toThrow(/is in LATIN1.*createdb -E UTF8/);
  });

  test.skipIf(!PGBOUNCER)('behind PgBouncer a crawl works, and the queue says what it needs', async () => {
    const { out, store = '' } = await scratchLocation('postgres');
    const pooled = Object.assign(new URL(store), { port: new URL(PGBOUNCER!).port }).href;
    const site = await siteOf({ '/': article('home', '/a'), '/a': article('a') });
    expect(await runCli('crawl', site.url, '--delay', '0', '--out', out, '--store', pooled)).toMatchObject({ code: 0 });
    expect((await runCli('export', '--store', pooled)).stdout.trim().split('\n')).toHaveLength(2);
    await expect(SiteQueue.using(pooled, (queue) => queue.replenish())).rejects.toThrow(/pooler.*own port/);
  });
});
