import { isDeepStrictEqual } from 'node:util';
import { Fault, unlessFault } from '../session/faults.js';
import { itemsOf } from '../extract/items.js';
import { movesOn } from '../extract/pager/address.js';
import { nextMove, pagerCandidates, requestOf } from '../extract/pager/kinds/index.js';
import { type Query, queryKey, type Submission } from '../forms/model.js';
import { settingsFor } from '../recipe/bindings/index.js';
import type { Candidate } from '../recipe/decision.js';
import type { Pager, Recipe } from '../recipe/recipe.js';
import { goesTo, nextRequest } from '../recipe/request.js';
import { changedSlots, slotValue } from '../recipe/slots.js';
import { idsOf, type Received } from '../session/pages.js';
import { turnPage } from '../session/paging.js';
import type { Session } from '../session/session.js';
import type { Site } from '../session/site.js';
import { type Draft, isPlain, settingsOf } from './draft.js';
import { learnPaging } from './patterns.js';
import { headersFor, isSameCall } from './request.js';
import { TUNING } from './tuning.js';

/** Whether a request can only be the search again: it goes where the search went, and is no GraphQL mutation. */
export function repeatsSearch({ request: { endpoint } }: Recipe, query: Query, here: string) {
  return (request: Submission): boolean => {
    if (goesTo(endpoint, request, query) && !/\bmutation\b/.test(String(request.body ?? ''))) return true;
    if (request.method !== 'GET') return false;
    return movesOn(here, request.url) || new URL(request.url).pathname === new URL(here).pathname;
  };
}

/** Tries what looks like a pager on a first page, and keeps the one that brings the next records of the same search. */
export async function learnPager(
  draft: Draft,
  site: Site,
  session: Session,
  query: Query,
  first: Received,
): Promise<Received[]> {
  const { recipe } = site;
  const overHttp = !first.delivery.inBrowser && first.view.kind === 'html' && isPlain(first.delivery.document.page);
  const transport = overHttp ? session.http : session.browser;
  /** The first page as the transport can go on from it, asked for again if a try has left it. */
  const start = async (from: Received): Promise<Received[]> => {
    if (overHttp && !from.delivery.kept) return [from];
    const shown = overHttp ? undefined : session.browser.showing(from.delivery);
    const pages = shown ? site.pages.read({ ...from.delivery, document: shown.document }, query, 1) : [];
    if (pages[0] && idsOf(pages[0]) === idsOf(from)) return pages;
    return site.pages.read(await transport.send(settingsOf(draft, query)), query, 1);
  };
  let [live, ...loaded] = await start(first);
  if (!live?.records.length) return [];

  const { page } = live.delivery.document;
  const written = draft.options.written?.pager;
  const offered = written
    ? [{ value: written, score: 0, why: ['it was given'] }]
    : pagerCandidates(page, itemsOf(page, live.records));
  const tried: Candidate<Pager>[] = [];
  let found: { pager: Pager; pages: Received[] } | undefined;
  for (const candidate of offered.filter(({ value }) => !overHttp || value.kind !== 'scroll')) {
    const pager = candidate.value;
    const note = (outcome: string) => tried.push({ ...candidate, why: [...candidate.why, outcome] });
    if (found || (tried.length >= TUNING.pagers && pager.kind !== 'scroll')) {
      note('not tried');
      continue;
    }
    if (tried.length > 0) [live = first, ...loaded] = await start(live);
    const hasScrolled = loaded.length > 0 && pager.kind === 'scroll';
    const pages = hasScrolled ? loaded : await tryPager(site, session, query, live, pager, Boolean(written));
    note(pages.length > 0 ? 'it brought the next records' : 'it did not bring the next records');
    if (pages.length > 0) found = { pager, pages };
  }
  const rows = first.records.length;
  // A page that happens to be whole says nothing against a pager that has worked.
  const earlier = recipe.pager?.kind === 'none' ? undefined : recipe.pager;
  recipe.pager = written ?? (found ? { ...found.pager, rows } : (earlier ?? { kind: 'none', rows }));
  draft.pagers = tried;
  const [second] = found?.pages ?? [];
  if (second && !overHttp && session.overHttp) {
    const firstPages = queryKey(query) === queryKey(recipe.sample) ? [first, site.sample] : [first];
    const fetched = firstPages.find((page) => page && !page.delivery.inBrowser);
    await learnNextRequest(site, session, query, [live, second], fetched);
  }
  return found?.pages ?? [];
}

