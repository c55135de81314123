import { openingQueries } from '../../discovery/opening.js';
import type { PlanSettings } from '../../discovery/plan.js';
import { DeeptrawlError } from '../../errors.js';
import type { Query, SearchForm } from '../../forms/model.js';
import type { FormChoice } from '../../forms/page-form.js';
import type { FormOptions } from '../../input/options.js';
import { findInput, requireInput, valueFor } from '../../input/pins.js';
import { generalWords, loadSeedTable, matchSeeds } from '../../input/seeds.js';
import type { Template } from '../../input/template-file.js';
import type { LearnOptions } from '../../learn/draft.js';
import { openAsMember } from '../../learn/member.js';
import { type OpenedForm, openForm } from '../../learn/open.js';
import type { Pager, Recipe } from '../../recipe/recipe.js';
import type { Access } from '../../session/transport.js';
import type { Site } from '../../session/site.js';
import type { Traffic } from '../../web/traffic.js';
import type { Web, WebOptions } from '../web.js';

type Given = Pick<LearnOptions, 'known' | 'written'> & Pick<FormChoice, 'harvested'>;

const isSignedIn = ({ login, steps, storageState, headers }: WebOptions): boolean =>
  (login ?? steps ?? storageState) !== undefined || Object.keys(headers).length > 0;

export function openSource(
  web: Web,
  traffic: Traffic,
  url: string,
  options: FormOptions,
  given: Given,
): Promise<OpenedForm> {
  const { options: run, browser, prepare, emit, account } = web;
  const access: Access = {
    url,
    traffic,
    browser,
    account,
    prepare: prepare && ((tab) => prepare(tab.page).then(() => tab.wait())),
    acceptTerms: options.acceptTerms,
    formSelector: options.form,
    harvested: given.harvested,
  };
  return (account ? openAsMember : openForm)(access, {
    ...given,
    // With the user's cookies all sessions would share one search on the server.
    concurrency: account ? 1 : run.concurrency,
    browserOnly: run.browserOnly,
    notify: (message) => emit({ type: 'notice', message }),
  });
}

/** The parts of a template that flags write. */
export function flaggedParts({ records, next }: FormOptions): Pick<Template, 'site'> {
  const pagers: Record<string, Pager> = { scroll: { kind: 'scroll' }, none: { kind: 'none' }, auto: { kind: 'link' } };
  const pager =
    next === undefined
      ? undefined
      : Object.hasOwn(pagers, next)
        ? pagers[next]
        : ({ kind: 'link', selector: next } as const);
  return { site: { records, pager } };
}

/** A recipe as it may be stored. A member's requests can hold that member's tokens anywhere. */
export function withoutSecrets(recipe: Recipe, options: WebOptions): Recipe {
  const { headers: { authorization, ...headers } = {}, ...request } = recipe.request;
  if (!isSignedIn(options)) return { ...recipe, request: { ...request, ...(recipe.request.headers && { headers }) } };
  const { feeds, digest, ...form } = recipe.form;
  return { ...recipe, form: feeds ? form : recipe.form, request: { ...request, patterns: undefined } };
}

/** The address, then whatever picks a part of it. An input pinned by its label or by its name is the same source. */
export function sourceName(url: string, options: FormOptions, form?: SearchForm): string {
  const pins = Object.entries(options.set).map(([given, value]) => {
    const input = form && findInput(form, given);
    return input ? `${input.name}=${input.dependsOn ? value : valueFor(input, value)}` : `${given}=${value}`;
  });
  const parts = [...(options.form ? [options.form] : []), ...pins.sort()];
  return parts.length > 0 ? `${url} [${parts.join(', ')}]` : url;
}

/** Learns how the form is asked and how its answers are read, and settles what the planner starts from. */
export async function learnSource(
  opened: OpenedForm,
  options: FormOptions,
  given?: Given,
): Promise<{ site: Site; settings: PlanSettings }> {
  const table = options.seeds ? await loadSeedTable(options.seeds) : undefined;
  const settingsFor = async (form: SearchForm): Promise<PlanSettings> => ({
    pinned: plainPins(form, options),
    seeds: table ? matchSeeds(table, form) : {},
    fallbackWords: await generalWords(form.language, form.text),
    coverage: options.coverage,
    queryOverhead: 0,
    today: new Date().toISOString().slice(0, 10),
  });
  const site = await opened.learn(async (form) => openingQueries(form, await settingsFor(form)), given);
  const queryOverhead = site.recipe.request.overhead ?? 0;
  return { site, settings: { ...(await settingsFor(site.form)), pinned: await allPins(site, options), queryOverhead } };
}

/** Those that the untouched form can settle. Filter links and a dependent list's options show only later. */
function plainPins(form: SearchForm, { set }: FormOptions): Query {
  const pins = Object.entries(set).flatMap(([given, value]): [string, string][] => {
    const input = findInput(form, given);
    return input && !input.dependsOn ? [[input.name, valueFor(input, value)]] : [];
  });
  return Object.fromEntries(pins);
}

async function allPins(site: Site, options: FormOptions): Promise<Query> {
  let pinned = plainPins(site.form, options);
  const given = new Map(Object.entries(options.set).map(([name, value]) => [requireInput(site.form, name), value]));
  // In the form's order, so that a list is pinned before those that depend on it.
  for (const input of site.form.inputs) {
    const value = given.get(input);
    if (value === undefined || !input.dependsOn) continue;
    const offered = await site.options(input.name, pinned);
    if (offered.kind !== 'options') {
      throw new DeeptrawlError(`Cannot read the options of ${input.label || input.name}: ${offered.reason}`);
    }
    pinned = { ...pinned, [input.name]: valueFor(input, value, offered.options) };
  }
  return pinned;
}
