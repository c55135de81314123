import { afterAll, onTestFinished } from 'vitest';
import type { Query } from '../../src/forms/model.js';
import type { Answer } from '../../src/extract/answer.js';
import { LazyBrowser } from '../../src/web/browser/browser.js';
import { openTraffic } from '../../src/web/open-traffic.js';
import { openForm } from '../../src/learn/open.js';
import type { Site } from '../../src/session/site.js';
import { BIRDS, type Filters, matching } from '../sites/birds.js';
import { type Handler, serve } from '../sites/server.js';

const shared = new LazyBrowser();
afterAll(() => shared.close());

/** Serves a front end for the length of one test, and opens its form. */
export async function open(handler: Handler, { robots = '', ...options }: Record<string, unknown> = {}) {
  const server = await serve((request, response) =>
    request.path === '/robots.txt' ? String(robots) : handler(request, response),
  );
  const traffic = openTraffic({ startUrls: [server.url], delayMs: 0, concurrency: 2, ...options });
  onTestFinished(async () => {
    await traffic.close();
    await server.close();
  });
  const access = { url: server.url, traffic, browser: shared, acceptTerms: false, ...options };
  const opened = await openForm(access, { concurrency: 2, delayMs: 0, browserOnly: false, ...options });
  onTestFinished(() => opened.close());
  return { server, traffic, opened };
}

export async function learn(handler: Handler, options = {}) {
  const { opened, ...rest } = await open(handler, options);
  return { site: await opened.learn(() => [{}]), opened, ...rest };
}

export async function answersTo(site: Site, query: Query) {
  const answers: Answer[] = [];
  for await (const answer of site.search(query)) answers.push(answer);
  return answers;
}

export const recordsIn = (answers: Answer[]) =>
  answers.flatMap((answer) => (answer.kind === 'page' ? answer.records : []));

/** The birds that a query returned, by name, and how it ended if it did not end well. */
export async function namesFor(site: Site, query: Query) {
  const answers = await answersTo(site, query);
  const names = recordsIn(answers).map(
    ({ fields }) => BIRDS.find(({ name }) => Object.values(fields).includes(name))?.name,
  );
  return [...names, ...answers.flatMap((answer) => (answer.kind === 'page' ? [] : `${answer.kind}: ${answer.reason}`))];
}

export const expectedNames = (filters: Filters) => matching(filters).map(({ name }) => name);
