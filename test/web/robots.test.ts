import { expect, it, onTestFinished, vi } from 'vitest';
import { RequestFailed } from '../../src/errors.js';
import type { Answer } from '../sites/server.js';
import { get, pathsOf, redirectTo, siteFor, trafficFor } from './harness.js';

const RULES = 'User-agent: *\nDisallow: /private';
const FORBIDDEN = { reason: 'robots' };

async function siteWith(robots: () => Answer) {
  const site = await siteFor(({ path }) => {
    if (path === '/robots.txt') return robots();
    return path === '/moved' ? redirectTo('/private') : RULES;
  });
  return { site, traffic: trafficFor(site, { ignoreRobots: false }) };
}

function advanceCalendar(ms: number): void {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

it('is read once, obeyed on redirects too, and names the way out', async () => {
  const { site, traffic } = await siteWith(() => RULES);
  await Promise.all([traffic.send(get(site)), traffic.send(get(site))]);
  await expect(traffic.send(get(site, 'private'))).rejects.toThrow(/robots.txt forbids .*--ignore-robots/);
  await expect(traffic.fetch(get(site, 'moved'), traffic.newJar())).rejects.toMatchObject(FORBIDDEN);
  expect(pathsOf(site)).toEqual(['/robots.txt', '/', '/', '/moved']);
});

it('is not asked for under --ignore-robots', async () => {
  const { site } = await siteWith(() => RULES);
  await trafficFor(site, { ignoreRobots: true }).send(get(site, 'private'));
  expect(pathsOf(site)).toEqual(['/private']);
});

it('is followed through a redirect', async () => {
  const { site, traffic } = await siteWith(() => redirectTo('/rules'));
  await expect(traffic.send(get(site, 'private'))).rejects.toMatchObject(FORBIDDEN);
});

it.each([{ status: 401, body: RULES }, { status: 404, body: RULES }, redirectTo('/robots.txt')])(
  'allows everything when it answers $status',
  async (answer) => {
    const { site, traffic } = await siteWith(() => answer);
    expect((await traffic.send(get(site, 'private'))).status).toBe(200);
  },
);

it.each([429, 500, 503])('forbids everything while it answers %i, and is asked again later', async (status) => {
  let answer: Answer = { status };
  const { site, traffic } = await siteWith(() => answer);
  await expect(traffic.send(get(site))).rejects.toThrow(RequestFailed);
  await expect(traffic.send(get(site))).rejects.toThrow(`answers ${status}, which forbids every page for now`);
  expect(traffic.requests).toBe(0);
  answer = RULES;
  advanceCalendar(61_000);
  expect((await traffic.send(get(site))).status).toBe(200);
});

it('is renewed after a day, and the old copy serves if that fails', async () => {
  let answer: Answer = '';
  const { site, traffic } = await siteWith(() => answer);
  await traffic.send(get(site, 'private'));
  for (answer of [RULES, { status: 500 }]) {
    advanceCalendar(25 * 3_600_000);
    await expect(traffic.send(get(site, 'private'))).rejects.toMatchObject(FORBIDDEN);
  }
});

it('sets the pace with Crawl-delay', async () => {
  const { site, traffic } = await siteWith(() => 'User-agent: *\nCrawl-delay: 0.2');
  await Promise.all([1, 2, 3].map(() => traffic.send(get(site))));
  expect(site.requests[3]!.at - site.requests[0]!.at).toBeGreaterThanOrEqual(400);
});

it('refuses a site whose Crawl-delay is longer than a run waits', async () => {
  const { site, traffic } = await siteWith(() => 'User-agent: *\nCrawl-delay: 86400');
  await expect(traffic.send(get(site))).rejects.toThrow('asks for 86400 s between requests');
});

it('is not asked for again for each page of a host that is down', async () => {
  const site = await siteFor((_, response) => void response.destroy());
  const traffic = trafficFor(site, { ignoreRobots: false });
  for (const path of ['a', 'b']) await expect(traffic.send(get(site, path))).rejects.toThrow('connection was cut');
  expect(pathsOf(site)).toEqual(Array(4).fill('/robots.txt'));
});

it('blames the site, not its robots.txt, when the name does not resolve', async () => {
  const site = { url: 'http://site.test/' };
  const lookup = () => Promise.reject(Object.assign(new Error(), { code: 'ENOTFOUND' }));
  await expect(trafficFor(site, { ignoreRobots: false, lookup }).send(get(site))).rejects.toThrow(
    'http://site.test does not answer: the name is not in DNS. Check the address and the network.',
  );
});