/** The pages that `pager` brings, if they are the next ones. */
async function tryPager(
  site: Site,
  session: Session,
  query: Query,
  first: Received,
  pager: Pager,
  vouched: boolean,
): Promise<Received[]> {
  const seen = new Set(first.records.map(({ id }) => id));
  const { inBrowser, document } = first.delivery;
  const transport = inBrowser ? session.browser : session.http;
  const turn = async (from: Received, number: number): Promise<Received[]> => {
    const move = nextMove(pager, from.delivery.document.page, number);
    if (!move) return [];
    const work = () => turnPage(site.pages, transport, move, { query, number: number + 1, seen });
    const isGuess = inBrowser && !vouched && pager.selector !== undefined;
    const allowed = repeatsSearch(site.recipe, query, document.page.url);
    return (isGuess ? session.browser.confined(allowed, work) : work()).catch((error: unknown) => {
      if (error instanceof Fault && error.fault === 'needs-browser') return [];
      throw error;
    });
  };
  const pages = await turn(first, 1);
  const [second] = pages;
  const isSameSearch = (second?.count.total ?? first.count.total) === (first.count.total ?? second?.count.total);
  if (!second?.records.some(({ id }) => !seen.has(id)) || !isSameSearch || skipsPages(first, second)) return [];
  if (pager.kind !== 'link' || !pager.selector || vouched || pagingBetween(first, second)) return pages;
  // A button that turns the order round brings new records too, and then the first ones again.
  const [third] = await turn(second, 2);
  if (third && idsOf(third) === idsOf(first)) return [];
  return third && idsOf(third) !== idsOf(second) ? [second, third] : [second];
}

/** A page number that goes from 1 to 6 brings new records too. An offset moves by a whole page's records. */
function skipsPages(first: Received, second: Received): boolean {
  const [from, to] = [first.request, second.request];
  if (!from || !to || pagingBetween(first, second)) return false;
  return changedSlots(from, to).some(({ path, value }) => {
    const was = Number(slotValue(from, path));
    const step = Number(value) - was;
    return was <= 1 && step > 2 && step !== first.records.length && /page/i.test(path.at(-1) ?? '');
  });
}

function pagingBetween(first: Received, second: Received) {
  const { request, view, records } = first;
  const call = request && { request, reply: view.kind === 'json' ? view.value : undefined, count: records.length };
  const paging = call && second.request && learnPaging(call, second.request);
  return paging && { paging, request: nextRequest(paging, call) };
}

/**
 * Finds how plain HTTP gets the second page. If it cannot, the browser keeps the work. `fetched` is the first page as
 * HTTP got it, which may be a piece without the form that the pager posts.
 */
async function learnNextRequest(
  site: Site,
  session: Session,
  query: Query,
  [first, second]: readonly [Received, Received],
  fetched = first,
): Promise<void> {
  const { recipe } = site;
  const { paging, request } = pagingBetween(first, second) ?? {};
  const move =
    recipe.pager && recipe.pager.kind !== 'none' && nextMove(recipe.pager, fetched.delivery.document.page, 1);
  const hasLink = move && !recipe.request.format && requestOf(move) !== undefined;
  if (hasLink && recipe.request.by !== 'call') return;
  await session.handOver(second.delivery, settingsFor(recipe.inputs, query));
  const isAsSent =
    recipe.request.by === 'call' &&
    isSameCall(request, second.request) &&
    recipe.request.headers &&
    isDeepStrictEqual(recipe.request.headers, second.request && headersFor('call', second.request));
  const replayed = request && !isAsSent && (await session.http.move({ kind: 'request', request }).catch(unlessFault));
  const [again] = replayed ? site.pages.read(replayed, query, 2) : [];
  // A list that grows in place shows the second page after the first.
  const isSecond = again?.records.length && idsOf(second).endsWith(idsOf(again)) && idsOf(again) !== idsOf(first);
  if (paging && (isAsSent || isSecond)) recipe.request.paging = paging;
  else if (!hasLink) recipe.request = { ...recipe.request, by: 'browser', patterns: undefined, headers: undefined };
}
