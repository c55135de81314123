// A repeat harvest, run from its stored recipe with no browser.
import { hash } from 'node:crypto';
import { DeeptrawlError } from '../errors.js';
import { chosenForm, type FormChoice } from '../forms/page-form.js';
import type { Page } from '../page/page.js';
import { bindInputs, controlsBehind } from '../recipe/bindings/index.js';
import type { BoundInput, Recipe } from '../recipe/recipe.js';
import { fromStored, goesTo, toStored } from '../recipe/request.js';
import { ResultPages } from '../session/pages.js';
import { Replay, Session } from '../session/session.js';
import type { Access, Delivery } from '../session/transport.js';
import { type Draft, type LearnOptions, settingsOf } from './draft.js';
import type { Entrance } from './form.js';

const digestOf = (content: string | Buffer): string => hash('sha1', content).slice(0, 12);

const controlsIn = (page: Page | undefined, choice: FormChoice) => (page && chosenForm(page, choice)?.controls) ?? [];

function formDigest(page: Page | undefined, choice: FormChoice): string {
  const lines = controlsIn(page, choice).map(({ input }) => `${input.name} ${input.kind}`);
  return digestOf(lines.join('\n'));
}

/** Notes how a later harvest can tell over HTTP whether the form is still the same. */
export function noteFormSources({ access, fetched, loading }: Draft, recipe: Recipe, hasTotal: boolean): void {
  const lists = recipe.inputs.filter(({ drawn, options }) => drawn && options.length > 1);
  const feeds = lists.map(({ options }) => {
    const labels = options.slice(-2).map(({ label }) => label);
    const holds = (text: string) =>
      labels.every((label) => text.includes(label) || text.includes(JSON.stringify(label)));
    return loading.find(
      ({ request, reply, kind }) =>
        (kind === 'document' || !goesTo(recipe.request.endpoint, request, {})) && holds(reply.body.toString()),
    );
  });
  // Options from a script's own code can only be seen to be missing one by a total.
  if (!hasTotal && feeds.includes(undefined)) return;
  recipe.form.digest = formDigest(fetched, access);
  const distinct = [...new Set(feeds)].flatMap((feed) =>
    feed ? { request: toStored(feed.request), digest: digestOf(feed.reply.body) } : [],
  );
  if (distinct.length > 0) recipe.form.feeds = distinct;
}

/** The stored inputs, with the options and initial values that the page has now. */
function refreshed(inputs: readonly BoundInput[], page: Page, choice: FormChoice): BoundInput[] {
  if (inputs.some(({ binding }) => binding?.kind === 'point')) return [...inputs];
  const fresh = controlsIn(page, choice);
  const controls = controlsBehind(inputs).map((input) => {
    const { options, initial } =
      (input.drawn ? undefined : fresh.find((control) => control.input.name === input.name)?.input) ?? input;
    return { ...input, options, initial };
  });
  return [...bindInputs(controls), ...inputs.filter(({ binding }) => binding && !binding.parts)];
}

/** The draft with its recipe's sample answered. `request` if that failed; undefined if the form must be read first. */
export async function recall(
  access: Access,
  options: LearnOptions,
  stored: Recipe,
  entrance: Entrance,
): Promise<{ draft: Draft; recipe: Recipe; sample: Delivery } | 'request' | undefined> {
  if (stored.request.by === 'browser' || stored.form.digest === undefined || stored.form.steps) return undefined;
  if (stored.request.by !== 'form' && !stored.request.patterns) return undefined;
  const recipe = structuredClone(stored);
  const replay = new Replay(recipe, true);
  const session = new Session(access, recipe, replay);
  session.http.adopt({ jar: entrance.jar, latest: entrance.document });
  try {
    const isEntrance = (url: string) => url === entrance.reply.url || url === access.url;
    const { page } = isEntrance(recipe.form.url) ? entrance.document : await session.http.form();
    if (formDigest(page, access) !== recipe.form.digest) return undefined;
    for (const { request, digest } of recipe.form.feeds ?? []) {
      const body = isEntrance(request.url)
        ? entrance.reply.body
        : (await access.traffic.fetch({ ...fromStored(request), headers: recipe.request.headers }, entrance.jar)).body;
      if (digestOf(body) !== digest) return undefined;
    }
    if (!options.written?.inputs) recipe.inputs = refreshed(recipe.inputs, page, access);
    const found =
      recipe.form.listing && recipe.inputs.every(({ binding }) => binding) ? undefined : chosenForm(page, access);
    const blank = { page, found, controls: found?.controls ?? [] };
    const draft = { access, options, route: recipe, replay, session, blank, fetched: page, loading: [] };
    const sample = await session.http.send(settingsOf(draft, recipe.sample));
    const [first] = new ResultPages(structuredClone(recipe), page).read(sample, recipe.sample, 1);
    return first?.records.length ? { draft, recipe, sample } : 'request';
  } catch (error) {
    if (error instanceof DeeptrawlError) return 'request';
    throw error;
  }
}
