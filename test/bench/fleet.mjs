// The speed-up from one worker to four, on sites that answer slowly, and what a site costs a worker. Linux only.
// Usage: node test/bench/fleet.mjs [--sites 8] [--each 2] [--records 1000] [--latency 1000] [--workers 1,4]
// Needs a build, and DEEPTRAWL_TEST_POSTGRES: a server in which it may create a database.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { serveCatalogue } from './catalogue.mjs';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const SERVER = process.env.DEEPTRAWL_TEST_POSTGRES;
const DEFAULTS = { sites: '8', each: '2', records: '1000', latency: '1000', workers: '1,4' };
const { values } = parseArgs({
  options: Object.fromEntries(
    Object.entries(DEFAULTS).map(([name, value]) => [name, { type: 'string', default: value }]),
  ),
});
const settings = { ...DEFAULTS, ...values };
assert(SERVER, 'Set DEEPTRAWL_TEST_POSTGRES. `.ci/services start DIR postgres` prints it.');

async function query(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows[0];
}

/** A catalogue behind a front that holds back every page. */
async function slowSite() {
  const site = await serveCatalogue(Number(settings.records));
  const front = createServer(({ url = '/' }, response) => {
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    const latency = url.startsWith('/static/') ? 0 : Number(settings.latency);
    void setTimeout(latency).then(() => get(new URL(url, site.url), relay));
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${front.address().port}/`,
    close() {
      front.close().closeAllConnections();
      site.close();
    },
  };
}

async function deeptrawl(...args) {
  const [code] = await once(spawn(process.execPath, [CLI, ...args, '--quiet'], { stdio: 'inherit' }), 'exit');
  assert.equal(code, 0);
}

/** Of the processes that have ended, with their browsers. */
function childrenCpuSeconds() {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

/** From the start of the workers to their end, with the product's usual pace. */
async function measure(workers) {
  const database = `fleet_bench_${process.pid}`;
  const store = Object.assign(new URL(SERVER), { pathname: database }).href;
  const sites = await Promise.all(Array.from({ length: Number(settings.sites) }, slowSite));
  await query(SERVER, `create database ${database}`);
  try {
    await deeptrawl('harvest', ...sites.map(({ url }) => url), '--queue', '--store', store);
    const [started, cpuBefore] = [performance.now(), childrenCpuSeconds()];
    const work = () => deeptrawl('worker', '--store', store, '--sites', settings.each, '--once');
    await Promise.all(Array.from({ length: workers }, work));
    const seconds = (performance.now() - started) / 1000;
    const { records, requests, bytes } = await query(
      store,
      `select (select count(*) from records)::int as records, (select sum(requests) from shares)::int as requests,
        pg_total_relation_size('records')::float as bytes`,
    );
    assert.equal(records, sites.length * Number(settings.records));
    return {
      workers,
      seconds: Number(seconds.toFixed(1)),
      records,
      requests,
      'CPU s a site': Number(((childrenCpuSeconds() - cpuBefore) / sites.length).toFixed(1)),
      'bytes a record': Math.round(bytes / records),
    };
  } finally {
    for (const site of sites) site.close();
    await query(SERVER, `drop database ${database} with (force)`);
  }
}

const rows = [];
for (const workers of settings.workers.split(',')) rows.push(await measure(Number(workers)));
console.table(rows.map((row) => ({ ...row, 'speed-up': Number((rows[0].seconds / row.seconds).toFixed(2)) })));
