import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { warcOf } from '../../src/output/export/warc.js';
import { all } from '../store/databases.js';

test.each([
  ['/caf\xc3\xa9', '/caf\xc3\xa9'],
  ['/caf\xe9', '/caf%E9'],
])('an archived Location of %j leads where it led', async (location, written) => {
  const request = { url: 'http://a.test/', at: '2026-01-01T00:00:00Z', method: 'GET', request_headers: '{}' };
  const row = { ...request, status: 302, headers: JSON.stringify({ location }), body: Buffer.alloc(0) };
  const file = Buffer.concat(await all(warcOf(Readable.from([[row]]), false)));
  expect(file.toString('latin1')).toContain(`\r\nlocation: ${written}\r\n`);
});
