import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { layoutSchema } from '../../src/extract/layout.js';
import { ResultReader } from '../../src/extract/reader.js';
import { digest, SITES } from './released-sites.js';
import { blank, firms, recordsIn } from './site.js';

const released = JSON.parse(readFileSync(new URL('released.json', import.meta.url), 'utf8'));
const readerOf = (site: string) => new ResultReader(layoutSchema.parse(released[site].layout), blank.page);

test.each(Object.keys(released))('a layout of release 0.1 reads %s as that release did', (site) => {
  expect(digest(recordsIn(readerOf(site), SITES[site]!(firms)))).toBe(released[site].records);
});
