import { describe, expect, test } from 'vitest';
import { LOOKALIKES } from '../sites/lookalikes.js';
import { maze, SKINS, type Wing } from '../sites/mazes.js';
import { TRAPS } from '../sites/traps.js';
import { crawled, keptIn, siteOf } from './crawling.js';

function lostIn(out: string, { real }: Wing): string[] {
  const kept = keptIn(out)
    .map(({ text }) => text)
    .join('\0');
  return real.filter((text) => !kept.includes(text));
}

describe.each(Object.entries(SKINS))('in %s markup', (_, skin) => {
  test.each(Object.entries({ ...TRAPS, ...LOOKALIKES }))('a crawl ends with all real pages of %s', async (_, wing) => {
    const { out, report } = await crawled(await siteOf(maze([wing], skin)), { maxRequests: wing.budget });
    expect(lostIn(out, wing)).toEqual([]);
    expect(report.stopped).toBe('finished');
  });
});

const calendar = TRAPS['a calendar addressed by timestamps']!;

test('the report says what was left and why', async () => {
  const wings = [calendar, TRAPS['redirects that never end, or go round']!];
  const { report } = await crawled(await siteOf(maze(wings, SKINS.plain!)));
  expect(report.crawl.notQueued).toEqual({ 'nothing-new': 2, 'redirect-chain': 2 });
  expect(report.crawl.traps).toContainEqual(expect.objectContaining({ trap: 'nothing-new', pattern: '/week.php?t' }));
});

test('a full crawl goes on into a trap, after everything else', async () => {
  const chain = LOOKALIKES['variants that share all but a word']!;
  const { out, report } = await crawled(await siteOf(maze([calendar, chain], SKINS.plain!)), {
    full: true,
    maxPages: 150,
  });
  expect(lostIn(out, chain)).toEqual([]);
  expect(keptIn(out)).toHaveLength(150);
  expect(report.stopped).toBe('limit');
});

test('a trap ends although every run is too short to see it whole', async () => {
  const site = await siteOf(maze([TRAPS['endless numbered pages with a checksum']!], SKINS.plain!));
  let { out, report } = await crawled(site, { maxPages: 5 });
  for (let runs = 1; runs < 12 && report.stopped === 'limit'; runs++)
    ({ out, report } = await crawled(site, { out, maxPages: 5 }));
  expect(report.stopped).toBe('finished');
});
