import { textAround } from '../forms/page-form.js';
import { submissionFor } from '../forms/submission.js';
import { patternKey, type Settings } from '../recipe/bindings/index.js';
import type { Recipe } from '../recipe/recipe.js';
import type { Received } from '../session/pages.js';
import { Site } from '../session/site.js';
import type { Delivery } from '../session/transport.js';
import { repairAnswer } from './answer.js';
import type { Draft } from './draft.js';
import { learnEmpty } from './empty.js';
import { learnLooseFilters, noteFilters } from './filters.js';
import { learnPageSize } from './page-size.js';
import { learnPager } from './pager.js';
import { noteExample } from './patterns.js';
import { findPlace } from './place.js';
import { noteFormSources } from './recall.js';
import { headersFor } from './request.js';
import type { LearnedList, Trial } from './trials.js';

const postsListsBack = ({ blank, route }: Draft): boolean =>
  blank.controls.some(
    ({ input, elements: [list] }) =>
      route.inputs.some(({ dependsOn }) => dependsOn === input.name) && list && submissionFor(blank.page, list),
  );

/** The runtime for `recipe`, with the learners that fill in what it turns out to lack. */
export function siteOf(draft: Draft, recipe: Recipe, sample: Delivery): Site {
  const { access, replay, session, blank, options } = draft;
  let askedNonsense = recipe.layout.list.kind === 'answer';
  return new Site({
    ...{ access, recipe, replay, session, sample },
    blank: { page: blank.page, text: textAround(blank) },
    // Each further session would have to post every parent list back for itself.
    limits: { concurrency: postsListsBack(draft) ? 1 : options.concurrency, delayMs: options.delayMs },
    repairs: (site) => ({
      pager: (...rest) => learnPager(draft, site, ...rest),
      async empty(own) {
        if (askedNonsense) return;
        askedNonsense = true;
        await learnEmpty(site, own);
      },
      answer: (...rest) => repairAnswer(draft, site, ...rest),
      request: (settings, first) => noteRequest(recipe, settings, first),
    }),
  });
}

function noteRequest({ request: recipe }: Recipe, settings: Settings, { request, delivery, status }: Received): void {
  if (!delivery.unasked && delivery.exchanges.length > 0) recipe.local = undefined;
  if (!request || status >= 400 || (recipe.by !== 'call' && recipe.by !== 'address')) return;
  if (Object.keys(settings.parameters).length > 0) return;
  // A script may keep some values out of the address that it shows.
  const isShown = (value: string) => decodeURIComponent(request.url.replaceAll('+', ' ')).includes(value);
  const wasLoaded = delivery.exchanges.some(({ kind }) => kind === 'document') && !delivery.unasked;
  if (recipe.by === 'address' && !wasLoaded && !Object.values(patternKey(settings)).every(isShown)) return;
  if (recipe.by === 'call') recipe.headers = headersFor('call', request);
  noteExample(recipe, settings, request);
}

/** Learns the rest of a recipe from the answer that showed its list: the pager, filters, the page size and a place. */
export async function assemble(
  draft: Draft,
  recipe: Recipe,
  learned: LearnedList,
  trials: readonly Trial[],
): Promise<Site> {
  const { session, options, access } = draft;
  const { example, replayed } = learned;
  draft.shown = example.delivery.document.page;
  const site = siteOf(draft, recipe, replayed ?? example.delivery);
  const read = (delivery: Delivery) => site.pages.read(delivery, example.query, 1)[0];
  const shown = read(example.delivery);
  let first = replayed ? read(replayed) : shown;
  if (!shown || !first) return site;
  for (const { query, delivery } of trials)
    if (!delivery.unasked && query !== example.query) site.keep(query, delivery);

  const lacking =
    first.count.total === undefined || first.count.approximate ? undefined : first.count.total - first.records.length;
  const onward = (from: Received) => site.paging.onward(session, from, example.query, { number: 1, lacking });
  const triesPager = options.written?.pager ?? onward(first) === 'unknown';
  const turned = triesPager ? await site.paging.repair(session, example.query, shown) : [];
  if (!options.written?.inputs && recipe.layout.list.kind !== 'answer') {
    noteFilters(recipe, shown, access.url);
    if (shown.delivery.inBrowser) await learnLooseFilters(draft, site, shown);
    noteFilters(recipe, shown, access.url);
  }
  if (!session.overHttp) first = shown;
  else {
    const way = onward(first);
    if (way && way !== 'unknown' && !options.written?.request)
      first = await learnPageSize(draft, site, first, way.request);
    const place = recipe.layout.list.kind !== 'answer' && findPlace(recipe, first);
    if (place) {
      recipe.inputs = [place, ...recipe.inputs.filter((input) => !place.binding?.parts?.includes(input))];
      recipe.sample = { ...recipe.sample, [place.name]: place.initial };
    }
    noteFormSources(draft, recipe, first.count.total !== undefined && Object.keys(recipe.sample).length === 0);
    const fillsLists = recipe.inputs.some(({ dependsOn }) => dependsOn) && !postsListsBack(draft);
    if (recipe.request.by === 'form' && !fillsLists) await session.browser.close();
  }
  site.cookies = session.overHttp ? (session.http.cookies ?? site.cookies) : await session.browser.cookies();
  site.keep(recipe.sample, first.delivery, session.overHttp ? [] : turned);
  return site;
}
